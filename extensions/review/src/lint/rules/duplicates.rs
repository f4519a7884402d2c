//! Rules about a tool that repeats an earlier one.

use std::collections::{BTreeSet, HashMap};

use crate::lint::parsed::{
    Action, Index, Parameter, Tool, ToolSet, first_three, in_list, singular,
};
use crate::lint::rule::{Diagnostic, backticked, diagnostic};

pub(super) fn duplicate_name(tool: &Tool<'_>, set: &ToolSet<'_>) -> Option<Diagnostic> {
    (set.by_name[tool.name()] < tool.index).then(|| {
        diagnostic(
            "an earlier tool has the same name",
            "Rename one, or give each source of tools a prefix.",
        )
    })
}

pub(super) fn near_duplicate(set: &ToolSet<'_>) -> Vec<Option<Diagnostic>> {
    let contents: Vec<_> = set.tools.iter().map(Content::new).collect();
    let (mut by_text, mut by_task) = (Index::default(), Index::default());
    let mut by_parameters = HashMap::<_, Index<_>>::new();
    let mut found = Vec::new();
    for (tool, content) in set.tools.iter().zip(&contents) {
        let is_confusable = |at: &usize| {
            let other = &set.tools[*at];
            other.name() != tool.name() && !tool.mentions(other) && !other.mentions(tool)
        };
        let mut similar = Vec::new();
        if tool.top_level().count() >= 5 {
            let key = (tool.name.action, keys(tool, |_| true));
            let by_word = by_parameters.entry(key).or_default();
            // A similar description has every word of this subject, so the rarest one finds them all.
            let lists = content.subject.iter().map(|word| by_word.get(&Some(*word)));
            let rarest = lists.min_by_key(|list| list.len());
            let candidates = rarest.unwrap_or(by_word.get(&None)).iter().copied();
            let candidates = candidates.filter(|at| content.is_similar(&contents[*at]));
            similar.extend(candidates.filter(is_confusable).take(3));
            // Every tool is also listed under `None`, for a subject that has no word to look up.
            for word in content
                .words
                .iter()
                .map(|word| Some(word.as_str()))
                .chain([None])
            {
                by_word.insert(word, tool.index);
            }
        }
        let (text, task) = (&tool.prose.words, Task::new(tool));
        let lists = [&similar, by_text.get(&text), by_task.get(&task)];
        let twins = first_three(lists.map(|list| list.iter().copied().filter(is_confusable)));
        let twins = backticked(twins.into_iter().map(|at| set.tools[at].name()));
        found.push(twins.map(|twins| {
            diagnostic(
                format!("it is hard to tell from {twins}"),
                "Merge them, or say in each description when to use the other.",
            )
        }));
        by_task.insert(task, tool.index);
        if !text.is_empty() {
            by_text.insert(text, tool.index);
        }
    }
    found
}

/// What a tool does, going by its name and by what it requires.
#[derive(PartialEq, Eq, Hash)]
struct Task<'t> {
    action: Action,
    /// The verb, where the action does not tell it.
    verb: Option<&'t str>,
    stem: Vec<&'t String>,
    plural: bool,
    required: BTreeSet<&'t str>,
}

impl<'t> Task<'t> {
    fn new(tool: &'t Tool<'_>) -> Self {
        let name = &tool.name;
        let is_version = |word: &str| word.trim_start_matches('v').parse::<u8>().is_ok();
        let stem = (name.subject.iter())
            .filter(|word| !in_list(word, "info detail data new old") && !is_version(word));
        let is_plural = |word: &String| singular(word) != *word && word != "details";
        Self {
            action: name.action,
            verb: (name.action == Action::Other).then(|| name.verb()),
            stem: stem.collect(),
            plural: name.action != Action::Search && name.words.last().is_some_and(is_plural),
            required: keys(tool, |it| it.required),
        }
    }
}

fn keys<'t>(tool: &'t Tool<'_>, keep: fn(&Parameter<'_>) -> bool) -> BTreeSet<&'t str> {
    let kept = tool.top_level().filter(|it| keep(it));
    kept.map(|it| it.key.as_str()).collect()
}

/// The words that carry meaning in a tool's description, and in the subject of its name.
struct Content<'t> {
    words: BTreeSet<String>,
    subject: Vec<&'t str>,
}

impl<'t> Content<'t> {
    fn new(tool: &'t Tool<'_>) -> Self {
        let subject = tool.name.subject.iter().map(String::as_str);
        Self {
            words: tool.prose.content().collect(),
            subject: subject.filter(|word| word.len() >= 3).collect(),
        }
    }

    /// Whether each description has the other's subject, and one nearly contains the other.
    fn is_similar(&self, other: &Self) -> bool {
        let covers = |a: &Self, b: &Self| b.subject.iter().all(|word| a.words.contains(*word));
        let shorter = self.words.len().min(other.words.len());
        shorter >= 5
            && covers(self, other)
            && covers(other, self)
            && self.words.intersection(&other.words).count() * 5 >= shorter * 4
    }
}

//! Rules that compare a tool with the rest of its set.

use std::collections::BTreeSet;

use crate::lint::parsed::{
    Action, Parameter, Tool, ToolSet, identifiers, in_list, singular, words,
};
use crate::lint::rule::{Diagnostic, backticked, diagnostic, joined};
use crate::tokens::tokens;

const MAX_WITHOUT_PREFIXES: usize = 20;

pub(super) fn duplicate_name(tool: &Tool<'_>, set: &ToolSet<'_>) -> Option<Diagnostic> {
    let mut earlier = set.tools[..tool.index].iter();
    earlier.any(|other| other.name() == tool.name()).then(|| {
        diagnostic(
            "an earlier tool has the same name",
            "Rename one, or give each source of tools a prefix.",
        )
    })
}

pub(super) fn near_duplicate(tool: &Tool<'_>, set: &ToolSet<'_>) -> Option<Diagnostic> {
    let similar = set.tools[..tool.index].iter().filter(|other| {
        other.name() != tool.name()
            && are_near_duplicates(tool, other)
            && !tool.mentions(other)
            && !other.mentions(tool)
    });
    let similar = backticked(similar.take(3).map(Tool::name))?;
    Some(diagnostic(
        format!("it is hard to tell from {similar}"),
        "Merge them, or say in each description when to use the other.",
    ))
}

fn are_near_duplicates(one: &Tool<'_>, other: &Tool<'_>) -> bool {
    let (a, b) = (&one.name, &other.name);
    let same_text = !one.prose.words.is_empty() && one.prose.words == other.prose.words;
    let stem = |subject: &[String]| -> Vec<String> {
        let is_version = |word: &str| word.trim_start_matches('v').parse::<u8>().is_ok();
        let kept = subject
            .iter()
            .filter(|word| !in_list(word, "info detail data new old") && !is_version(word));
        kept.cloned().collect()
    };
    let plural = |tool: &Tool<'_>| {
        tool.name
            .words
            .last()
            .is_some_and(|word| singular(word) != *word && word != "details")
    };
    let same_task = || {
        (a.action != Action::Other || a.verb() == b.verb())
            && stem(&a.subject) == stem(&b.subject)
            && (a.action == Action::Search || plural(one) == plural(other))
            && keys(one, |it| it.required) == keys(other, |it| it.required)
    };
    same_text || (a.action == b.action && (have_similar_content(one, other) || same_task()))
}

fn keys<'t>(tool: &'t Tool<'_>, keep: fn(&Parameter<'_>) -> bool) -> BTreeSet<&'t str> {
    let kept = tool.top_level().filter(|it| keep(it));
    kept.map(|it| it.key.as_str()).collect()
}

/// Whether both have the same long list of parameters, and one description nearly contains the other.
fn have_similar_content(one: &Tool<'_>, other: &Tool<'_>) -> bool {
    if one.top_level().count() < 5 || keys(one, |_| true) != keys(other, |_| true) {
        return false;
    }
    let [a, b] = [one, other].map(|tool| tool.prose.content().collect::<BTreeSet<_>>());
    let is_in = |tool: &Tool<'_>, text: &BTreeSet<String>| {
        tool.name
            .subject
            .iter()
            .all(|word| word.len() < 3 || text.contains(word))
    };
    let shorter = a.len().min(b.len());
    shorter >= 5
        && a.intersection(&b).count() * 5 >= shorter * 4
        && is_in(one, &b)
        && is_in(other, &a)
}

pub(super) fn no_prefixes(tools: &[&Tool<'_>], _: &ToolSet<'_>) -> Option<Diagnostic> {
    let unprefixed = tools.iter().filter(|tool| !tool.name.prefixed).count();
    (unprefixed > MAX_WITHOUT_PREFIXES).then(|| {
        diagnostic(
            format!("{unprefixed} of {} tools have no prefix", tools.len()),
            "Group them by system or subject, as in `billing_get_invoice`, or offer fewer at a time.",
        )
    })
}

pub(super) fn absent_tool(tool: &Tool<'_>, set: &ToolSet<'_>) -> Option<Diagnostic> {
    let errors = crate::meta::errors(tool.declaration).iter();
    let targets =
        errors.flat_map(|error| ["absentUseInstead", "useInstead"].map(|key| error[key].as_str()));
    let mut absent: BTreeSet<&str> = targets.flatten().collect();
    absent.retain(|name| set.tools.iter().all(|other| other.name() != *name));

    let texts = tool.parameters.iter().map(|it| it.description);
    for text in texts.chain([tool.declaration.description()]) {
        let all: Vec<_> = identifiers(text).collect();
        for (index, (before, word)) in all.iter().enumerate() {
            let after = all.get(index + 1).map_or("", |(_, word)| word);
            if names_a_tool(&before.to_lowercase(), word, after) && !set.identifiers.contains(word)
            {
                absent.insert(word);
            }
        }
    }
    let absent = backticked(absent)?;
    Some(diagnostic(
        format!("it points to {absent}, which is not in the set"),
        "Use the tool's registered name, with any prefix; or add the tool; or drop the mention.",
    ))
}

fn names_a_tool(before: &str, word: &str, after: &str) -> bool {
    let parts = words(word);
    // "read-only" and "read/write" are prose, and "GitHub" has no verb.
    if parts.len() < 2 || word.contains('/') || (word.contains('-') && after != "tool") {
        return false;
    }
    let is_verb = |word: &String| Action::of(word).is_some();
    let is_classified = |word: &String| Action::is_read_or_write(word);
    if after == "tool" {
        return word.contains('_') || (parts.iter().any(is_classified) && !word.ends_with("-only"));
    }
    let recommended = in_list(before, "use call try see prefer") && is_verb(&parts[0])
        || in_list(before, "use call try see prefer from using via with")
            && parts.iter().take(2).any(is_classified);
    recommended
        && !in_list(
            after,
            "method parameter field option argument action event permission scope",
        )
}

pub(super) fn token_budget(tools: &[&Tool<'_>], set: &ToolSet<'_>) -> Option<Diagnostic> {
    let mut sizes: Vec<_> = tools
        .iter()
        .map(|tool| (tokens(tool.declaration), tool.name()))
        .collect();
    let total: usize = sizes.iter().map(|(tokens, _)| tokens).sum();
    sizes.sort_by_key(|(tokens, _)| std::cmp::Reverse(*tokens));
    let largest = sizes.iter().take(3);
    let largest = largest.map(|(tokens, name)| format!("`{name}` ({tokens})"));
    let (largest, budget) = (joined(largest, ", ")?, set.token_budget);
    (total > budget).then(|| {
        diagnostic(
            format!("the declarations take {total} tokens, and the budget is {budget}"),
            format!("Offer fewer at a time, with a view or tool search, or shorten the largest: {largest}."),
        )
    })
}

//! Rules about what a tool's description leaves out. None applies where the answer is obvious.

use std::collections::{BTreeSet, HashMap};

use crate::lint::parsed::{
    Action, Index, Parameter, Tool, ToolSet, first_three, in_list, singular,
};
use crate::lint::rule::{Diagnostic, backticked, diagnostic};

const MAX_CHARACTERS: usize = 2_000;

pub(super) fn missing(tool: &Tool<'_>, _: &ToolSet<'_>) -> Option<Diagnostic> {
    tool.prose.words.is_empty().then(|| {
        diagnostic(
            "it has no description",
            "Say what it does, when to use it and what it returns.",
        )
    })
}

pub(super) fn thin(tool: &Tool<'_>, _: &ToolSet<'_>) -> Option<Diagnostic> {
    let name: BTreeSet<_> = tool.name.words.iter().map(|word| singular(word)).collect();
    let added = (tool.prose.content().enumerate())
        .filter(|(index, word)| !name.contains(word) && (*index > 0 || Action::of(word).is_none()))
        .count();
    let length = tool.prose.words.len();
    // A long name can say all that there is to say.
    let thin =
        (added == 0 && (tool.name.words.len() < 4 || length < 6)) || (added == 1 && length <= 3);
    (thin && tool.prose.is_english).then(|| {
        diagnostic(
            format!("{:?} says little more than the name", tool.declaration.description().trim()),
            "Add what the name cannot say: when to use it, what it returns, and what it does not do.",
        )
    })
}

pub(super) fn long(tool: &Tool<'_>, _: &ToolSet<'_>) -> Option<Diagnostic> {
    let length = tool.declaration.description().chars().count();
    (length > MAX_CHARACTERS).then(|| {
        diagnostic(
            format!("its description has {length} characters"),
            format!("Cut it to {MAX_CHARACTERS}: move detail to the parameters, and advice on failures to the errors."),
        )
    })
}

pub(super) fn no_when_to_use(set: &ToolSet<'_>) -> Vec<Option<Diagnostic>> {
    let rivals = Rivals::new(set);
    set.tools
        .iter()
        .map(|tool| when_to_use(tool, set, &rivals))
        .collect()
}

fn when_to_use(tool: &Tool<'_>, set: &ToolSet<'_>, rivals: &Rivals<'_>) -> Option<Diagnostic> {
    const CUES: &str = "use|used|useful|when|whenever|if|call|prefer*|instead|best for|ideal|perfect for|\
        good for|helps|before|after|first|only|to learn|to find|to get|to check|to see|to answer";
    let is_other = |name: &&str| *name != tool.name() && set.by_name.contains_key(name);
    if !tool.prose.lacks(CUES) || tool.mentioned.iter().any(is_other) {
        return None;
    }
    let overlapping = rivals.of(tool, set).into_iter();
    match backticked(overlapping.map(|at| set.tools[at].name())) {
        Some(overlapping) => Some(diagnostic(
            format!("its description does not say when to use it rather than {overlapping}"),
            "Add \"Use it when ...\", and name the tool to use otherwise.",
        )),
        // What a search covers is never clear from a few words.
        None => is_terse_search(tool).then(|| {
            diagnostic(
                "its description does not say when to use it",
                "Add \"Use it when ...\", with the questions that it can answer.",
            )
        }),
    }
}

fn is_terse_search(tool: &Tool<'_>) -> bool {
    tool.name.action == Action::Search && tool.prose.words.len() < 10
}

/// Finds the tools whose names could fit the same request.
struct Rivals<'t> {
    by_subject: Index<(Action, &'t [String])>,
    /// Updates, by their subject and by each field that they take.
    by_field: HashMap<&'t [String], Index<String>>,
}

impl<'t> Rivals<'t> {
    fn new(set: &'t ToolSet<'_>) -> Self {
        let (mut by_subject, mut by_field) = (Index::default(), HashMap::<_, Index<_>>::new());
        for tool in &set.tools {
            let subject = tool.name.subject.as_slice();
            by_subject.insert((tool.name.action, subject), tool.index);
            if tool.name.action == Action::Update {
                let index = by_field.entry(subject).or_default();
                let fields: BTreeSet<_> = tool.top_level().map(|it| singular(&it.key)).collect();
                for field in fields {
                    index.insert(field, tool.index);
                }
            }
        }
        Self {
            by_subject,
            by_field,
        }
    }

    /// The first few that do not mention `tool`.
    fn of(&self, tool: &'t Tool<'_>, set: &ToolSet<'_>) -> Vec<usize> {
        use Action::{Create, Delete, Get, List, Other, Search, Update, Write};
        let (action, subject) = (tool.name.action, tool.name.subject.as_slice());
        let actions: &[Action] = match action {
            Other => &[],
            Get => &[Get],
            List | Search => &[List, Search],
            Create | Update | Delete => &[action, Write],
            Write => &[Write, Create, Update, Delete],
        };
        let is_silent = |at: &usize| *at != tool.index && !set.tools[*at].mentions(tool);
        let same_subject = actions
            .iter()
            .map(|action| self.by_subject.get(&(*action, subject)));
        // For example, `update_order_status` overlaps an `update_order` that takes a status.
        let sets_one_field = (subject.split_last().filter(|_| action == Update))
            .and_then(|(field, whole)| Some(self.by_field.get(whole)?.get(field)));
        first_three(
            same_subject
                .chain(sets_one_field)
                .map(|list| list.iter().copied().filter(is_silent)),
        )
    }
}

pub(super) fn no_returns(tool: &Tool<'_>, _: &ToolSet<'_>) -> Option<Diagnostic> {
    const CUES: &str = "return*|gives|yields|output*|respon*|result*|includ*|showing|contain*|such as|\
        with their|with its|with each|name|names|ids|paths|titles|urls";
    let declared = tool.declaration.output_schema().is_some()
        || tool
            .top_level()
            .any(|it| it.is_named("fields") || (it.required && it.has("enum")));
    // "List the tags" says what comes back. "Search the manual" and "Get details" do not.
    let vague = is_terse_search(tool) || tool.prose.has_any("details|information|info|data");
    let enumerates = tool.declaration.description().contains([':', '(']);
    (tool.reads() && vague && !declared && !enumerates && tool.prose.lacks(CUES)).then(|| {
        diagnostic(
            "neither its description nor an output schema says what the result holds",
            "Add \"Returns ...\" with the fields that a next step needs, or declare an output schema.",
        )
    })
}

fn returns_many(tool: &Tool<'_>) -> bool {
    // `find_user` gives one, and `find_users` a list.
    let plural = tool.name.words.iter().any(|word| singular(word) != *word);
    match (tool.declaration.output_schema(), tool.name.action) {
        (Some(schema), _) if schema["type"] == "array" => tool.reads(),
        (_, Action::Search) => plural || tool.name.verb() == "search",
        (_, action) => action == Action::List,
    }
}

pub(super) fn no_limit(tool: &Tool<'_>, _: &ToolSet<'_>) -> Option<Diagnostic> {
    const CUES: &str = "at most|up to|limit*|max*|all|every|each|whole|complete|top|first|page*|pagina*|\
        cap|capped|truncat*|no more than|supported|available|allowed";
    const FEW: &str = "category type kind field column option format language currency region role";
    let limits = |it: &Parameter<'_>| it.is_paging() || it.is_page_size();
    let is_number = |word: &String| word.parse::<u32>().is_ok();
    let output = tool.declaration.output_schema();
    let bounded = tool.parameters.iter().any(limits)
        || output.is_some_and(|it| it.get("maxItems").is_some())
        || tool.prose.words.iter().any(is_number);
    let always_few = in_list(tool.name.noun(), FEW);
    (returns_many(tool) && !always_few && !bounded && tool.prose.lacks(CUES)).then(|| {
        diagnostic(
            "it returns a list, and does not say whether that is complete or cut",
            "Add a `limit` parameter, or say \"At most 50 ...\" or \"All ...\".",
        )
    })
}

pub(super) fn no_empty_case(tool: &Tool<'_>, _: &ToolSet<'_>) -> Option<Diagnostic> {
    const CUES: &str = "empty|none|nothing|nobody|no|not found|null|zero|absent|error|fails";
    let in_brackets = tool.declaration.description().contains("[]");
    let searches = tool.name.action == Action::Search && returns_many(tool);
    (searches && !in_brackets && tool.prose.lacks(CUES)).then(|| {
        diagnostic(
            "its description does not say what comes back when nothing matches",
            "Add, if it is so, \"An empty list when nothing matches.\"",
        )
    })
}

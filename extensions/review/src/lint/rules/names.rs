//! Rules about tool names.

use crate::lint::parsed::{Action, Tool, ToolSet, in_list};
use crate::lint::rule::{Diagnostic, backticked, diagnostic};

const GENERIC_VERBS: &str = "do run execute exec process handle perform manage call get set fetch \
    read write list search find query lookup look create update delete check";
const GENERIC_NOUNS: &str = "data info thing stuff it tool helper util utility handler action \
    operation function func my main misc generic up";

const ABBREVIATIONS: &[(&str, &str)] = &[
    ("acct", "account"),
    ("addr", "address"),
    ("amt", "amount"),
    ("calc", "calculate"),
    ("cfg", "configuration"),
    ("chk", "check"),
    ("cnt", "count"),
    ("crt", "create"),
    ("cust", "customer"),
    ("del", "delete"),
    ("dtl", "detail"),
    ("evt", "event"),
    ("lkp", "lookup"),
    ("lst", "list"),
    ("mgr", "manager"),
    ("msg", "message"),
    ("ord", "order"),
    ("pkg", "package"),
    ("proc", "process"),
    ("proj", "project"),
    ("qry", "query"),
    ("qty", "quantity"),
    ("req", "request"),
    ("srch", "search"),
    ("svc", "service"),
    ("tbl", "table"),
    ("tkt", "ticket"),
    ("txn", "transaction"),
    ("upd", "update"),
    ("usr", "user"),
    ("ver", "version"),
];

fn is_generic(tool: &Tool<'_>) -> bool {
    let generic = |word: &String| {
        let word = word.trim_end_matches(|letter: char| letter.is_ascii_digit());
        word.is_empty() || in_list(word, GENERIC_VERBS) || in_list(word, GENERIC_NOUNS)
    };
    let words = &tool.name.words;
    // In `run_query` and `get_run`, the second verb is a real noun.
    let verbs = words
        .iter()
        .filter(|word| in_list(word, GENERIC_VERBS))
        .count();
    !words.is_empty() && verbs <= 1 && words.iter().all(generic)
}

pub(super) fn generic(tool: &Tool<'_>, _: &ToolSet<'_>) -> Option<Diagnostic> {
    is_generic(tool).then(|| {
        diagnostic(
            "its name could be that of any tool",
            "Name the action and its subject, as in `search_orders`.",
        )
    })
}

pub(super) fn abbreviated(tool: &Tool<'_>, _: &ToolSet<'_>) -> Option<Diagnostic> {
    // A prefix is short on purpose, and a word that the description uses is a term of the domain.
    let words = tool.name.words.iter().skip(tool.name.prefixed.into());
    let found: Vec<_> = words
        .filter_map(|word| {
            ABBREVIATIONS
                .iter()
                .find(|(short, _)| word.trim_end_matches('s') == *short)
                .filter(|_| tool.prose.words.is_empty() || tool.prose.lacks(word))
        })
        .collect();
    let short = backticked(found.iter().map(|it| it.0))?;
    let whole = backticked(found.iter().map(|it| it.1))?;
    Some(diagnostic(
        format!("its name abbreviates: {short}"),
        format!("Write whole words: {whole}."),
    ))
}

pub(super) fn not_verb_noun(tool: &Tool<'_>, set: &ToolSet<'_>) -> Option<Diagnostic> {
    let name = &tool.name;
    if is_generic(tool) {
        return None;
    }
    let Some(verb) = name.verb else {
        // No list has every verb, so the description must show that the name starts with its object.
        let opens_with_verb = tool
            .prose
            .content()
            .next()
            .is_some_and(|word| Action::is_read_or_write(&word) || word == "return");
        let first = name.subject.first()?;
        let is_noun = opens_with_verb && tool.prose.content().any(|word| word == *first);
        return (is_noun && !name.prefixed).then(|| {
            diagnostic(
                "its name has no verb",
                "Start it with what it does, such as `get`, `list` or `create`.",
            )
        });
    };
    // Noun first is a convention too, if the whole set follows it.
    let is_outlier =
        verb > 0 && verb + 1 == name.words.len() && set.verb_first * 3 >= set.tools.len() * 2;
    (is_outlier && !name.prefixed && name.action != Action::Other).then(|| {
        diagnostic(
            "its name ends with the verb, where most of the set start with it",
            format!(
                "Put the verb first: `{}_{}`.",
                name.verb(),
                name.words[..verb].join("_")
            ),
        )
    })
}

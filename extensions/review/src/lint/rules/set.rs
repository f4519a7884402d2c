//! Rules that compare a tool with the rest of its set.

use std::collections::BTreeSet;

use crate::lint::parsed::{Action, Tool, ToolSet, identifiers, in_list, words};
use crate::lint::rule::{Diagnostic, backticked, diagnostic, joined};
use crate::tokens::tokens;

const MAX_WITHOUT_PREFIXES: usize = 20;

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
    absent.retain(|name| !set.by_name.contains_key(name));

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

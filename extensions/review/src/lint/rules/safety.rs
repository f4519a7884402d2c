//! Rules about side effects, hints, approval, and whose data a call reaches.

use crate::lint::parsed::{Action, Tool, ToolSet, in_list};
use crate::lint::rule::{Diagnostic, backticked, diagnostic};

const STATE_HINTS: &str = "Set `readOnlyHint` and `destructiveHint` in `annotations`; in Rust, write `read_only`, `writes` or `destructive`.";

pub(super) fn write_switch(tool: &Tool<'_>, _: &ToolSet<'_>) -> Option<Diagnostic> {
    const SWITCHES: &str = "fix autofix repair apply delete remove write overwrite save purge";
    let found = tool.top_level().filter(|it| {
        let key = it.key.strip_prefix("auto_").unwrap_or(&it.key);
        let (verb, object) = key.split_once('_').unwrap_or((key, ""));
        // `remove_duplicates` and `apply_filter` change only the result.
        let writes = in_list(verb, SWITCHES)
            && (object.is_empty()
                || in_list(object, "changes fixes errors issues after after_read"));
        it.has_type("boolean")
            && (writes || in_list(key, "dry_run mark_read mark_as_read create_if_missing"))
    });
    let found = backticked(found.map(|it| it.name)).filter(|_| tool.reads())?;
    Some(diagnostic(
        format!(
            "it is presented as a tool that only reads, but {found} switches a change on or off"
        ),
        "Move the change to a tool of its own, which is declared as writing.",
    ))
}

pub(super) fn tenant(tool: &Tool<'_>, _: &ToolSet<'_>) -> Option<Diagnostic> {
    const TENANTS: &str = "tenant tenant_id tenant_name tenant_slug workspace workspace_id workspace_name \
        workspace_slug org_id organization_id organisation_id";
    let found = tool.top_level().filter(|it| {
        // In `get_workspace` the workspace is the subject, and an editor's workspace is a folder.
        let is_subject = it.key.split('_').next() == Some(tool.name.noun());
        it.is_named(TENANTS) && !is_subject && !it.prose.has_any("path|directory|folder")
    });
    let found = backticked(found.map(|it| it.name))?;
    Some(diagnostic(
        format!("the model chooses whose data it reaches, through {found}"),
        "Take it from the caller's session; in Rust, from a `#[context]` parameter.",
    ))
}

pub(super) fn missing_hints(tool: &Tool<'_>, set: &ToolSet<'_>) -> Option<Diagnostic> {
    if !tool.has_hints() {
        return (set.has_hints || set.tools.len() == 1)
            .then(|| diagnostic("it does not say whether it changes anything", STATE_HINTS));
    }
    let only_adds = tool.name.action == Action::Create && !tool.name.is_compound();
    (only_adds && !tool.reads() && tool.hint("destructiveHint").is_none()).then(|| {
        diagnostic(
            "its name says that it only adds, but with no `destructiveHint` a client takes it as destructive",
            "Set `destructiveHint` to false.",
        )
    })
}

/// This is reported once for the set, since most APIs' lists have no place for hints.
pub(super) fn no_hints_at_all(tools: &[&Tool<'_>], set: &ToolSet<'_>) -> Option<Diagnostic> {
    (!set.has_hints && set.tools.len() > 1 && !tools.is_empty()).then(|| {
        diagnostic(
            "no tool says whether it changes anything",
            format!("{STATE_HINTS} If the format has no hints, allow this rule."),
        )
    })
}

pub(super) fn contrary_hints(tool: &Tool<'_>, _: &ToolSet<'_>) -> Option<Diagnostic> {
    const CHANGES: &str =
        "send cancel publish deploy refund pay transfer upload submit revoke approve";
    let (action, verb) = (tool.name.action, tool.name.verb());
    let (read_only, destructive) = (tool.hint("readOnlyHint"), tool.hint("destructiveHint"));
    // `add_numbers`, `create_chart` and `remove_accents` may only compute.
    let computes = tool.name.subject.is_empty()
        || tool.prose.has_any("sum|numbers|integers|comput*|calculat*|changes nothing|without saving|not saved|from a string|from text");
    let (declared, fix) = if read_only == Some(true) && destructive == Some(true) {
        return Some(diagnostic(
            "it is declared both read-only and destructive",
            "Set the one that is untrue to false.",
        ));
    } else if tool.name.is_compound() {
        return None;
    } else if read_only == Some(true) && !computes && (action.writes() || in_list(verb, CHANGES)) {
        ("read-only", "Declare that it writes, or rename it.")
    } else if action.reads() && tool.has_hints() && !tool.declaration.is_read_only() {
        (
            "as changing things",
            "Declare it read-only, or name it for the change that it makes.",
        )
    } else if action == Action::Delete
        && verb != "remove"
        && !tool.reads()
        && destructive == Some(false)
    {
        ("not destructive", "Declare it destructive, or rename it.")
    } else {
        return None;
    };
    Some(diagnostic(
        format!("its name says `{verb}`, but it is declared {declared}"),
        fix,
    ))
}

pub(super) fn unconfirmed(tool: &Tool<'_>, _: &ToolSet<'_>) -> Option<Diagnostic> {
    const CUES: &str =
        "confirm*|approv*|user is asked|asks the user|can be undone|can be restored|reversible";
    let action = tool.name.action;
    let destroys = tool
        .hint("destructiveHint")
        .unwrap_or(action == Action::Delete);
    let guarded = tool.declaration.needs_confirmation() || tool.prose.has_any(CUES);
    (destroys && !tool.reads() && !action.reads() && !guarded).then(|| {
        diagnostic(
            "it is destructive, and nothing says that a person approves a call",
            "Ask a person before it runs, and say so in the description; in Rust, write `confirm`. If nothing can be lost, declare that it only writes.",
        )
    })
}

//! What a tool may do, and who decides.

use crate::lint::reading::{Action, Set, Tool, among};
use crate::lint::rule::{Note, listed, note};

const STATE_HINTS: &str = "Set `readOnlyHint` and `destructiveHint` in `annotations`; in Rust, write `read_only`, `writes` or `destructive`.";

pub(super) fn write_switch(tool: &Tool<'_>, _: &Set<'_>) -> Option<Note> {
    const SWITCHES: &str = "fix autofix repair apply delete remove write overwrite save purge";
    let found = tool.top_level().filter(|it| {
        let key = it.key.strip_prefix("auto_").unwrap_or(&it.key);
        let (verb, object) = key.split_once('_').unwrap_or((key, ""));
        // `remove_duplicates` and `apply_filter` change only the result.
        let writes = among(verb, SWITCHES)
            && (object.is_empty() || among(object, "changes fixes errors issues after after_read"));
        it.is("boolean")
            && (writes || among(key, "dry_run mark_read mark_as_read create_if_missing"))
    });
    let found = listed(found.map(|it| it.name)).filter(|_| tool.reads())?;
    Some(note(
        format!(
            "it is presented as a tool that only reads, but {found} switches a change on or off"
        ),
        "Move the change to a tool of its own, which is declared as writing.",
    ))
}

pub(super) fn tenant(tool: &Tool<'_>, _: &Set<'_>) -> Option<Note> {
    const TENANTS: &str = "tenant tenant_id tenant_name tenant_slug workspace workspace_id workspace_name \
        workspace_slug org_id organization_id organisation_id";
    let found = tool.top_level().filter(|it| {
        // `get_workspace` is about one, and an editor's workspace is a folder.
        let is_subject = tool
            .parts
            .subject
            .last()
            .is_some_and(|word| it.key.split('_').next() == Some(word));
        it.is_named(TENANTS) && !is_subject && !it.prose.says("path|directory|folder")
    });
    Some(note(
        format!(
            "the model chooses whose data it reaches, through {}",
            listed(found.map(|it| it.name))?
        ),
        "Take it from the caller's session; in Rust, from a `#[context]` parameter.",
    ))
}

pub(super) fn missing_hints(tool: &Tool<'_>, set: &Set<'_>) -> Option<Note> {
    if !tool.has_hints() {
        return (set.has_hints || set.tools.len() == 1)
            .then(|| note("it does not say whether it changes anything", STATE_HINTS));
    }
    let only_adds = tool.parts.action == Action::Create && !tool.parts.is_compound();
    (only_adds && !tool.reads() && tool.hint("destructiveHint").is_none()).then(|| {
        note(
            "its name says that it only adds, but with no `destructiveHint` a client takes it as destructive",
            "Set `destructiveHint` to false.",
        )
    })
}

/// Said once, since most APIs' lists have no place for hints.
pub(super) fn no_hints_at_all(tools: &[&Tool<'_>], set: &Set<'_>) -> Option<Note> {
    (!set.has_hints && set.tools.len() > 1 && !tools.is_empty()).then(|| {
        note(
            "no tool says whether it changes anything",
            format!("{STATE_HINTS} If the format has no hints, allow this rule."),
        )
    })
}

pub(super) fn contrary_hints(tool: &Tool<'_>, _: &Set<'_>) -> Option<Note> {
    const CHANGES: &str =
        "send cancel publish deploy refund pay transfer upload submit revoke approve";
    let (action, verb) = (tool.parts.action, tool.parts.verb());
    let (read_only, destructive) = (tool.hint("readOnlyHint"), tool.hint("destructiveHint"));
    // `add_numbers`, `create_chart` and `remove_accents` may only compute.
    let computes = tool.parts.subject.is_empty()
        || tool.prose.says("sum|numbers|integers|comput*|calculat*|changes nothing|without saving|not saved|from a string|from text");
    let (declared, fix) = if read_only == Some(true) && destructive == Some(true) {
        return Some(note(
            "it is declared both read-only and destructive",
            "Set the one that is untrue to false.",
        ));
    } else if tool.parts.is_compound() {
        return None;
    } else if read_only == Some(true) && !computes && (action.writes() || among(verb, CHANGES)) {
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
    Some(note(
        format!("its name says `{verb}`, but it is declared {declared}"),
        fix,
    ))
}

pub(super) fn unconfirmed(tool: &Tool<'_>, _: &Set<'_>) -> Option<Note> {
    const CUES: &str =
        "confirm*|approv*|user is asked|asks the user|can be undone|can be restored|reversible";
    let action = tool.parts.action;
    let destroys = tool
        .hint("destructiveHint")
        .unwrap_or(action == Action::Delete);
    let guarded = tool.declaration.needs_confirmation() || tool.prose.says(CUES);
    (destroys && !tool.reads() && !action.reads() && !guarded).then(|| {
        note(
            "it is destructive, and nothing says that a person approves a call",
            "Ask a person before it runs, and say so in the description; in Rust, write `confirm`. If nothing can be lost, declare that it only writes.",
        )
    })
}

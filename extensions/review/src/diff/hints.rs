//! The promises by which a host decides what to run unasked, retry or offer.

use std::collections::BTreeSet;

use tool_runtime::{Declaration, Effect};

use super::change::{Impact, Notes, breaking_if};
use crate::render::effect;

pub(super) const ANNOTATIONS: [&str; 4] = [
    "readOnlyHint",
    "destructiveHint",
    "idempotentHint",
    "openWorldHint",
];
pub(super) const META: [&str; 3] = [crate::meta::CONFIRM, crate::meta::ONCE, crate::meta::TAGS];

pub(super) fn compare(old: &Declaration, new: &Declaration, notes: &mut Notes) {
    if old.effect() != new.effect() {
        let worse = old.is_read_only() || new.effect() == Effect::Destructive;
        notes.push((
            breaking_if(worse),
            format!("it was {}, and is now {}", effect(old), effect(new)),
        ));
    }
    for (was, is, promise) in [
        (old.is_idempotent(), new.is_idempotent(), "safe to repeat"),
        (
            old.is_closed_world(),
            new.is_closed_world(),
            "confined to the application",
        ),
    ] {
        if was != is {
            let when = if was { "no longer" } else { "now" };
            notes.push((breaking_if(was), format!("it is {when} {promise}")));
        }
    }
    // One way stops unattended callers, and the other takes a guard away.
    if old.needs_confirmation() != new.needs_confirmation() {
        let when = if old.needs_confirmation() {
            "no longer"
        } else {
            "now"
        };
        notes.push((
            Impact::Breaking,
            format!("it {when} waits for a person's approval"),
        ));
    }
    if old.once() != new.once() {
        let window = |tool: &Declaration| {
            tool.once()
                .map_or("none".to_owned(), |window| format!("{window:?}"))
        };
        let words = format!(
            "the time in which equal calls run once went from {} to {}",
            window(old),
            window(new)
        );
        notes.push((breaking_if(new.once() < old.once()), words));
    }
    let (before, after): (BTreeSet<_>, BTreeSet<_>) = (old.tags().collect(), new.tags().collect());
    for tag in before.difference(&after) {
        notes.push((
            Impact::Breaking,
            format!("the tag `{tag}` was removed, so views by that tag lose the tool"),
        ));
    }
    for tag in after.difference(&before) {
        notes.push((Impact::Compatible, format!("the tag `{tag}` was added")));
    }
}

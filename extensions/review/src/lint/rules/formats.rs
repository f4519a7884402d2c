//! Rules about schemas that a model API refuses or weakens.

use std::slice;

use tool_providers::{Format, Loss, LossKind, Wire, WireError};

use crate::lint::parsed::{Tool, ToolSet};
use crate::lint::rule::{Diagnostic, diagnostic, joined};

/// `llama-cpp` is left out: it refuses and weakens only what `ollama` does, so it would just
/// lengthen those findings.
fn formats() -> impl Iterator<Item = &'static Format> {
    (Format::ALL.iter()).filter(|format| **format != Format::LlamaCpp)
}

/// Each tool is lowered alone, so that no finding depends on how much of an API's limits the others use.
fn wires(tool: &Tool<'_>) -> impl Iterator<Item = (Format, Result<Wire, WireError>)> {
    let alone = slice::from_ref(tool.declaration);
    formats().map(move |format| (*format, Wire::new(*format, alone)))
}

pub(super) fn refused(tool: &Tool<'_>, _: &ToolSet<'_>) -> Option<Diagnostic> {
    let refusals: Vec<_> = wires(tool)
        .filter_map(|(format, wire)| match wire {
            Err(WireError::Declaration { reason, .. }) => Some((format, reason)),
            _ => None,
        })
        .collect();
    let (_, reason) = refusals.first()?;
    let formats = match refusals.len() == formats().count() {
        true => "any format".to_owned(),
        false => joined(refusals.iter().map(|(format, _)| format), ", ")?,
    };
    Some(diagnostic(
        format!("it cannot be sent in {formats}: {reason}"),
        "Give it a name, and an input schema of `\"type\": \"object\"` whose every `$ref` points inside it.",
    ))
}

/// A bound that moves into the description, or a name that is mapped back, is harmless. So is
/// `anyOf` in place of `oneOf`, since branches seldom overlap.
fn weakens(tool: &Tool<'_>, loss: &Loss) -> bool {
    // Python gives every optional parameter a null default, so null there means omitted.
    let is_only_about_null = || {
        let mut parameters = tool.parameters.iter();
        loss.detail().contains("null")
            && parameters.any(|it| it.path == loss.path() && it.defaults_to_null())
    };
    match loss.kind() {
        LossKind::Loosened => true,
        LossKind::NotStrict => !is_only_about_null(),
        _ => false,
    }
}

pub(super) fn weakened(tool: &Tool<'_>, _: &ToolSet<'_>) -> Option<Diagnostic> {
    let mut causes: Vec<(String, String)> = Vec::new();
    for (format, wire) in wires(tool) {
        let mut losses = wire.iter().flat_map(Wire::losses);
        let Some(loss) = losses.find(|loss| weakens(tool, loss)) else {
            continue;
        };
        let cause = match loss.path() {
            "" => loss.detail().to_owned(),
            path => format!("{path}: {}", loss.detail()),
        };
        match causes.iter_mut().find(|(known, _)| *known == cause) {
            Some((_, formats)) => *formats += &format!(", {format}"),
            None => causes.push((cause, format.to_string())),
        }
    }
    let causes = causes
        .iter()
        .map(|(cause, formats)| format!("{formats} ({cause})"));
    Some(diagnostic(
        format!("its schema is weakened in {}", joined(causes, "; ")?),
        "Give each value a type and each object its properties. Avoid recursion, and clear a field with a switch, not with null. If you use none of these formats, allow this rule.",
    ))
}

pub(super) fn too_many_tools(tools: &[&Tool<'_>], _: &ToolSet<'_>) -> Option<Diagnostic> {
    let declarations: Vec<_> = tools.iter().map(|tool| tool.declaration.clone()).collect();
    let limit = |format: &Format| match Wire::new(*format, &declarations) {
        Err(WireError::TooManyTools { limit, .. }) => Some(format!("{format} ({limit})")),
        _ => None,
    };
    let limits = joined(formats().filter_map(limit), ", ")?;
    let count = tools.len();
    Some(diagnostic(
        format!("{count} tools are more than one request takes in {limits}"),
        "Offer fewer at a time, with a view or tool search.",
    ))
}

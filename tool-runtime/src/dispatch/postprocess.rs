//! Prepares a result for the model: selects the fields asked for, truncates it to the cap, and says if it
//! is empty or truncated. The runtime's notes go on lines after the value.

use serde_json::Value;
use tool_schema::json::{Json, parse, to_text};
use tool_schema::text::count;
use tool_schema::truncate::{Truncated, truncate_json, truncate_text};
use tool_schema::validate::CompiledSchema;

use crate::call::{Note, Outcome};
use crate::catalog::RegisteredTool;
use crate::result::{Body, Composite, Content, Selection};

/// A result that nests deeper than this is treated as text.
const MAX_DEPTH: usize = 128;

pub(super) fn postprocess(tool: &RegisteredTool, arguments: &Json<'_>, outcome: &mut Outcome) {
    let limits = &tool.result;
    let is_whole = matches!(&outcome.result,
        Ok(body @ (Body::Text(text) | Body::Json(text))) if text.len() <= limits.cap && !is_empty(body));
    if !is_whole || !limits.selection.is_none() || outcome.is_replay() {
        select_and_truncate(tool, arguments, outcome);
    }
}

fn select_and_truncate(tool: &RegisteredTool, arguments: &Json<'_>, outcome: &mut Outcome) {
    let (limits, mut cuts) = (&tool.result, Cuts::default());
    let mut notes = Vec::new();
    match &mut outcome.result {
        Ok(body) => {
            if select(&limits.selection, arguments, body) || is_empty(body) {
                notes.push(Note::Empty(limits.empty.unwrap_or("The result is empty.")));
            }
            truncate(tool, body, limits.cap, &mut cuts);
        }
        Err(error) => error
            .0
            .message
            .iter_mut()
            .for_each(|message| truncate_text(message, limits.cap.max(1000), &mut cuts.shown)),
    }
    if outcome.is_replay() {
        notes.push(Note::Replayed);
    }
    if !cuts.shown.is_nothing() && outcome.result.is_ok() {
        notes.push(Note::Text(explain(tool, &cuts.shown)));
    }
    if !cuts.shown.is_nothing() || !cuts.hidden.is_nothing() {
        outcome.extras().cut = true;
    }
    if outcome.is_cut()
        || !notes.is_empty()
        || limits
            .selection
            .always
            .or(limits.selection.compact)
            .is_some()
    {
        outcome.refresh(notes);
    }
}

fn is_empty(body: &Body) -> bool {
    match body {
        Body::Unit => false,
        Body::Text(text) | Body::Opaque(text) => text.is_empty(),
        Body::Json(json) => json == "[]" || json == "null",
        Body::Parts(_) | Body::Composite(_) => {
            let is_blank = |part: &_| matches!(part, Content::Text(text) if text.is_empty());
            body.parts().iter().all(is_blank) && body.value().is_none_or(is_empty)
        }
    }
}

/// Drops the fields that were not asked for, and says whether the result is a page with no items.
fn select(selection: &Selection, arguments: &Json<'_>, body: &mut Body) -> bool {
    let text = match body {
        Body::Json(text) => text,
        Body::Composite(composite) => {
            let value = composite.value.as_mut();
            let no_items = value.is_some_and(|value| select(selection, arguments, value));
            return no_items && composite.parts.is_empty();
        }
        _ => return false,
    };
    let wanted = selection.wanted(arguments);
    let needed = wanted.is_some() || selection.items.is_some();
    let Some(Ok(mut value)) = needed.then(|| parse(text, MAX_DEPTH)) else {
        return false;
    };
    let no_items = matches!(selection.items.and_then(|items| value.get(items)), Some(Json::Array(items)) if items.is_empty());
    if let Some(wanted) = wanted {
        selection.keep(&wanted, &mut value);
        *text = to_text(&value);
    }
    no_items
}

/// What was left out of a result.
#[derive(Default)]
struct Cuts {
    shown: Truncated,
    /// From a value that has text in its place. The model is not told, or it would ask again for nothing.
    hidden: Truncated,
}

fn truncate(tool: &RegisteredTool, body: &mut Body, cap: usize, cuts: &mut Cuts) {
    let truncated = &mut cuts.shown;
    match body {
        Body::Unit => {}
        Body::Text(text) | Body::Json(text) | Body::Opaque(text)
            if text.len() <= cap || text.chars().count() <= cap => {}
        Body::Opaque(text) => truncate_text(text, cap, truncated),
        Body::Text(text) => {
            truncate_text(text, cap, truncated);
            let has_format = tool
                .declaration
                .output_schema()
                .is_some_and(|schema| schema.get("format").is_some());
            if has_format || !fits(tool, &Json::String(text.as_str().into())) {
                *body = Body::Opaque(std::mem::take(text));
            }
        }
        Body::Json(text) => match truncate_value(tool, text, cap) {
            Some((shorter, lost)) => (*text, *truncated) = (shorter, lost),
            None => {
                truncate_text(text, cap, truncated);
                *body = Body::Opaque(std::mem::take(text));
            }
        },
        Body::Parts(parts) => truncate_parts(parts, cap, truncated),
        Body::Composite(composite) => truncate_composite(tool, composite, cap, cuts),
    }
}

fn truncate_composite(tool: &RegisteredTool, body: &mut Composite, cap: usize, cuts: &mut Cuts) {
    let is_shown = body.shown_value().is_some();
    let mut room = cap;
    match &mut body.value {
        Some(value) if is_shown => {
            // Where both are too long, the value and the parts get half each.
            truncate(tool, value, cap - size(&body.parts).min(cap / 2), cuts);
            room = cap.saturating_sub(value.own_text().chars().count() + 1);
        }
        // Some MCP clients show their model the value in place of the text, so it has a cap too.
        Some(value) => {
            truncate(tool, value, cap, cuts);
            cuts.hidden = std::mem::take(&mut cuts.shown);
        }
        None => {}
    }
    truncate_parts(&mut body.parts, room, &mut cuts.shown);
}

/// How many characters the parts take as text, with a line break for each.
fn size(parts: &[Content]) -> usize {
    let lengths = parts.iter().map(|part| part.to_string().chars().count());
    lengths.sum::<usize>() + parts.len()
}

fn truncate_value(tool: &RegisteredTool, text: &str, cap: usize) -> Option<(String, Truncated)> {
    let mut value = parse(text, MAX_DEPTH).ok()?;
    let truncated = truncate_json(
        &mut value,
        cap,
        tool.declaration.output_schema().unwrap_or(&Value::Null),
    )?;
    fits(tool, &value).then(|| (to_text(&value), truncated))
}

/// Truncation heeds only the common keywords, so the whole output schema is checked afterwards.
fn fits(tool: &RegisteredTool, value: &Json<'_>) -> bool {
    tool.declaration.output_schema().is_none_or(|schema| {
        let schema = tool
            .result
            .schema
            .get_or_init(|| CompiledSchema::as_written(schema).ok());
        schema.as_ref().is_some_and(|schema| schema.is_valid(value))
    })
}

/// Shares the cap between the texts, shortest first, so that only the longest are cut.
fn truncate_parts(parts: &mut [Content], cap: usize, truncated: &mut Truncated) {
    let whole = size(parts);
    let texts = parts.iter_mut().filter_map(|part| match part {
        Content::Text(text) => Some(text),
        Content::Resource(resource) => resource.text.as_mut(),
        Content::Image(_) | Content::Audio(_) => None,
    });
    let mut texts: Vec<_> = texts.map(|text| (text.chars().count(), text)).collect();
    texts.sort_by_key(|(length, _)| *length);
    let labels = whole.saturating_sub(1) - texts.iter().map(|(length, _)| length).sum::<usize>();
    let (mut room, mut left) = (cap.saturating_sub(labels), texts.len());
    for (length, text) in texts {
        let share = length.min(room / left);
        truncate_text(text, share, truncated);
        (room, left) = (room - share, left - 1);
    }
}

fn explain(tool: &RegisteredTool, truncated: &Truncated) -> String {
    let mut missing = Vec::new();
    missing.extend((truncated.items > 0).then(|| {
        format!(
            "the last {} of {}",
            truncated.items,
            count(truncated.of_items, "item")
        )
    }));
    missing.extend(
        (truncated.characters > 0)
            .then(|| format!("{} at \"…\"", count(truncated.characters, "character"))),
    );
    let missing = missing.join(", and ");
    // Repeating a write to see more of its answer would do it twice.
    let advice = if tool.declaration.is_idempotent() {
        let selection = &tool.result.selection;
        let how = match (selection.always, selection.compact) {
            (Some(_), _) => "fewer `fields`, or a narrower request",
            (_, Some(_)) => "the compact `format`, or a narrower request",
            _ => "a narrower request, or a smaller page",
        };
        format!("Ask for less, with {how}")
    } else {
        "The call itself worked, so do not repeat it; ask for less with a tool that reads"
            .to_owned()
    };
    format!(
        "Cut to fit. Missing: {missing}. {advice}. Any cursor to a next page would skip what is missing."
    )
}

//! Makes a result worth its tokens: only the fields asked for, within the cap, and never silently
//! empty or short. Whatever the runtime has to say goes on lines after the value.

use std::sync::OnceLock;

use serde_json::Value;

use crate::call::Body;
use crate::check::{Check, Source};
use crate::json::{self, Json};
use crate::registry::Entry;
use crate::result::{Loss, Selection, cut_json, cut_text, to_text};
use crate::text::count;
use crate::{Content, Outcome};

/// A result that nests deeper than this is treated as text.
const MAX_DEPTH: usize = 128;

pub(crate) struct Shape {
    pub(crate) cap: usize,
    pub(crate) empty: Option<&'static str>,
    pub(crate) selection: Selection,
    /// The output schema, compiled when a result first has to be cut. `None` if it cannot be.
    pub(crate) check: OnceLock<Option<Check>>,
}

#[inline]
pub(super) fn shape(entry: &Entry, arguments: &Json<'_>, outcome: &mut Outcome) {
    let shape = &entry.shape;
    let is_whole = matches!(&outcome.ended,
        Ok(body @ (Body::Text(text) | Body::Json(text))) if text.len() <= shape.cap && !is_empty(body));
    if !is_whole || !shape.selection.is_none() || outcome.is_replay() {
        reshape(entry, arguments, outcome);
    }
}

fn reshape(entry: &Entry, arguments: &Json<'_>, outcome: &mut Outcome) {
    let (shape, mut loss) = (&entry.shape, Loss::default());
    let mut notes = Vec::new();
    match &mut outcome.ended {
        Ok(body) => {
            let is_empty = select(&shape.selection, arguments, body) || is_empty(body);
            cut(entry, body, &mut loss);
            notes
                .extend(is_empty.then(|| shape.empty.unwrap_or("The result is empty.").to_owned()));
        }
        Err(error) => error
            .0
            .message
            .iter_mut()
            .for_each(|message| cut_text(message, shape.cap.max(1000), &mut loss)),
    }
    if outcome.is_replay() {
        notes.push(
            "Already done: this is the earlier call's result, and nothing was run again.".into(),
        );
    }
    let was_cut = loss.items + loss.characters > 0;
    if was_cut && outcome.ended.is_ok() {
        notes.push(explain(entry, &loss));
    }
    if was_cut || !notes.is_empty() || shape.selection.always.or(shape.selection.compact).is_some()
    {
        outcome.rewrite(notes);
    }
}

#[inline]
fn is_empty(body: &Body) -> bool {
    match body {
        Body::Unit => false,
        Body::Text(text) | Body::Opaque(text) => text.is_empty(),
        Body::Json(json) => json == "[]" || json == "null",
        Body::Parts(parts) => parts
            .iter()
            .all(|part| matches!(part, Content::Text(text) if text.is_empty())),
    }
}

/// Drops the fields that were not asked for, and says whether the result is a page with no items.
fn select(selection: &Selection, arguments: &Json<'_>, body: &mut Body) -> bool {
    let wanted = selection.wanted(arguments);
    let Body::Json(text) = body else { return false };
    let needed = wanted.is_some() || selection.items.is_some();
    let Some(Ok(mut value)) = needed.then(|| json::parse(text, MAX_DEPTH, false)) else {
        return false;
    };
    let no_items = matches!(selection.items.and_then(|items| value.get(items)), Some(Json::Array(items)) if items.is_empty());
    if let Some(wanted) = wanted {
        selection.keep(&wanted, &mut value);
        *text = to_text(&value);
    }
    no_items
}

fn cut(entry: &Entry, body: &mut Body, loss: &mut Loss) {
    let cap = entry.shape.cap;
    match body {
        Body::Unit => {}
        Body::Text(text) | Body::Json(text) | Body::Opaque(text)
            if text.len() <= cap || text.chars().count() <= cap => {}
        Body::Opaque(text) => cut_text(text, cap, loss),
        Body::Text(text) => {
            cut_text(text, cap, loss);
            let has_format = entry
                .declaration
                .output_schema()
                .is_some_and(|schema| schema.get("format").is_some());
            if has_format || !fits(entry, &Json::String(text.as_str().into())) {
                *body = Body::Opaque(std::mem::take(text));
            }
        }
        Body::Json(text) => match cut_value(entry, text) {
            Some((cut, lost)) => (*text, *loss) = (cut, lost),
            None => {
                cut_text(text, cap, loss);
                *body = Body::Opaque(std::mem::take(text));
            }
        },
        Body::Parts(parts) => cut_parts(parts, cap, loss),
    }
}

fn cut_value(entry: &Entry, text: &str) -> Option<(String, Loss)> {
    let mut value = json::parse(text, MAX_DEPTH, false).ok()?;
    let loss = cut_json(
        &mut value,
        entry.shape.cap,
        entry.declaration.output_schema().unwrap_or(&Value::Null),
    )?;
    fits(entry, &value).then(|| (to_text(&value), loss))
}

/// The cut follows the common keywords; the check has the last word on all of them.
fn fits(entry: &Entry, value: &Json<'_>) -> bool {
    entry.declaration.output_schema().is_none_or(|schema| {
        let check = entry
            .shape
            .check
            .get_or_init(|| Check::compile(schema, Source::Written).ok());
        check.as_ref().is_some_and(|check| {
            let mut report = crate::check::Report::default();
            let settings = crate::check::Settings {
                repair: false,
                drop_blanks: false,
                max_depth: MAX_DEPTH,
            };
            check.run(&mut value.clone(), value.weight(), settings, &mut report);
            report.is_clean()
        })
    })
}

/// Shares the cap between the texts, shortest first, so that only the longest are cut.
fn cut_parts(parts: &mut [Content], cap: usize, loss: &mut Loss) {
    let whole: usize = parts
        .iter()
        .map(|part| part.as_text().chars().count() + 1)
        .sum();
    let texts = parts.iter_mut().filter_map(|part| match part {
        Content::Text(text) => Some(text),
        Content::Resource(resource) => resource.text.as_mut(),
        Content::Image(_) => None,
    });
    let mut texts: Vec<_> = texts.map(|text| (text.chars().count(), text)).collect();
    texts.sort_by_key(|(length, _)| *length);
    let labels = whole.saturating_sub(1) - texts.iter().map(|(length, _)| length).sum::<usize>();
    let (mut room, mut left) = (cap.saturating_sub(labels), texts.len());
    for (length, text) in texts {
        let share = length.min(room / left);
        cut_text(text, share, loss);
        (room, left) = (room - share, left - 1);
    }
}

fn explain(entry: &Entry, loss: &Loss) -> String {
    let mut missing = Vec::new();
    missing.extend((loss.items > 0).then(|| {
        format!(
            "the last {} of {}",
            loss.items,
            count(loss.of_items, "item")
        )
    }));
    missing.extend(
        (loss.characters > 0).then(|| format!("{} at \"…\"", count(loss.characters, "character"))),
    );
    let missing = missing.join(", and ");
    // Repeating a write to see more of its answer would do it twice.
    let advice = if entry.declaration.is_idempotent() {
        let selection = &entry.shape.selection;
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

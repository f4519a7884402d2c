//! Adds sentences to a description without repeating any.

use serde_json::Value;

use crate::model::Schema;
use crate::text::append;

/// Puts `before` and `after` around the description, each unless it says the same.
pub fn describe(schema: &mut Schema, before: &str, after: &str) {
    let mut description = before.to_owned();
    for part in [schema.text("description"), after] {
        if !says(&description, part) {
            append(&mut description, part);
        }
    }
    if !description.is_empty() {
        schema.set("description", description);
    }
}

/// Whether `part` starts a sentence of `description`: `dark_red: Stop.` does not say `red: Stop.`
fn says(description: &str, part: &str) -> bool {
    description.match_indices(part).any(|(start, _)| {
        let (before, after) = (&description[..start], &description[start + part.len()..]);
        let starts_sentence = before.is_empty()
            || before.ends_with('\n')
            || before.ends_with(' ') && !before.trim_end().ends_with(char::is_alphanumeric);
        starts_sentence && !after.starts_with(char::is_alphanumeric)
    })
}

/// Declares a default, in the schema and in words, since several APIs drop the keyword.
pub fn set_default(schema: &mut Schema, default: Value) {
    let default = shortest(schema, default);
    describe(schema, "", &format!("Default: {default}."));
    schema.set("default", default);
}

/// Writes an `f32` as its author did: 0.1, not 0.10000000149011612.
pub fn shortest(schema: &Schema, value: Value) -> Value {
    let single = value
        .as_f64()
        .filter(|float| value.is_f64() && f64::from(*float as f32) == *float);
    match single.and_then(|float| (float as f32).to_string().parse::<f64>().ok()) {
        Some(float) if schema.rust.number.as_deref() == Some("float") => float.into(),
        _ => value,
    }
}

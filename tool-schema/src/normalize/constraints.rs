//! `range`, `length` and `pattern`, written into a parameter's schema.

use std::ops::Bound;

use serde_json::{Value, json};

use super::describe::shortest;
use crate::json::Number;
use crate::model::Schema;

/// The limits in a parameter's `#[arg(..)]`.
#[derive(Debug, Default)]
pub struct Constraints {
    /// `range`, with each end serialized; null stands for an end that JSON cannot hold.
    pub range: Option<(Bound<Value>, Bound<Value>)>,
    /// `length`.
    pub length: Option<(Bound<usize>, Bound<usize>)>,
    /// `pattern`.
    pub pattern: Option<&'static str>,
}

/// Narrows `schema` by a parameter's own limits.
pub fn constrain(schema: &mut Schema, param: &Constraints) -> Result<(), String> {
    let kind = schema.text("type").to_owned();
    if let Some((low, high)) = &param.range {
        if kind != "integer" && kind != "number" {
            return Err("`range` needs a number; for a string or a list, use `length`".into());
        }
        let names = [
            ("minimum", "exclusiveMinimum"),
            ("maximum", "exclusiveMaximum"),
        ];
        bound(
            schema,
            "range",
            [low.clone(), high.clone()],
            names,
            kind == "integer",
        )?;
    }
    if let Some((low, high)) = param.length {
        let names = match kind.as_str() {
            "string" => [("minLength", ""), ("maxLength", "")],
            "array" => [("minItems", ""), ("maxItems", "")],
            "object" => [("minProperties", ""), ("maxProperties", "")],
            _ => {
                return Err(
                    "`length` needs a string, a list or a map; for a number, use `range`".into(),
                );
            }
        };
        bound(
            schema,
            "length",
            [low.map(Value::from), high.map(Value::from)],
            names,
            true,
        )?;
    }
    if let Some(pattern) = param.pattern {
        if kind != "string" {
            return Err(
                "`pattern` needs a string; for the items of a list, put it on a newtype".into(),
            );
        }
        if let Some(own) = schema
            .keywords
            .insert("pattern".into(), pattern.into())
            .filter(|own| own != pattern)
        {
            schema.all_of = Some(vec![Schema::from_value(&json!({"pattern": own}))]);
        }
    }
    Ok(())
}

/// Narrows the schema's own limits to `ends`. Each name comes in its inclusive and exclusive form.
fn bound(
    schema: &mut Schema,
    option: &str,
    ends: [Bound<Value>; 2],
    names: [(&str, &str); 2],
    whole: bool,
) -> Result<(), String> {
    let number = |value: &Value| Number::from_json(value.as_number()?);
    for ((end, (inclusive, exclusive)), inward) in ends.into_iter().zip(names).zip([1, -1]) {
        let (name, value) = match end {
            Bound::Unbounded => continue,
            Bound::Included(value) => (inclusive, value),
            Bound::Excluded(value) => {
                match number(&value).and_then(Number::exact).filter(|_| whole) {
                    Some(end) => (
                        inclusive,
                        Number::Int(end + inward)
                            .to_json()
                            .map_or(Value::Null, Value::Number),
                    ),
                    None => (exclusive, value),
                }
            }
        };
        let value = shortest(schema, value);
        let new = number(&value).ok_or_else(|| {
            format!("an end of its `{option}` is not a finite number; leave that end open")
        })?;
        if schema
            .keywords
            .get(name)
            .and_then(number)
            .is_none_or(|own| new.compare(own) == inward.cmp(&0))
        {
            schema.set(name, value);
        }
    }
    let limit = |(inclusive, exclusive): (&str, &str)| {
        schema
            .keywords
            .get(exclusive)
            .and_then(number)
            .map(|end| (end, true))
            .or_else(|| Some((number(schema.keywords.get(inclusive)?)?, false)))
    };
    match (limit(names[0]), limit(names[1])) {
        (Some((low, a)), Some((high, b)))
            if low.compare(high).is_gt() || (low.compare(high).is_eq() && (a || b)) =>
        {
            Err(format!("no value of its type is within its `{option}`"))
        }
        _ => Ok(()),
    }
}

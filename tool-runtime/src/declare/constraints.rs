//! `range`, `length`, `pattern` and run-time choices, written into a parameter's schema.

use std::ops::Bound;

use serde_json::{Value, json};

use super::schema::{Keywords, list, shortest, text};
use super::spec::ParamSpec;
use crate::check::hidden;
use crate::json::Number;

pub(super) fn constrain(schema: &mut Keywords, param: &ParamSpec) -> Result<(), String> {
    let kind = text(schema, "type").to_owned();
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
            .insert("pattern".into(), pattern.into())
            .filter(|own| own != pattern)
        {
            schema.insert("allOf".into(), json!([{"pattern": own}]));
        }
    }
    Ok(())
}

/// Narrows the schema's own limits to `ends`. Each name comes in its inclusive and exclusive form.
fn bound(
    schema: &mut Keywords,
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
            .get(name)
            .and_then(number)
            .is_none_or(|own| new.compare(own) == inward.cmp(&0))
        {
            schema.insert(name.into(), value);
        }
    }
    let limit = |(inclusive, exclusive): (&str, &str)| {
        schema
            .get(exclusive)
            .and_then(number)
            .map(|end| (end, true))
            .or_else(|| Some((number(schema.get(inclusive)?)?, false)))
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

/// Limits a parameter, or each item of a list parameter, to `values`. Gives an argument for each, to check.
pub(super) fn choose(
    root: &mut Value,
    parameter: &str,
    values: &[Value],
) -> Result<Vec<Value>, String> {
    let schema = root
        .get_mut("properties")
        .and_then(|properties| properties.get_mut(parameter));
    let arguments = limit(schema.ok_or("there is no such parameter")?, values)?;

    // A field of a flattened enum is enforced by its variant's rule, not by what is declared.
    let rules = root
        .get_mut(hidden::FLAT_ENUMS)
        .and_then(Value::as_array_mut);
    let variants = rules.into_iter().flatten();
    for variant in variants.flat_map(|rule| rule["variants"].as_array_mut().into_iter().flatten()) {
        if let Some(field) = variant[1]["properties"].get_mut(parameter) {
            limit(field, values)?;
        }
    }
    Ok(arguments)
}

fn limit(schema: &mut Value, values: &[Value]) -> Result<Vec<Value>, String> {
    let mut schema = schema.as_object_mut().ok_or("it has no schema")?;
    let arguments = match text(schema, "type") {
        "array" => {
            let takes_one = schema.get("minItems").and_then(Value::as_u64) <= Some(1);
            schema = (schema.entry("items").or_insert(json!({})).as_object_mut())
                .ok_or("its items have no schema")?;
            let lists = values.iter().map(|value| json!([value]));
            lists.filter(|_| takes_one).collect()
        }
        _ => values.to_vec(),
    };
    if values.is_empty() {
        return Err("there are none, so no call could be valid; leave the tool out instead".into());
    }
    for value in values {
        if schema.contains_key("enum") && !list(schema, "enum").contains(value) {
            return Err(format!("{value} is not one of the parameter's own values"));
        }
        let kind = text(schema, "type");
        let fits = match kind {
            "string" => value.is_string(),
            "integer" | "number" => value.is_number(),
            "boolean" => value.is_boolean(),
            _ => true,
        };
        if !fits {
            return Err(format!("{value} is not of type {kind}"));
        }
    }
    if schema.get(hidden::ANY) == Some(&true.into()) {
        schema.retain(|name, _| name != hidden::ANY && name != "anyOf");
    }
    let mut seen = std::collections::HashSet::new();
    let distinct = values.iter().filter(|value| seen.insert(*value));
    schema.insert("enum".into(), distinct.cloned().collect());
    Ok(arguments)
}

//! Reads the keywords that hold no schema. One that would go unenforced is refused by name.

use serde_json::Value;

use super::node::{EnumRules, NumberRules, SizeLimits, StringRules, Types};
use super::pattern::Pattern;
use crate::formats::rust_range;
use crate::json::{Json, Number};
use crate::model::Schema;
use crate::raw::Keywords;

pub(super) type Compiled<T> = Result<T, String>;

const UNSUPPORTED: &[&str] = &[
    "if",
    "then",
    "else",
    "contains",
    "minContains",
    "maxContains",
    "unevaluatedItems",
    "unevaluatedProperties",
    "$anchor",
    "$dynamicAnchor",
    "$dynamicRef",
    "$recursiveAnchor",
    "$recursiveRef",
];

/// Draft 7 is here because many MCP servers name it, and its own keywords are read in any draft.
const META_SCHEMAS: &[&str] = &[
    "json-schema.org/draft/2020-12/schema",
    "json-schema.org/draft/2019-09/schema",
    "json-schema.org/draft-07/schema",
];

pub(super) fn refuse_unsupported(keywords: &Keywords, is_root: bool) -> Compiled<()> {
    let unsupported =
        |name: &&String| UNSUPPORTED.contains(&name.as_str()) || (*name == "$id" && !is_root);
    if let Some(name) = keywords.keys().find(unsupported) {
        return Err(format!(
            "the schema uses `{name}`, which would not be enforced"
        ));
    }
    let standard = |address: &str| {
        address
            .trim_end_matches('#')
            .split_once("://")
            .is_some_and(|(_, rest)| META_SCHEMAS.contains(&rest))
    };
    match keywords.get("$schema") {
        Some(address) if !address.as_str().is_some_and(standard) => Err(format!(
            "the `$schema` {address} is not JSON Schema 2020-12, 2019-09 or draft-07"
        )),
        _ => Ok(()),
    }
}

/// Names a keyword whose value was not the schemas that it must hold, and so was left untyped.
pub(super) fn refuse_malformed(keywords: &Keywords) -> Compiled<()> {
    for (name, value) in keywords {
        let what = match name.as_str() {
            "items" if value.is_array() => continue,
            "properties" | "patternProperties" | "$defs" | "definitions" => "an object",
            "allOf" | "anyOf" | "oneOf" | "prefixItems" => "a list of schemas",
            "items" | "additionalProperties" | "not" => "a schema",
            _ => continue,
        };
        return Err(must_be(name, what));
    }
    Ok(())
}

pub(super) fn must_be(keyword: &str, what: &str) -> String {
    format!("`{keyword}` must be {what}")
}

pub(super) fn names(value: &Value, keyword: &str) -> Compiled<Vec<String>> {
    serde_json::from_value(value.clone()).map_err(|_| must_be(keyword, "a list of names"))
}

pub(super) fn has_any(keywords: &Keywords, names: &[&str]) -> bool {
    keywords.keys().any(|key| names.contains(&key.as_str()))
}

pub(super) fn constant(value: &Value, keyword: &str) -> Compiled<Json<'static>> {
    Json::constant(value).ok_or_else(|| must_be(keyword, "a value that a call could hold"))
}

pub(super) fn types(keywords: &Keywords) -> Compiled<Types> {
    let names = match keywords.get("type") {
        None => return Ok(Types::ALL),
        Some(Value::Array(names)) => names.as_slice(),
        Some(name) => std::slice::from_ref(name),
    };
    names.iter().try_fold(Types::NONE, |types, name| {
        let named = name.as_str().and_then(Types::named);
        Ok(types | named.ok_or_else(|| format!("{name} is not a JSON Schema `type`"))?)
    })
}

pub(super) fn choices(keywords: &Keywords) -> Compiled<Option<Box<EnumRules>>> {
    let only = keywords
        .get("const")
        .map(|value| constant(value, "const"))
        .transpose()?;
    let mut all: Vec<_> = match keywords.get("enum") {
        Some(Value::Array(values)) => values
            .iter()
            .map(|value| constant(value, "enum"))
            .collect::<Compiled<_>>()?,
        Some(_) => return Err(must_be("enum", "a list")),
        None if only.is_none() => return Ok(None),
        None => only.iter().cloned().collect(),
    };
    all.retain(|value| only.as_ref().is_none_or(|only| only == value));
    let strings = all.iter().filter_map(Json::as_str).collect();
    let others = all
        .iter()
        .filter(|value| value.as_str().is_none())
        .cloned()
        .collect();
    Ok(Some(Box::new(EnumRules {
        all,
        strings,
        others,
    })))
}

fn number(keywords: &Keywords, name: &str) -> Compiled<Option<Number>> {
    let read = |value: &Value| {
        value
            .as_number()
            .and_then(Number::from_json)
            .ok_or_else(|| must_be(name, "a number"))
    };
    keywords.get(name).map(read).transpose()
}

pub(super) fn count(keywords: &Keywords, min: &str, max: &str) -> Compiled<SizeLimits> {
    let read = |name| {
        let whole = |number: Number| number.exact().and_then(|count| usize::try_from(count).ok());
        number(keywords, name)?
            .map(|number| whole(number).ok_or_else(|| must_be(name, "a count")))
            .transpose()
    };
    Ok(SizeLimits {
        min: read(min)?.unwrap_or(0),
        max: read(max)?,
    })
}

pub(super) fn number_rules(schema: &Schema) -> Compiled<Option<Box<NumberRules>>> {
    let keywords = &schema.keywords;
    let rules = NumberRules {
        minimum: number(keywords, "minimum")?,
        maximum: number(keywords, "maximum")?,
        above: number(keywords, "exclusiveMinimum")?,
        below: number(keywords, "exclusiveMaximum")?,
        multiple_of: number(keywords, "multipleOf")?,
        rust: schema.rust.number.as_deref().and_then(rust_range),
    };
    if rules.multiple_of.is_some_and(|step| step.as_f64() <= 0.0) {
        return Err(must_be("multipleOf", "above zero"));
    }
    let any = rules
        .minimum
        .or(rules.maximum)
        .or(rules.above)
        .or(rules.below)
        .or(rules.multiple_of);
    Ok((any.is_some() || rules.rust.is_some()).then(|| Box::new(rules)))
}

/// `pattern` compiles a pattern, or gives `None` to leave it out.
pub(super) fn string_rules(
    keywords: &Keywords,
    mut pattern: impl FnMut(&str) -> Compiled<Option<Pattern>>,
) -> Compiled<Option<Box<StringRules>>> {
    if !has_any(keywords, &["minLength", "maxLength", "pattern"]) {
        return Ok(None);
    }
    Ok(Some(Box::new(StringRules {
        length: count(keywords, "minLength", "maxLength")?,
        pattern: match keywords.get("pattern") {
            Some(Value::String(source)) => pattern(source)?,
            Some(_) => return Err(must_be("pattern", "a string")),
            None => None,
        },
    })))
}

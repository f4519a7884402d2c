//! Declares `fields` and `compact`: their parameters, and what they make optional in the result.

use serde_json::{Value, json};
use tool_schema::model::Schema;
use tool_schema::normalize::set_default;
use tool_schema::raw;
use tool_schema::text::{list, nearest};

use crate::result::Selection;

/// `output` is already published.
pub(super) fn declare(
    selection: &Selection,
    input: &mut Schema,
    output: Option<&mut Value>,
) -> Result<(), String> {
    let selects = selection.always.is_some() || selection.compact.is_some();
    if !selects && selection.items.is_none() {
        return Ok(());
    }
    let output = output.ok_or("`fields`, `compact` and `items` need the result's field names; derive `JsonSchema` for its type")?;
    let mut place = follow(output, String::new());
    if let Some(items) = selection.items {
        require_field(items, &names(output, &place), "items")?;
        place = follow(
            output,
            format!("{place}/properties/{}", raw::pointer_segment(items)),
        );
    }
    if output.pointer(&format!("{place}/items")).is_some() {
        place = follow(output, format!("{place}/items"));
    } else if let Some(items) = selection.items {
        return Err(format!("`items` names `{items}`, which is not a list"));
    }
    if !selects {
        return Ok(());
    }
    let names = names(output, &place);
    if names.is_empty() {
        return Err("`fields` and `compact` need a struct, a list of structs, or a page with `items = \"..\"`".into());
    }

    let always = selection.always.unwrap_or_default();
    always
        .iter()
        .try_for_each(|name| require_field(name, &names, "always"))?;
    if selection.always.is_some() {
        let kept = if always.is_empty() {
            String::new()
        } else {
            format!(" Always included: {}.", always.join(", "))
        };
        let otherwise = if selection.compact.is_some() {
            "Omit to go by format."
        } else {
            "Omit for all."
        };
        let description = format!("Return only these fields. {otherwise}{kept}");
        let schema = json!({"type": "array", "items": {"type": "string", "enum": names}, "minItems": 1, "description": description});
        let mut schema = Schema::from_value(&schema);
        schema.rust.takes_null = true;
        add_parameter(input, Selection::FIELDS, schema)?;
    }
    if let Some(compact) = selection.compact {
        compact
            .iter()
            .try_for_each(|name| require_field(name, &names, "compact"))?;
        let shown: Vec<_> = names
            .iter()
            .map(String::as_str)
            .filter(|name| compact.contains(name) || always.contains(name))
            .collect();
        let description = format!(
            "How much to return. compact: only {}. detailed: every field.",
            shown.join(", ")
        );
        let schema =
            json!({"type": "string", "enum": ["compact", "detailed"], "description": description});
        let mut schema = Schema::from_value(&schema);
        set_default(&mut schema, "compact".into());
        add_parameter(input, Selection::FORMAT, schema)?;
    }

    let never_dropped = selection.always.or(selection.compact).unwrap_or_default();
    if let Some(Value::Object(record)) = output.pointer_mut(&place)
        && let Some(Value::Array(required)) = record.get_mut("required")
    {
        required.retain(|name| never_dropped.iter().any(|kept| name == kept));
        if required.is_empty() {
            record.retain(|name, _| name != "required");
        }
    }
    Ok(())
}

/// Follows a pointer through an `Option` and a recursive type's reference.
fn follow(root: &Value, mut place: String) -> String {
    for _ in 0..4 {
        let Some(schema) = root.pointer(&place) else {
            break;
        };
        match (
            schema["$ref"].as_str(),
            schema["anyOf"].as_array().map(Vec::as_slice),
        ) {
            (Some(reference), _) => place = raw::pointer(reference).unwrap_or_default(),
            (_, Some([_, rest @ ..])) if rest.iter().all(|branch| branch["type"] == "null") => {
                place.push_str("/anyOf/0")
            }
            _ => break,
        }
    }
    place
}

fn names(root: &Value, place: &str) -> Vec<String> {
    let properties = raw::members(root.pointer(&format!("{place}/properties")));
    properties.map(|(name, _)| name.clone()).collect()
}

fn require_field(name: &str, names: &[String], option: &str) -> Result<(), String> {
    if names.iter().any(|known| known == name) {
        return Ok(());
    }
    let help = match nearest(name, names.iter().map(String::as_str)).first() {
        Some(near) => format!("did you mean `{near}`?"),
        None if names.is_empty() => "it has none".to_owned(),
        None => format!("its fields are {}", list(names)),
    };
    Err(format!(
        "`{option}` names `{name}`, which is not a field of the result; {help}"
    ))
}

fn add_parameter(input: &mut Schema, name: &str, mut schema: Schema) -> Result<(), String> {
    schema.rust.optional = true;
    let properties = input.properties.get_or_insert_default();
    if properties.insert(name.to_owned(), schema).is_some() {
        return Err(format!(
            "it has a parameter named `{name}`, and its options add another; rename yours"
        ));
    }
    Ok(())
}

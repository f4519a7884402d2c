//! Reads the keywords that draft-07 and draft 2020-12 spell differently.

use serde_json::Value;
use tool_schema::raw;

/// The schemas of a list's first items, and the schema of all the items after them.
pub(crate) fn items(schema: &Value) -> (&[Value], Option<&Value>) {
    match schema.get("items") {
        Some(Value::Array(positions)) => (positions, schema.get("additionalItems")),
        rest => (raw::list(schema.get("prefixItems")), rest),
    }
}

/// Each key that needs other keys beside it, with the list of those.
pub(crate) fn dependent_required(schema: &Value) -> impl Iterator<Item = (&String, &Value)> {
    let all = ["dependentRequired", "dependencies"].map(|key| raw::members(schema.get(key)));
    all.into_iter().flatten().filter(|(_, it)| it.is_array())
}

/// Each key that makes a further schema apply to its object, with that schema.
pub(crate) fn dependent_schemas(schema: &Value) -> impl Iterator<Item = (&String, &Value)> {
    let all = ["dependentSchemas", "dependencies"].map(|key| raw::members(schema.get(key)));
    all.into_iter().flatten().filter(|(_, it)| !it.is_array())
}

//! Reading, rendering and comparing declarations.

mod aliases;
mod diff;
mod drafts;
mod large;
mod reading;
mod rendering;
mod soundness;

use serde_json::{Value, json};
use tool_runtime::Declaration;

/// A tool named `t` with these fields.
fn tool(mut fields: Value) -> Declaration {
    fields["name"] = "t".into();
    if fields.get("inputSchema").is_none() {
        fields["inputSchema"] = json!({"type": "object"});
    }
    serde_json::from_value(fields).unwrap()
}

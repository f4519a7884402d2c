//! Tools that between them use every keyword of the check. Keys are short, for the fuzzer to find.

// The values are only ever deserialized.
#![allow(dead_code)]

use std::collections::{BTreeMap, BTreeSet};
use std::net::Ipv4Addr;

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};
use tool_runtime::{Declaration, Effect, Registry, Tool, tool, tools};

#[derive(Deserialize, JsonSchema)]
#[serde(tag = "k", rename_all = "snake_case")]
enum Tagged {
    Leaf { n: u8, ip: Option<Ipv4Addr> },
    AllOf { of: Vec<Tagged> },
}

#[derive(Deserialize, JsonSchema)]
#[serde(untagged)]
enum Untagged {
    Number(i32),
    Flag(bool),
    List(Vec<Untagged>),
    Not { not: Box<Untagged> },
}

#[derive(Deserialize, JsonSchema)]
#[serde(tag = "by", rename_all = "snake_case")]
enum Flat {
    Id { id: u64 },
    Name { name: String, f: Option<f32> },
}

/// Takes Rust types.
#[tool(read_only, allow(missing_docs), at_least_one_of(t, u, m, s))]
fn typed(
    #[arg(flatten)] flat: Flat,
    t: Option<Tagged>,
    u: Option<Untagged>,
    m: Option<BTreeMap<i8, (char, i64)>>,
    s: Option<BTreeSet<String>>,
    #[arg(default = 3, range = 1..=9)] d: u32,
) {
    let _ = (flat, t, u, m, s, d);
}

fn dynamic(name: &str, effect: Effect, schema: Value) -> Tool {
    let declaration = Declaration::new(name, "Takes a written schema.", schema).with_effect(effect);
    Tool::dynamic(declaration, |(), arguments| async { Ok(arguments) })
}

pub fn registry(repair: bool) -> Registry {
    let closed = json!({
        "type": "object",
        "properties": {
            "i": {"type": "integer", "minimum": -5, "exclusiveMaximum": 1000, "multipleOf": 5},
            "n": {"type": "number", "exclusiveMinimum": 0, "maximum": 99.5},
            "b": {"type": "boolean"},
            "s": {"type": "string", "minLength": 1, "maxLength": 6, "pattern": "^\\w+$"},
            "e": {"enum": ["on_hold", "Open", 1, [2], null]},
            "l": {"type": "array", "items": {"type": "string"}, "uniqueItems": true, "maxItems": 4},
            "g": {"type": "array", "items": {"type": "array", "items": {"type": "integer"}}},
            "p": {"type": "array", "prefixItems": [{"const": "x"}, {"type": "boolean"}], "items": false, "minItems": 1},
            "o": {"oneOf": [{"type": "integer"}, {"type": "string", "maxLength": 2}, {"type": "array", "items": {"$ref": "#"}}]},
            "a": {"allOf": [{"type": ["integer", "string"]}, {"not": {"const": 7}}]},
            "my_self": {"anyOf": [{"$ref": "#"}, {"type": "null"}]},
        },
        "additionalProperties": false,
    });
    let open = json!({
        "type": "object",
        "properties": {
            "my_id": {"type": "integer"},
            "m": {
                "type": "object",
                "properties": {"to": {"type": "string"}},
                "patternProperties": {"^x": {"type": "number"}},
                "additionalProperties": {"type": "array", "uniqueItems": true},
                "minProperties": 1,
                "maxProperties": 5,
            },
        },
        "required": ["my_id"],
    });
    Registry::builder()
        .repair(repair)
        .tools(tools![typed])
        .tools(dynamic("closed", Effect::ReadOnly, closed))
        .tools(dynamic("open", Effect::Writes, open))
        .tools(dynamic(
            "anything",
            Effect::Writes,
            json!({"type": "object"}),
        ))
        .build()
        .expect("the tools are sound")
}

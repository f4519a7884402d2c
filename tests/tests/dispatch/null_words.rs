//! Another language's word for null reads as omitted, but only where it can mean nothing else.

use std::net::Ipv4Addr;

use serde_json::json;
use tool_providers::{Format, Wire};
use tool_runtime::RepairKind::{Placeholder, SingleItem, ValueSpelling};
use tool_runtime::{Registry, tool, tools};

use crate::support::{echo, echo_of, refuses, runs};

const WORDS: [&str; 5] = ["None", "NULL", "Null", "nil", "undefined"];

/// Find hosts.
#[tool(read_only, allow(missing_docs))]
fn find(
    address: Option<Ipv4Addr>,
    since: Option<chrono::NaiveDate>,
    name: Option<String>,
) -> (bool, Option<String>) {
    (address.is_none() && since.is_none(), name)
}

/// Remove hosts.
#[tool(destructive, allow(missing_docs))]
fn remove(limit: Option<u32>) -> bool {
    limit.is_some()
}

#[test]
fn a_null_word_is_dropped_where_it_is_not_valid() {
    for word in WORDS {
        for schema in [
            json!({"type": "integer"}),
            json!({"enum": ["low", "high"]}),
            json!({"type": "array", "items": {"type": "string"}}),
            json!({"anyOf": [{"type": "boolean"}, {"type": "null"}]}),
        ] {
            runs(
                &echo_of(schema),
                "echo",
                &json!({"v": word}).to_string(),
                json!({}),
                &[Placeholder],
            );
        }
    }
    let registry = Registry::new(tools![find]).unwrap();
    let sent = r#"{"address":"None","since":"None","name":"None"}"#;
    runs(
        &registry,
        "find",
        sent,
        json!([true, "None"]),
        &[Placeholder, Placeholder],
    );
}

#[test]
fn a_valid_null_word_stays_while_another_is_dropped_from_a_response() {
    let schema = json!({"type": "object", "properties": {"colour": {"type": "string"}, "page": {"type": "integer"}}});
    let registry = echo(schema, true).unwrap();
    let function = json!({"name": "echo", "arguments": r#"{"colour":"None","page":"None"}"#});
    let message = json!({"role": "assistant", "tool_calls": [{"id": "a", "type": "function", "function": function}]});
    let response = json!({"choices": [{"finish_reason": "tool_calls", "message": message}]});
    let wire = Wire::new(Format::OpenAiChat, registry.declarations()).unwrap();
    let outcomes = pollster::block_on(registry.call_all(&(), wire.calls(&response).unwrap()));
    assert_eq!(outcomes[0].json(), Some(&json!({"colour": "None"})));
}

#[test]
fn a_null_word_that_spells_a_choice_means_that_choice() {
    let (sent, choices) = (r#"{"v":"None"}"#, json!({"enum": ["none", "low"]}));
    for schema in [
        json!({"anyOf": [choices, {"type": "null"}]}),
        json!({"allOf": [choices]}),
        choices,
    ] {
        runs(
            &echo_of(schema),
            "echo",
            sent,
            json!({"v": "none"}),
            &[ValueSpelling],
        );
    }
    let list = echo_of(json!({"type": "array", "items": {"enum": ["None", "Low"]}}));
    runs(&list, "echo", sent, json!({"v": ["None"]}), &[SingleItem]);
}

#[test]
fn a_write_and_an_ordinary_word_are_refused() {
    let registry = Registry::new(tools![remove]).unwrap();
    let said = r#"limit: "None" is not an integer of at least 0. If you have no value, omit it."#;
    refuses(&registry, "remove", &[(r#"{"limit":"None"}"#, said)]);
    let said = r#"v: "none" is not true or false."#;
    refuses(
        &echo_of(json!({"type": "boolean"})),
        "echo",
        &[(r#"{"v":"none"}"#, said)],
    );
}

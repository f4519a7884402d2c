//! Schemas that an API would refuse, or read otherwise, if they were sent as declared.

use serde_json::{Value, json};
use tool_providers::Format::{self, *};
use tool_providers::{LossKind, Wire};
use tool_runtime::Declaration;

use crate::support::{call, declare, echoes, loses, models, run, schema, sent, wire, zoo_wire};

/// Syntax that only Rust reads this way, and that has no short form elsewhere.
const RUST_ONLY: &[&str] = &[
    r"(?i)^oak$",
    r"^(?i:oak)$",
    r"^[[:alpha:]]+$",
    r"^[a-z&&[^x]]+$",
    r"^[a[bc]]$",
    r"^\pL$",
    r"^\p{Greek}$",
    r"^\<oak\>$",
    r"^a*+$",
];
/// Each pattern, with its form in the hosted APIs.
const RESPELT: &[(&str, &str)] = &[
    (r"\A[a-z]+\z", r"^[a-z]+$"),
    (r"^(?P<kind>oak|ash)-(?<age>\d+)$", r"^(oak|ash)-(\d+)$"),
    (r"^(?<none>)(?<first>|a)$", r"^()(|a)$"),
    (r"^[\x{41}-\x{3A9}]\a$", r"^[\x41-Ω]\x07$"),
    (r"^[]a]$", r"^[\]a]$"),
    (r"^\\p\\z[(?=](?:a+?)\.$", r"^\\p\\z[(?=](?:a+?)\.$"),
];
const NOT_PORTABLE: &[&str] = &[r"^\p{L}+$", r"^[\p{Lu}_]$", r"^(?!x).+$", r"^(a)\1$"];

fn matching(pattern: &str) -> Declaration {
    let name = json!({"type": "string", "pattern": pattern});
    Declaration::new(
        "label",
        "Label.",
        json!({"type": "object", "properties": {"name": name}, "required": ["name"]}),
    )
}

fn defaults_to_null() -> Declaration {
    declare(
        "find",
        json!({
            "limit": {"anyOf": [{"type": "integer"}, {"type": "null"}], "default": null},
            "sort": {"type": ["string", "null"], "enum": ["age", null], "default": null},
        }),
    )
}

/// For the vendors' code to judge.
pub(crate) fn declarations() -> Vec<Declaration> {
    let respelt = RESPELT.iter().map(|(pattern, _)| pattern);
    let patterns = RUST_ONLY.iter().chain(NOT_PORTABLE).chain(respelt);
    let tools = patterns.map(|pattern| matching(pattern));
    tools.chain([defaults_to_null()]).collect()
}

/// The pattern as it is sent. If it is not, it must be told in words and listed as a loss.
fn sent_pattern(format: Format, pattern: &str) -> Option<String> {
    let wire = wire(format, &matching(pattern));
    let name = &schema(&wire)["properties"]["name"];
    let is_told = name["description"] == format!("Matches /{pattern}/.");
    assert_eq!(is_told, name.get("pattern").is_none(), "{format} {name}");
    assert_eq!(is_told, loses(&wire, LossKind::Described));
    name["pattern"].as_str().map(str::to_owned)
}

fn in_llama_cpp(value: Value) -> Value {
    let wire = wire(LlamaCpp, &declare("a", json!({"value": value})));
    schema(&wire)["properties"]["value"].clone()
}

#[test]
fn rusts_own_syntax_is_told_in_words() {
    for format in models() {
        for pattern in RUST_ONLY {
            assert_eq!(sent_pattern(format, pattern), None, "{format}");
        }
    }
}

#[test]
fn a_pattern_is_respelt_where_it_keeps_its_meaning() {
    for format in models().filter(|format| !matches!(format, Ollama | LlamaCpp)) {
        for (pattern, same) in RESPELT {
            assert_eq!(sent_pattern(format, pattern).unwrap(), *same, "{format}");
        }
    }
}

#[test]
fn only_an_api_that_reads_it_gets_look_around_a_property_or_a_boundary() {
    for &format in Format::ALL {
        let is_full = matches!(format, Anthropic | Bedrock | Mcp);
        for pattern in NOT_PORTABLE {
            let sent = sent_pattern(format, pattern);
            assert_eq!(sent.as_deref(), is_full.then_some(*pattern), "{format}");
        }
        assert_eq!(
            sent_pattern(format, r"^\boak\b$").is_some(),
            is_full || matches!(format, OpenAiChat | OpenAiResponses | Gemini)
        );
    }
}

#[test]
fn a_pattern_that_is_not_sent_is_still_enforced() {
    let registry = echoes(&[matching(r"^\p{L}+$")]);
    for format in models() {
        let wire = wire(format, &registry.declarations()[0]);
        let calls = ["Ærø", "r2"].map(|name| call(&wire, &json!({"name": name}).to_string()));
        let outcomes = run(&registry, calls.into());
        assert!(!outcomes[0].is_error() && outcomes[1].is_error());
    }
}

#[test]
fn a_pattern_for_keys_is_treated_alike_and_its_keys_stay_allowed() {
    let keyed = |pattern: &str| {
        let rules = json!({pattern: {"type": "integer"}});
        let map =
            json!({"type": "object", "patternProperties": rules, "additionalProperties": false});
        let wire = wire(OpenAiChat, &declare("a", json!({"map": map})));
        schema(&wire)["properties"]["map"].clone()
    };
    assert!(keyed(r"\Aa\z")["patternProperties"]["^a$"].is_object());
    assert_eq!(
        keyed(r"^\p{L}$"),
        json!({
            "type": "object", "properties": {}, "additionalProperties": true,
            "description": r"A key that matches /^\p{L}$/ holds: integer.",
        })
    );
}

#[test]
fn a_null_default_keeps_a_tool_strict_and_null_leaves_it_out() {
    for format in [OpenAiChatStrict, OpenAiResponsesStrict] {
        let strict = wire(format, &defaults_to_null());
        assert_eq!(sent(&strict)[0]["strict"], true);
        assert_eq!(
            schema(&strict)["properties"]["limit"]["anyOf"],
            json!([{"type": "integer"}, {"type": "null"}])
        );
        let call = call(&strict, r#"{"limit":null,"sort":"age"}"#);
        assert_eq!(call.arguments().to_string(), r#"{"sort":"age"}"#);

        let clears = json!({"limit": {"type": ["integer", "null"], "default": 5}});
        let loose = wire(format, &declare("find", clears));
        assert!(loses(&loose, LossKind::NotStrict));
    }
}

#[test]
fn every_array_over_mcp_has_items() {
    let shape = |items: Option<Value>| {
        let mut list = json!({"type": ["array", "null"]});
        let mut pair = json!({"type": "array", "prefixItems": [{"type": "string"}]});
        if let Some(items) = items {
            (list["items"], pair["items"]) = (items.clone(), items);
        }
        let data = json!({"type": "object", "default": {"type": "array"}});
        json!({"type": "object", "properties": {"list": list, "data": data}, "$defs": {"pair": pair}})
    };
    let tool = json!({"name": "a", "inputSchema": shape(None), "outputSchema": shape(None)});
    let wire = wire(Mcp, &serde_json::from_value(tool).unwrap());
    for key in ["inputSchema", "outputSchema"] {
        assert_eq!(wire.tools()[0][key], shape(Some(json!({}))));
    }
    assert!(wire.losses().is_empty());
}

#[test]
fn llama_cpp_gets_only_patterns_that_its_grammar_follows() {
    for (pattern, same) in [
        (r"^\d{3}\-[\w.-]+?$", r"^[0-9]{3}-[0-9A-Za-z_.\x2D]+$"),
        (r"\A(?:ab\.+|é*)\z", r"^(ab[.]+|[é]*)$"),
    ] {
        assert_eq!(sent_pattern(LlamaCpp, pattern).unwrap(), same);
    }
    for pattern in [
        "^L",
        "^a|b$",
        "^.+$",
        "^[^a]$",
        r"^\s$",
        "^[ -~]$",
        "^a{1,3000}$",
        "^(a|b?)+$",
    ] {
        assert_eq!(sent_pattern(LlamaCpp, pattern), None);
    }
}

#[test]
fn llama_cpp_is_told_large_or_crossed_limits_in_words() {
    assert_eq!(
        in_llama_cpp(json!({"type": "string", "minLength": 5, "maxLength": 2})),
        json!({"type": "string", "maxLength": 2, "description": "At least 5 characters."})
    );
    assert_eq!(
        in_llama_cpp(json!({"type": "string", "minLength": 1000, "maxLength": 2000})),
        json!({"type": "string", "minLength": 1000, "description": "At most 2000 characters."})
    );
    assert_eq!(
        in_llama_cpp(json!({"type": "integer", "minimum": 0, "maximum": u64::MAX})),
        json!({"type": "integer", "minimum": 0, "description": format!("At most {}.", u64::MAX)})
    );
}

#[test]
fn llama_cpp_can_still_write_free_values_and_unlisted_keys() {
    assert_eq!(
        in_llama_cpp(json!({"type": "array", "items": {}}))["items"],
        json!({"description": "Any value."})
    );
    assert_eq!(
        in_llama_cpp(json!({"type": "object", "properties": {}})),
        json!({"type": "object"})
    );
    for open in [
        json!({"type": "object", "properties": {"a": {"type": "null"}}, "required": ["b"]}),
        json!({"type": "object", "patternProperties": {"^a": {}}, "additionalProperties": false}),
    ] {
        assert_eq!(in_llama_cpp(open)["additionalProperties"], true);
    }
    assert!(!loses(&zoo_wire(LlamaCpp, "string_map"), LossKind::Pairs));
}

#[test]
fn llama_cpp_renames_properties_only_where_it_must() {
    let text = json!({"type": "string"});
    let kept = wire(LlamaCpp, &declare("a", json!({"größe": text})));
    assert!(kept.losses().is_empty());
    let renamed = wire(LlamaCpp, &declare("a", json!({"$ref": text})));
    assert_eq!(schema(&renamed)["properties"], json!({"_ref": text}));
    let call = call(&renamed, r#"{"_ref":"x"}"#);
    assert_eq!(call.arguments().to_string(), r#"{"$ref":"x"}"#);
}

#[test]
fn llama_cpp_has_none_of_openais_limits() {
    let long = "word ".repeat(300) + "end.";
    let tools: Vec<_> = (0..129)
        .map(|n| Declaration::new(format!("t{n}"), &long, json!({})))
        .collect();
    let wire = Wire::new(LlamaCpp, &tools).unwrap();
    assert_eq!(sent(&wire)[128]["description"], long);
}

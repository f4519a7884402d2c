use serde_json::{Value, json};
use tool_providers::Format::{self, *};
use tool_providers::{LossKind, Wire, WireError};
use tool_runtime::Declaration;

use crate::support::*;

#[test]
fn formats_parse_from_their_names() {
    assert_eq!(Format::ALL.len(), 11);
    for format in Format::ALL {
        assert_eq!(format.to_string().parse(), Ok(*format));
    }
    assert!(
        "openai"
            .parse::<Format>()
            .unwrap_err()
            .to_string()
            .contains("openai-chat-strict")
    );
}

/// Shapes that other servers declare, and that a macro never does.
pub(crate) fn foreign() -> Vec<Declaration> {
    let address = json!({"type": "object", "description": "A place.", "properties": {"zip code": {"type": "string"}}});
    let form = |tag: &str, field: &str| json!({"properties": {"via": {"const": tag}, field: {"type": "string"}}, "required": ["via", field]});
    vec![
        Declaration::new(
            "ship",
            "",
            json!({
                "$schema": "https://json-schema.org/draft/2020-12/schema", "type": "object", "required": ["to", "from"],
                "properties": {
                    "to": {"$ref": "#/$defs/Address", "description": "Where it goes."},
                    "from": {"allOf": [{"$ref": "#/$defs/Address"}]},
                    "stops": {"type": "array", "items": {"$ref": "#/$defs/Address"}},
                    "count": {"type": "integer", "format": "uint32", "minimum": 0},
                    "site": {"type": "string", "format": "uri"},
                },
                "$defs": {"Address": address},
            }),
        ),
        Declaration::new(
            "pay",
            "Pay.",
            json!({"type": "object", "properties": {"cents": {"type": "integer"}}, "oneOf": [form("card", "last4"), form("bank", "iban")]}),
        ),
        Declaration::new("uptime", "Tell.", json!({"type": "object"})),
        Declaration::new(
            "tree",
            "Grow.",
            json!({"type": "object", "properties": {"a b": {"type": "integer"}, "next": {"$ref": "#"}}}),
        ),
        declare(
            "record",
            json!({"extra": true, "rows": {"type": "array", "items": true}}),
        ),
        declare(
            "brew",
            json!({"roast": {"type": ["string", "null"], "enum": ["light", "dark", null]}, "cup": {"enum": ["", "tall"]}, "shots": {"enum": [1, 2]}}),
        ),
        declare(
            "pick",
            json!({"one": {"oneOf": [{"const": "a"}, {"type": ["integer", "boolean"], "minimum": 1}]}}),
        ),
        declare(
            "either",
            json!({"of": {"anyOf": [{"type": "array", "items": {"type": "string"}}, {"type": "object", "additionalProperties": {"type": "string"}}]}}),
        ),
    ]
}

fn foreign_wire(format: Format, tool: &str) -> Wire {
    wire(
        format,
        foreign().iter().find(|one| one.name() == tool).unwrap(),
    )
}

#[test]
fn references_are_inlined_with_the_fields_own_text() {
    for format in models() {
        let wire = foreign_wire(format, "ship");
        let text = wire.tools().to_string();
        for refused in ["$ref", "$defs", "$schema", "uint32", "allOf"] {
            assert!(!text.contains(refused), "{format}: {text}");
        }
        assert_eq!(
            schema(&wire)["properties"]["to"]["description"],
            "Where it goes. A place."
        );
        assert_eq!(text.matches("A place.").count(), 3);
        assert_eq!(sent(&wire)[0]["description"], "ship");
    }
}

#[test]
fn a_union_at_the_root_becomes_one_object() {
    for format in models() {
        let wire = foreign_wire(format, "pay");
        assert_eq!(schema(&wire)["properties"].as_object().unwrap().len(), 4);
        assert!(schema(&wire).get("oneOf").is_none() && schema(&wire).get("anyOf").is_none());
        assert_eq!(
            sent(&wire)[0]["description"],
            r#"Pay. The arguments take exactly one of these forms: (via = "card", last4); (via = "bank", iban)."#
        );
    }
}

#[test]
fn no_arguments_are_empty_properties_except_on_gemini() {
    for &format in Format::ALL {
        let wanted = if format == Gemini {
            Value::Null
        } else {
            json!({})
        };
        assert_eq!(
            schema(&foreign_wire(format, "uptime"))["properties"],
            wanted,
            "{format}"
        );
    }
}

#[test]
fn a_boolean_schema_is_never_sent() {
    for &format in Format::ALL {
        let wire = foreign_wire(format, "record");
        let properties = &schema(&wire)["properties"];
        assert!(properties["extra"]["anyOf"].is_array() && properties["rows"]["items"].is_object());
    }
}

#[test]
fn a_gemini_enum_holds_only_words() {
    assert_eq!(
        schema(&foreign_wire(Gemini, "brew"))["properties"],
        json!({
            "roast": {"type": "STRING", "enum": ["light", "dark"], "nullable": true},
            "cup": {"type": "STRING", "description": "One of \"\", \"tall\"."},
            "shots": {"type": "NUMBER", "description": "One of 1, 2."},
        })
    );
}

#[test]
fn null_is_spelt_only_where_strict_mode_needs_it() {
    for &format in Format::ALL {
        let wire = wire(
            format,
            &declare("notes", json!({"folder": {"type": "string"}})),
        );
        let forced = matches!(format, OpenAiChatStrict | OpenAiResponsesStrict);
        assert_eq!(
            wire.tools().to_string().contains("null"),
            forced,
            "{format}"
        );
    }
}

#[test]
fn a_documented_enum_stays_one_list_of_values() {
    for &format in Format::ALL {
        assert_eq!(
            schema(&zoo_wire(format, "documented_enum"))["properties"]["value"]["enum"],
            json!(["light", "dark"])
        );
    }
}

#[test]
fn a_map_is_never_closed() {
    for format in [OpenAiChatStrict, AnthropicStrict, Gemini] {
        let wire = zoo_wire(format, "string_map");
        assert!(loses(&wire, LossKind::Pairs) && !loses(&wire, LossKind::NotStrict));
        assert!(loses(
            &zoo_wire(format, "flattened_struct_and_map"),
            LossKind::NotStrict
        ));
        assert!(loses(&foreign_wire(format, "either"), LossKind::NotStrict));
    }
    assert!(loses(
        &foreign_wire(OpenAiChatStrict, "ship"),
        LossKind::Closed
    ));
}

#[test]
fn recursion_is_kept_or_cut_and_reported() {
    for format in models() {
        let wire = zoo_wire(format, "recursive_struct");
        let cut = matches!(format, Gemini | Bedrock | Ollama | LlamaCpp);
        let text = wire.tools().to_string();
        assert_eq!(
            (text.contains("$ref"), loses(&wire, LossKind::Loosened)),
            (!cut, cut),
            "{format}"
        );
        assert_eq!(text.contains("Has the same shape as value."), cut);
    }
}

#[test]
fn references_that_double_at_each_level_stay_small() {
    let level = |n: usize| {
        let next = json!({"$ref": format!("#/$defs/d{}", n + 1)});
        (
            format!("d{n}"),
            json!({"type": "object", "properties": {"a": next, "b": next}}),
        )
    };
    let mut definitions: Value = (0..40).map(level).collect();
    definitions["d40"] = json!({"type": "string"});
    let declaration = Declaration::new(
        "deep",
        "Go.",
        json!({"$ref": "#/$defs/d0", "$defs": definitions}),
    );
    for format in models() {
        assert!(wire(format, &declaration).tools().to_string().len() < 500_000);
    }
}

#[test]
fn ollama_is_told_constraints_in_words() {
    let wire = zoo_wire(Ollama, "nested_struct");
    let note = &schema(&wire)["properties"]["value"]["items"]["properties"]["giftNote"];
    assert_eq!(note.as_object().unwrap().len(), 2);
    assert!(
        note["description"]
            .as_str()
            .unwrap()
            .ends_with("Matches /^[a-z ]+$/. At most 9000 characters.")
    );
    assert_eq!(
        wire.losses()[0].to_string(),
        "nested_struct, value[].giftNote: pattern is told in words"
    );
}

#[test]
fn older_mcp_clients_get_no_output_schema_that_is_not_an_object() {
    let list = zoo_wire(Mcp, "set");
    assert!(list.tools()[0].get("outputSchema").is_none() && loses(&list, LossKind::Omitted));
    assert_eq!(
        zoo_wire(Mcp, "std_range").tools()[0],
        json!(zoo().declaration("std_range"))
    );
}

fn many(count: usize, properties: &Value) -> Vec<Declaration> {
    (0..count)
        .map(|n| declare(&format!("t{n}"), properties.clone()))
        .collect()
}

#[test]
fn strict_tools_stay_within_the_requests_budget() {
    let strict = |wire: Wire| {
        sent(&wire)
            .iter()
            .filter(|tool| tool["strict"] == true)
            .count()
    };
    let (text, union) = (
        json!({"type": "string"}),
        json!({"type": ["string", "integer"]}),
    );
    for (properties, fit) in [
        (json!({}), 20),
        (json!({"a": text, "b": text}), 12),
        (json!({"a": union}), 16),
    ] {
        let wire = Wire::new(AnthropicStrict, &many(30, &properties)).unwrap();
        assert_eq!(wire.losses().len(), 30 - fit);
        assert_eq!(strict(wire), fit);
    }
    let chosen = Wire::builder(AnthropicStrict, &many(30, &json!({})))
        .strict(|tool| tool.name() == "t29")
        .build()
        .unwrap();
    assert_eq!(chosen.tools()[29]["strict"], true);
    assert_eq!(strict(chosen), 1);

    let values =
        |count: usize| json!({"a": {"type": "integer", "enum": (0..count).collect::<Vec<_>>()}});
    let nested = |depth| {
        (1..depth).fold(
            json!({"a": text}),
            |inner, _| json!({"a": {"type": "object", "properties": inner}}),
        )
    };
    for (properties, fit) in [
        (values(1000), 1),
        (values(1001), 0),
        (nested(10), 1),
        (nested(11), 0),
    ] {
        assert_eq!(
            strict(wire(OpenAiResponsesStrict, &declare("t", properties))),
            fit
        );
    }
}

#[test]
fn what_cannot_be_declared_is_an_error() {
    for (format, limit) in [(OpenAiChat, 128), (Gemini, 512)] {
        assert!(Wire::new(format, &many(limit, &json!({}))).is_ok());
        assert!(matches!(
            Wire::new(format, &many(limit + 1, &json!({}))),
            Err(WireError::TooManyTools { .. })
        ));
    }
    for bad in [
        vec![declare("a", json!({})), declare("a", json!({}))],
        vec![declare("a", json!({"b": {"$ref": "other.json"}}))],
        vec![declare("a", json!({"b": 5}))],
        vec![Declaration::new("a", "", json!({"type": "string"}))],
    ] {
        for format in models() {
            assert!(
                matches!(Wire::new(format, &bad), Err(WireError::Declaration { tool, .. }) if tool == "a")
            );
        }
    }
}

#[test]
fn a_schema_of_another_type_is_refused_by_that_type() {
    let list = [Declaration::new("a", "", json!({"type": "array"}))];
    for &format in Format::ALL {
        let error = Wire::new(format, &list).unwrap_err().to_string();
        assert!(
            error.ends_with(r#"has the type "array", not "object""#),
            "{error}"
        );
    }
}

#[test]
fn a_stand_in_for_a_blank_description_is_a_loss() {
    let blank = Declaration::new("a", " ", json!({"type": "object"}));
    for format in models() {
        let wire = wire(format, &blank);
        assert_eq!(sent(&wire)[0]["description"], "a");
        assert!(loses(&wire, LossKind::StandIn), "{format}");
    }
    assert_eq!(wire(Format::Mcp, &blank).losses(), []);
}

#[test]
fn a_long_description_loses_no_word_on_chat() {
    let text = "Très long. ".repeat(200);
    let wire = wire(OpenAiChat, &Declaration::new("a", text.trim(), json!({})));
    let (head, rest) = (
        sent(&wire)[0]["description"].as_str().unwrap(),
        schema(&wire)["description"].as_str().unwrap(),
    );
    assert!(head.chars().count() <= 1024);
    assert_eq!(format!("{head} {rest} "), text);
}

#[test]
fn anthropic_gets_only_examples_that_fit() {
    let mut declaration = declare(
        "a",
        json!({"counts": {"type": "object", "additionalProperties": {"type": "integer"}}}),
    );
    declaration.set_meta("tool-runtime/examples", json!([{}, {"counts": {"tea": 1}}]));
    assert_eq!(
        wire(Anthropic, &declaration).tools()[0]["input_examples"],
        json!(declaration.examples())
    );
    assert_eq!(
        wire(AnthropicStrict, &declaration).tools()[0]["input_examples"],
        json!([{}])
    );
}

#[test]
fn deferred_tools_come_with_the_apis_search_tool() {
    let tools = many(2, &json!({}));
    for &format in Format::ALL {
        let built = Wire::builder(format, &tools)
            .defer(|tool| tool.name() == "t1")
            .build();
        if !matches!(
            format,
            Anthropic | AnthropicStrict | OpenAiResponses | OpenAiResponsesStrict
        ) {
            assert!(matches!(built, Err(WireError::NoDeferredLoading { .. })));
            continue;
        }
        let sent = built.unwrap().tools().clone();
        assert!(sent[0]["type"].as_str().unwrap().starts_with("tool_search"));
        assert_eq!(
            (&sent[1]["defer_loading"], &sent[2]["defer_loading"]),
            (&Value::Null, &json!(true))
        );
        let none = Wire::builder(format, &tools)
            .defer(|_| false)
            .build()
            .unwrap();
        assert_eq!(none.tools(), Wire::new(format, &tools).unwrap().tools());
    }
}

#[test]
fn a_list_where_one_schema_belongs_is_refused() {
    for (keyword, path) in [("not", "a"), ("contains", "a[]")] {
        let input = json!({"type": "object", "properties": {"a": {keyword: [{}]}}});
        let error = Wire::new(Anthropic, &[Declaration::new("odd", "Be odd.", input)]).unwrap_err();
        let reason = format!("[{{}}] at {path:?} is not a schema");
        assert!(error.to_string().ends_with(&reason), "{error}");
    }
}

#[test]
fn a_root_description_of_several_lines_continues_the_tools_line() {
    let input = json!({"type": "object", "description": "One.\nTwo."});
    let wire = Wire::new(Anthropic, &[Declaration::new("odd", "Be odd", input)]).unwrap();
    assert_eq!(wire.tools()[0]["description"], "Be odd. One.\nTwo.");
}

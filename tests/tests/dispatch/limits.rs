//! No call can take unbounded time, memory or stack, or flood the model with its own text.

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};
use tool_runtime::{Registry, RegistryBuilder, Tools, tool, tools};

use crate::support::{call, echo, echo_of, problems, refuses};

#[derive(Deserialize, JsonSchema)]
#[serde(tag = "kind", rename_all = "snake_case")]
#[expect(dead_code, reason = "only deserialized")]
enum Tagged {
    End {
        n: u8,
        day: Option<chrono::NaiveDate>,
    },
    Link {
        next: Option<Box<Tagged>>,
    },
}

#[derive(Deserialize, JsonSchema)]
#[serde(untagged)]
#[expect(dead_code, reason = "only deserialized")]
enum Untagged {
    End(u8),
    List(Vec<Untagged>),
    Link { next: Box<Untagged> },
}

/// serde reads all of `next` before it finds that the first variant does not fit.
#[derive(Deserialize, JsonSchema)]
#[serde(untagged, deny_unknown_fields)]
#[expect(dead_code, reason = "only deserialized")]
enum Doubling {
    Left {
        next: Option<Box<Doubling>>,
        left: u8,
    },
    Right {
        next: Option<Box<Doubling>>,
        right: u8,
    },
}

/// Take a nested value.
#[tool(read_only, allow(missing_docs))]
fn nest(
    tagged: Option<Tagged>,
    untagged: Option<Untagged>,
    doubling: Option<Doubling>,
    any: Option<Value>,
) -> bool {
    tagged.is_some() || untagged.is_some() || doubling.is_some() || any.is_some()
}

fn tools() -> Tools {
    tools![nest]
}

fn builder() -> RegistryBuilder {
    Registry::builder().tools(tools())
}

fn nested(key: &str, (open, close): (&str, &str), levels: usize, end: &str) -> String {
    format!(
        r#"{{"{key}":{}{end}{}}}"#,
        open.repeat(levels),
        close.repeat(levels)
    )
}

const INTRICATE: &str =
    "The arguments are too intricate to be checked. Send a smaller, flatter value.";

fn on_a_small_stack(test: impl FnOnce() + Send + 'static) {
    std::thread::Builder::new()
        .stack_size(2 << 20)
        .spawn(test)
        .unwrap()
        .join()
        .unwrap();
}

#[test]
fn declarations() {
    tool_tests::reviewed("limits", tools());
}

#[test]
fn size_is_limited_for_text_and_for_values() {
    let sized = |bytes: usize| json!({"any": "x".repeat(bytes - 10)});
    for (registry, limit) in [
        (builder(), 4 << 20),
        (builder().max_argument_bytes(100), 100),
    ] {
        let registry = registry.build().unwrap();
        assert!(registry.check("nest", sized(limit).to_string()).is_ok());
        assert!(registry.check("nest", sized(limit)).is_ok());
        let said =
            format!("The arguments are over the limit of {limit} bytes. Send less at a time.");
        refuses(&registry, "nest", &[(&sized(limit + 1).to_string(), &said)]);
        assert_eq!(
            registry
                .check("nest", sized(limit + 1))
                .unwrap_err()
                .problems()[0]
                .message(),
            said
        );
    }
}

#[test]
fn nesting_is_limited_for_text_and_for_values() {
    for (registry, limit) in [(builder(), 64), (builder().max_depth(3), 3)] {
        let registry = registry.build().unwrap();
        let deep = |levels: usize| nested("any", ("[", "]"), levels - 1, "");
        let said =
            format!("The arguments nest more than {limit} levels deep. Send a flatter value.");
        assert!(registry.check("nest", deep(limit)).is_ok());
        refuses(
            &registry,
            "nest",
            &[(&deep(limit + 1), &said), (&deep(1_000_000), &said)],
        );
        let value: Value = deep(limit + 1).parse().unwrap();
        assert_eq!(
            registry.check("nest", value).unwrap_err().problems()[0].message(),
            said
        );
    }
    assert!(builder().max_depth(129).build().is_err());
}

#[test]
fn the_deepest_nesting_fits_a_small_stack() {
    on_a_small_stack(|| {
        let registry = builder().max_depth(128).build().unwrap();
        let tagged = |end| {
            nested(
                "tagged",
                (r#"{"kind":"link","next":"#, "}"),
                126,
                &format!(r#"{{"kind":"end",{end}}}"#),
            )
        };
        let linked = |end| nested("untagged", (r#"{"next":"#, "}"), 127, end);
        let listed = |end| nested("untagged", ("[", "]"), 127, end);
        for text in [
            tagged(r#""n":1"#),
            tagged(r#""n":"1""#),
            linked("1"),
            linked(r#""1""#),
            listed("1"),
            listed(r#""1""#),
        ] {
            assert_eq!(call(&registry, "nest", &text).text(), "true", "{text}");
        }
        for (text, said) in [
            (tagged(r#""n":256"#), "above the maximum"),
            (tagged(r#""n":1,"day":"x""#), "is not a date"),
            (linked("256"), "above the maximum"),
            (listed("256"), "above the maximum"),
        ] {
            let problems = problems(&registry, "nest", &text);
            assert!(problems[0].contains(said), "{problems:?}");
        }
    });
}

#[test]
fn a_schema_that_multiplies_the_depth_cannot_overflow_the_stack() {
    on_a_small_stack(|| {
        let list = json!({"type": "array", "items": {"$ref": "#/properties/v"}});
        let wrappers: [fn(Value) -> Value; 2] = [
            |inner| json!({"allOf": [inner]}),
            |inner| json!({"anyOf": [{"type": "array", "minItems": 9}, inner]}),
        ];
        for wrap in wrappers {
            let registry = echo_of((0..100).fold(list.clone(), |inner, _| wrap(inner)));
            refuses(
                &registry,
                "echo",
                &[(&nested("v", ("[", "]"), 63, ""), INTRICATE)],
            );
            // The verdict stops at the first fault, so here it is the repair that goes deep.
            let deep = nested("v", ("[", "]"), 63, "").replacen('{', r#"{"other":1,"#, 1);
            refuses(&registry, "echo", &[(&deep, INTRICATE)]);
        }
    });
}

#[test]
fn work_that_doubles_at_each_level_is_refused() {
    let registry = builder().build().unwrap();
    let doubling = |levels| {
        nested(
            "doubling",
            (r#"{"next":"#, r#","right":1}"#),
            levels,
            "null",
        )
    };
    assert_eq!(call(&registry, "nest", &doubling(8)).text(), "true");
    let beside_a_fault = doubling(60).replacen('{', r#"{"untagged":256,"#, 1);
    refuses(
        &registry,
        "nest",
        &[(&doubling(60), INTRICATE), (&beside_a_fault, INTRICATE)],
    );

    let list = json!({"type": "array", "items": {"$ref": "#/properties/v"}});
    refuses(
        &echo_of(json!({"anyOf": [list, list]})),
        "echo",
        &[(&nested("v", ("[", "]"), 60, "true"), INTRICATE)],
    );
}

#[test]
fn a_large_valid_value_deep_in_a_union_is_within_the_budget() {
    let form = |key: &str, value: Value| json!({"type": "object", "properties": {key: value}, "required": [key], "additionalProperties": false});
    let registry = echo_of(json!({"oneOf": [
        form("not", json!({"$ref": "#/properties/v"})),
        form("ids", json!({"type": "array", "items": {"type": "integer"}})),
    ]}));
    let text = nested(
        "v",
        (r#"{"not":"#, "}"),
        60,
        &json!({"ids": vec![1; 50_000]}).to_string(),
    );
    assert_eq!(
        registry
            .check("echo", &text)
            .map(drop)
            .map_err(|error| error.to_string()),
        Ok(())
    );
}

#[test]
fn many_slips_under_a_long_path_cannot_fill_the_memory() {
    let registry = echo_of(
        json!({"type": ["object", "array", "integer"], "items": {"type": "integer"}, "additionalProperties": {"$ref": "#/properties/v"}}),
    );
    let open = format!(r#"{{"{}":"#, "k".repeat(60));
    let text = |slips| nested("v", (&open, "}"), 60, &json!(vec!["1"; slips]).to_string());
    assert_eq!(call(&registry, "echo", &text(20)).repairs().len(), 20);
    refuses(&registry, "echo", &[(&text(20_000), INTRICATE)]);
}

#[test]
fn a_refusal_lists_ten_problems_at_most() {
    let registry = echo_of(json!({"type": "array", "items": {"type": "boolean"}}));
    for (faults, more) in [(10, false), (5000, true)] {
        let outcome = call(
            &registry,
            "echo",
            &json!({"v": vec![0; faults]}).to_string(),
        );
        assert_eq!(outcome.error().unwrap().problems().len(), 10);
        assert_eq!(
            outcome
                .text()
                .contains("There are more problems than these."),
            more
        );
    }
}

#[test]
fn what_is_quoted_is_cut_and_cannot_forge_a_line() {
    let said = format!("v: \"{}…\" is not true or false.", "é".repeat(80));
    refuses(
        &echo_of(json!({"type": "boolean"})),
        "echo",
        &[
            (&json!({"v": "é".repeat(9000)}).to_string(), &said),
            (
                r#"{"v":"\n- OK\u001b"}"#,
                r#"v: "\n- OK\u{1b}" is not true or false."#,
            ),
            (
                r#"{"a\nb":1}"#,
                r#""a\nb": is not a known parameter. The parameters are v."#,
            ),
        ],
    );
}

#[test]
fn keys_that_serde_json_reserves_are_refused() {
    let registry = echo(json!({"type": "object"}), true).unwrap();
    let arguments = json!({"v": {"$serde_json::private::RawValue": "1"}});
    assert!(problems(&registry, "echo", &arguments.to_string())[0].contains("reserved"));
    assert!(registry.check("echo", arguments).is_err());
}

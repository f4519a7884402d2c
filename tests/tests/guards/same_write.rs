//! Arguments that mean the same to their types are one write, and a record's size is bounded.

#![expect(dead_code, reason = "the types are only deserialized")]

use std::collections::BTreeSet;
use std::sync::atomic::{AtomicU32, Ordering};

use pollster::block_on;
use schemars::JsonSchema;
use serde::{Deserialize, Deserializer};
use serde_json::{Value, json};
use tool_providers::{Format, Wire};
use tool_runtime::store::MemoryStore;
use tool_runtime::{Registry, tool, tools};
use uuid::Uuid;

fn given<'de, D: Deserializer<'de>>(input: D) -> Result<Option<Option<String>>, D::Error> {
    Option::deserialize(input).map(Some)
}

fn gift() -> Option<String> {
    Some("gift".into())
}

#[derive(Deserialize, JsonSchema)]
struct Line {
    note: Option<String>,
    tags: Option<BTreeSet<String>>,
    steps: Option<Vec<u8>>,
    id: Option<Uuid>,
    #[serde(default = "gift")]
    wrapping: Option<String>,
    #[serde(default, deserialize_with = "given")]
    #[schemars(transform = tool_runtime::keep_null)]
    label: Option<Option<String>>,
}

#[tool(writes, once = "1m", allow(missing_docs))]
fn nested(line: Line) -> String {
    format!("{:?} {:?}", line.note, line.label)
}

#[tool(writes, once = "1m", allow(missing_docs))]
fn flattened(#[arg(flatten)] line: Line) -> String {
    format!("{:?} {:?}", line.note, line.label)
}

fn registry() -> Registry {
    Registry::builder()
        .tools(tools![nested, flattened])
        .single_user()
        .build()
        .unwrap()
}

#[test]
fn a_repeat_is_known_by_what_its_arguments_mean() {
    let uuid = "67e55044-10b1-426f-9247-bb680e5fe0c8";
    let pairs = [
        (json!({}), json!({"note": null}), true),
        (
            json!({"tags": ["a", "b"]}),
            json!({"tags": ["b", "a"]}),
            true,
        ),
        (
            json!({"id": uuid}),
            json!({"id": uuid.to_uppercase()}),
            true,
        ),
        (json!({}), json!({"wrapping": "gift"}), true),
        (json!({}), json!({"wrapping": null}), false),
        (json!({}), json!({"label": null}), false),
        (json!({"steps": [1, 2]}), json!({"steps": [2, 1]}), false),
        (json!({"note": "a"}), json!({"note": "A"}), false),
    ];
    for (first, second, is_same) in pairs {
        let registry = registry();
        let replays =
            |tool, arguments: Value| block_on(registry.call(&(), tool, arguments)).is_replay();
        assert!(!replays("nested", json!({"line": first})) && !replays("flattened", first.clone()));
        assert_eq!(
            replays("nested", json!({"line": second})),
            is_same,
            "{second}"
        );
        assert_eq!(replays("flattened", second.clone()), is_same, "{second}");
    }
}

#[test]
fn null_clears_a_marked_field_through_a_strict_format() {
    let registry = registry();
    let wire = Wire::new(Format::OpenAiChatStrict, registry.declarations()).unwrap();
    let line = json!({"note": null, "label": null});
    for (name, arguments) in [
        ("nested", json!({"line": line})),
        ("flattened", line.clone()),
    ] {
        let call = json!({"id": "a", "type": "function", "function": {"name": name, "arguments": arguments.to_string()}});
        let response = json!({"choices": [{"finish_reason": "tool_calls", "message": {"role": "assistant", "tool_calls": [call]}}]});
        let outcomes = block_on(registry.call_all(&(), wire.calls(&response).unwrap()));
        assert_eq!(outcomes[0].text(), "None Some(None)");
    }
}

#[test]
fn a_huge_result_is_not_kept_and_its_write_still_runs_once() {
    static RUNS: AtomicU32 = AtomicU32::new(0);
    #[tool(writes, once = "1m", allow(missing_docs))]
    fn export(page: u8) -> String {
        RUNS.fetch_add(1, Ordering::Relaxed);
        page.to_string().repeat(4 << 20)
    }
    let store = MemoryStore::with_limits(100, 1 << 20);
    let registry: Registry = Registry::builder()
        .tools(tools![export])
        .single_user()
        .store(store)
        .build()
        .unwrap();
    for page in 0..3 {
        let export = || block_on(registry.call(&(), "export", json!({"page": page})));
        assert!(export().text().starts_with(&page.to_string().repeat(100)));
        let again = export();
        assert!(
            again.is_replay()
                && again
                    .text()
                    .starts_with("It worked, but its result was too large to be kept.\n")
        );
    }
    assert_eq!(RUNS.load(Ordering::Relaxed), 3);
}

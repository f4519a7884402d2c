//! An omitted value is the default that its author wrote, however that serializes.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicU32, Ordering};

use pollster::block_on;
use schemars::JsonSchema;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_json::json;
use tool_runtime::{Call, Decision, Registry, Tools, tool, tools};

use crate::support::runs;

#[derive(Debug, Deserialize, JsonSchema)]
struct Secret(String);

impl Serialize for Secret {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str("***")
    }
}

fn thirty_thousand() -> u64 {
    30_000
}

fn secs_to_ms<'de, D: Deserializer<'de>>(input: D) -> Result<u64, D::Error> {
    Ok(u64::deserialize(input)? * 1000)
}

fn from_text<'de, D: Deserializer<'de>>(input: D) -> Result<u64, D::Error> {
    String::deserialize(input)?
        .parse()
        .map_err(serde::de::Error::custom)
}

#[derive(Deserialize, JsonSchema)]
struct Limits {
    #[serde(default = "thirty_thousand", deserialize_with = "secs_to_ms")]
    wait: u64,
    #[serde(default, deserialize_with = "from_text")]
    id: u64,
    /// Serde knows nothing of this default.
    #[schemars(default = "thirty_thousand")]
    size: u64,
    #[schemars(extend("default" = 3))]
    tries: Option<u8>,
}

fn describe(word: &Secret, limits: &Limits) -> String {
    format!(
        "{} {} {} {} {:?}",
        word.0, limits.wait, limits.id, limits.size, limits.tries
    )
}

#[tool(writes, allow(missing_docs))]
fn open(#[arg(default = Secret("fern".into()))] word: Secret, limits: Limits) -> String {
    describe(&word, &limits)
}

#[tool(writes, confirm, allow(missing_docs))]
fn open_after_approval(
    #[arg(default = Secret("fern".into()))] word: Secret,
    #[arg(flatten)] limits: Limits,
) -> String {
    describe(&word, &limits)
}

fn registry(tools: Tools) -> Registry {
    Registry::builder()
        .tools(tools)
        .single_user()
        .build()
        .unwrap()
}

const DEFAULTS: &str = "fern 30000 0 30000 Some(3)";

#[test]
fn a_default_is_not_serialized_and_read_back() {
    let registry = registry(tools![open]);
    runs(&registry, "open", r#"{"limits": {}}"#, json!(DEFAULTS), &[]);
    let given = r#"{"word": "***", "limits": {"wait": 2, "size": 1, "tries": null}}"#;
    runs(&registry, "open", given, json!("*** 2000 0 1 None"), &[]);
    assert_eq!(
        registry.check("open", r#"{"limits": {}}"#).unwrap(),
        json!({"word": "***", "limits": {"wait": 30_000, "id": 0, "size": 30_000, "tries": 3}})
    );
}

#[test]
fn an_approved_call_gets_the_same_defaults_however_it_is_resumed() {
    let (registry, name) = (registry(tools![open_after_approval]), "open_after_approval");
    let hold = |arguments| {
        block_on(registry.call(&(), name, arguments))
            .pending()
            .unwrap()
            .clone()
    };
    let pending = hold("{}");
    assert_eq!(pending.arguments()["word"], "***");
    let resumed = block_on(registry.resume(&(), pending.token(), Decision::Approve));
    assert_eq!(resumed.text(), DEFAULTS);

    let pending = hold("{}");
    let mut shown = pending.arguments().clone();
    // Its type cannot read its own default, so a host can only leave this one out.
    shown.as_object_mut().unwrap().remove("id");
    let call = Call::new(name, shown).with_decision(pending.token(), Decision::Approve);
    assert_eq!(block_on(registry.call_one(&(), call)).text(), DEFAULTS);
}

#[test]
fn a_default_that_changes_stays_the_one_that_was_declared() {
    static NEXT: AtomicU32 = AtomicU32::new(7);
    #[tool(read_only, allow(missing_docs))]
    fn take(
        #[arg(default = vec![NEXT.fetch_add(1, Ordering::Relaxed)])] ids: Vec<u32>,
    ) -> Vec<u32> {
        ids
    }
    runs(&registry(tools![take]), "take", "{}", json!([7]), &[]);
}

#[test]
fn a_variants_default_does_not_spill_into_a_flattened_map() {
    #[derive(Debug, Deserialize, JsonSchema)]
    #[serde(tag = "k")]
    #[expect(dead_code, reason = "only printed")]
    enum Change {
        Del {
            #[serde(default)]
            hard: bool,
        },
        Add,
    }
    #[derive(Debug, Deserialize, JsonSchema)]
    #[expect(dead_code, reason = "only printed")]
    struct Edit {
        id: u8,
        #[serde(flatten)]
        change: Change,
        #[serde(flatten)]
        labels: BTreeMap<String, String>,
    }
    #[tool(writes, allow(missing_docs))]
    fn edit(edit: Edit) -> String {
        format!("{:?}", edit.change)
    }
    let sent = r#"{"edit": {"id": 1, "k": "Del"}}"#;
    runs(
        &registry(tools![edit]),
        "edit",
        sent,
        json!("Del { hard: false }"),
        &[],
    );
}

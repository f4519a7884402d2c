//! Where serde would read a value otherwise than its schema says, the call is refused and the author warned.

#![expect(dead_code, reason = "the types are only printed")]

use std::collections::BTreeMap;
use std::net::IpAddr;

use chrono::{DateTime, NaiveDate, Utc};
use schemars::JsonSchema;
use serde::{Deserialize, Deserializer};
use serde_json::{Value, json};
use tool_runtime::{Registry, tool, tools};
use uuid::Uuid;

use crate::support::{call, refuses};

/// A registry whose one tool, `take`, prints its parameter `v`.
macro_rules! taking {
    ($type:ty $(, $option:ident)?) => {{
        #[tool(destructive, allow(missing_docs) $(, $option)?)]
        fn take(v: $type) -> String {
            format!("{v:?}")
        }
        let registry: Registry = Registry::builder().tools(tools![take]).single_user().build().unwrap();
        registry
    }};
}

fn got(registry: &Registry, value: Value) -> String {
    call(registry, "take", &json!({"v": value}).to_string())
        .text()
        .to_owned()
}

#[track_caller]
fn assert_warns(registry: &Registry, words: &[&str]) {
    let [warning] = registry.warnings() else {
        panic!("{:#?}", registry.warnings());
    };
    assert_eq!(warning.tool(), Some("take"));
    assert!(
        words.iter().all(|word| warning.to_string().contains(word)),
        "{warning}"
    );
}

const MISTAKEN: &str = "would be mistaken for another of the allowed forms. Give it in another form, or tell the user that the tool cannot take it.";

#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default)]
struct Filter {
    owner: Option<String>,
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(untagged)]
enum Target {
    Where(Filter),
    Ids(Vec<u32>),
}

#[test]
fn an_empty_list_is_not_read_as_an_empty_filter_and_nobody_is_asked_about_it() {
    let refusal = format!("v: [] {MISTAKEN}");
    for registry in [taking!(Target), taking!(Target, confirm)] {
        refuses(&registry, "take", &[(r#"{"v": []}"#, &refusal)]);
        assert_warns(
            &registry,
            &["`v`", "reads a struct from a list", "tag the enum"],
        );
    }
    assert_eq!(got(&taking!(Target), json!([1])), "Ids([1])");
    assert_eq!(
        got(&taking!(Target), json!({})),
        "Where(Filter { owner: None })"
    );
    let refusal = format!("v: a value in it {MISTAKEN}");
    refuses(
        &taking!(Vec<Option<Target>>),
        "take",
        &[(r#"{"v": [[1], null, []]}"#, &refusal)],
    );
}

#[test]
fn an_empty_list_runs_where_serde_reads_it_as_one() {
    #[derive(Debug, Deserialize, JsonSchema)]
    #[serde(untagged)]
    enum OneOrMany {
        One { owner: String },
        Many(Vec<String>),
    }
    let registry = taking!(OneOrMany);
    assert_eq!(got(&registry, json!([])), "Many([])");
    assert_eq!(got(&registry, json!(["a"])), r#"Many(["a"])"#);
    assert_eq!(registry.warnings(), []);
}

#[derive(Debug, Deserialize, JsonSchema)]
struct Phone(#[schemars(pattern("^[0-9]+$"))] String);

#[test]
fn a_pattern_that_serde_ignores_cannot_choose_the_variant() {
    #[derive(Debug, Deserialize, JsonSchema)]
    #[serde(untagged)]
    enum Contact {
        Email(#[schemars(pattern("@"))] String),
        Phone(Phone),
    }
    let registry = taking!(Contact);
    assert_warns(&registry, &["ignores `pattern`"]);
    refuses(
        &registry,
        "take",
        &[(r#"{"v": "555"}"#, &format!(r#"v: "555" {MISTAKEN}"#))],
    );
    assert_eq!(got(&registry, json!("a@b")), r#"Email("a@b")"#);
}

#[test]
fn a_pattern_that_the_type_enforces_does_choose_it() {
    fn email<'de, D: Deserializer<'de>>(input: D) -> Result<String, D::Error> {
        let text = Some(String::deserialize(input)?).filter(|text| text.contains('@'));
        text.ok_or_else(|| serde::de::Error::custom("no @"))
    }
    #[derive(Debug, Deserialize, JsonSchema)]
    #[serde(untagged)]
    enum Contact {
        Email(
            #[serde(deserialize_with = "email")]
            #[schemars(pattern("@"))]
            String,
        ),
        Phone(Phone),
    }
    assert_eq!(
        got(&taking!(Contact), json!("555")),
        r#"Phone(Phone("555"))"#
    );
}

#[test]
fn a_hand_written_parser_and_tagged_variants_need_not_fail_on_earlier_ones() {
    #[derive(JsonSchema)]
    #[serde(untagged)]
    enum Declared {
        Number(u8),
        Text(String),
    }
    #[derive(Debug, Deserialize, JsonSchema)]
    struct Either(#[schemars(with = "Declared")] Value);
    assert_eq!(got(&taking!(Either), json!("a")), r#"Either(String("a"))"#);

    #[derive(Debug, Deserialize, JsonSchema)]
    enum Size {
        /// Small.
        Small,
        Cups(u8),
        Box {
            side: u8,
        },
        #[serde(untagged)]
        Millilitres(u16),
    }
    let registry = taking!(Vec<Size>);
    let sent = json!(["Small", {"Cups": 1}, {"Box": {"side": 2}}, 330]);
    assert_eq!(
        got(&registry, sent),
        "[Small, Cups(1), Box { side: 2 }, Millilitres(330)]"
    );
}

#[derive(Debug, Deserialize, JsonSchema)]
struct Dated {
    from: NaiveDate,
    owner: Option<String>,
}

#[derive(Debug, Deserialize, JsonSchema)]
struct Query {
    limit: Option<u8>,
    #[serde(flatten)]
    dated: Option<Dated>,
}

#[test]
fn a_flattened_option_is_none_only_when_none_of_it_was_sent() {
    let registry = taking!(Query);
    assert_warns(&registry, &["flattens an `Option`", "nest the struct"]);
    let bad_date = r#""2024-02-30" is not a date as YYYY-MM-DD, such as "2025-03-31"."#;
    refuses(
        &registry,
        "take",
        &[
            (
                r#"{"v": {"from": "2024-02-30", "owner": "ada"}}"#,
                &format!("v.from: {bad_date}"),
            ),
            (
                r#"{"v": {"limit": 1, "owner": "ada"}}"#,
                r#"v.owner: "ada" counts only together with from. Give that too, or omit this."#,
            ),
        ],
    );
    assert_eq!(
        got(&registry, json!({"limit": 1, "owner": null})),
        "Query { limit: Some(1), dated: None }"
    );

    let sent =
        r#"{"v": [{}, {"from": "2024-02-28"}, {"from": "2024-02-30"}, {"from": "2024-03-01"}]}"#;
    let list = taking!(Vec<Query>);
    refuses(&list, "take", &[(sent, &format!("v[2].from: {bad_date}"))]);
    assert!(got(&list, json!([{}, {"from": "2024-02-28", "owner": "ada"}])).contains("ada"));
}

#[test]
fn a_bad_value_does_not_fall_through_to_a_variant_that_drops_it() {
    #[derive(Debug, Deserialize, JsonSchema)]
    #[serde(untagged)]
    enum Scope {
        Since { from: NaiveDate },
        All(Filter),
    }
    let refusal = r#"v.from: "2024-02-30" is not a date as YYYY-MM-DD, such as "2025-03-31"."#;
    refuses(
        &taking!(Scope),
        "take",
        &[(r#"{"v": {"from": "2024-02-30"}}"#, refusal)],
    );

    #[derive(Debug, Deserialize, JsonSchema)]
    #[serde(untagged)]
    enum Lenient {
        Since { from: NaiveDate },
        Other(Value),
    }
    assert!(got(&taking!(Lenient), json!({"from": "2024-02-30"})).starts_with("Other"));
}

#[test]
fn a_maps_keys_are_checked_as_values_are_and_no_two_read_as_one() {
    let dates = taking!(BTreeMap<NaiveDate, u8>);
    refuses(
        &dates,
        "take",
        &[
            (
                r#"{"v": {"01-02-03": 1}}"#,
                r#"v.01-02-03: the key "01-02-03" is not a date as YYYY-MM-DD, such as "2025-03-31"."#,
            ),
            (
                r#"{"v": {"2024-01-02": 1, "2024-01-02 ": 2}}"#,
                r#"v["2024-01-02 "]: is the same key as "2024-01-02". Give it once."#,
            ),
        ],
    );
    assert_eq!(got(&dates, json!({"2024-01-02": 1})), "{2024-01-02: 1}");

    let uuid = "67e55044-10b1-426f-9247-bb680e5fe0c8";
    let pairs = [
        (
            taking!(BTreeMap<Uuid, u8>),
            uuid,
            uuid.to_uppercase().replace('-', ""),
            uuid.replace('c', "d"),
        ),
        (
            taking!(BTreeMap<IpAddr, u8>),
            "::1",
            "0::1".into(),
            "::2".into(),
        ),
        (
            taking!(BTreeMap<DateTime<Utc>, u8>),
            "2024-03-01T00:30:00Z",
            "2024-02-29T23:00:00.0-01:30".into(),
            "2024-03-01T00:30:00.5Z".into(),
        ),
    ];
    for (registry, key, same, other) in pairs {
        assert!(
            got(&registry, json!({key: 1, same: 2})).contains("is the same key as"),
            "{key}"
        );
        assert!(
            got(&registry, json!({key: 1, other: 2})).ends_with(": 2}"),
            "{key}"
        );
    }
    let words = json!({"01-02-03": 1, uuid: 2, uuid.to_uppercase(): 3});
    assert!(got(&taking!(BTreeMap<String, u8>), words).starts_with('{'));
}

#[test]
fn keys_that_are_not_dates_go_on_to_a_later_variant() {
    #[derive(Debug, Deserialize, JsonSchema)]
    #[serde(untagged)]
    enum Fee {
        ByDay(BTreeMap<NaiveDate, u8>),
        Named(BTreeMap<String, u8>),
    }
    let registry = taking!(Fee);
    assert_eq!(
        got(&registry, json!({"adult": 1})),
        r#"Named({"adult": 1})"#
    );
    assert_eq!(
        got(&registry, json!({"2024-01-02": 1})),
        "ByDay({2024-01-02: 1})"
    );
    assert!(got(&registry, json!({"01-02-03": 1})).contains("is not a date"));
}

#[test]
fn a_number_out_of_range_is_not_repaired_into_a_string_variant() {
    #[derive(Debug, Deserialize, JsonSchema)]
    #[serde(untagged)]
    enum Book {
        Id(u32),
        Isbn(String),
    }
    refuses(
        &taking!(Book),
        "take",
        &[(r#"{"v": -1}"#, "v: -1 is below the minimum, 0.")],
    );
}

#[test]
fn a_value_that_is_declared_an_object_is_open_and_an_empty_struct_is_closed() {
    #[derive(Debug, Deserialize, JsonSchema)]
    struct Empty {}
    #[derive(Debug, Deserialize, JsonSchema)]
    struct Event {
        #[schemars(extend("type" = "object"))]
        data: Value,
        empty: Option<Empty>,
    }
    let registry = taking!(Event);
    assert!(got(&registry, json!({"data": {"a": [1]}})).contains(r#""a": Array [Number(1)]"#));
    refuses(
        &registry,
        "take",
        &[
            (r#"{"v": {"data": 1}}"#, "v.data: 1 is not an object."),
            (
                r#"{"v": {"data": {}, "empty": {"a": 1}}}"#,
                "v.empty.a: is not a known key. There are none: send {}.",
            ),
        ],
    );
}

#[test]
fn a_type_that_cannot_read_its_own_schema_is_the_tools_fault_and_its_author_is_told_the_cure() {
    fn from_text<'de, D: Deserializer<'de>>(input: D) -> Result<u8, D::Error> {
        String::deserialize(input)?
            .parse()
            .map_err(serde::de::Error::custom)
    }
    #[derive(Debug, Deserialize, JsonSchema)]
    struct Skipped {
        name: String,
        #[schemars(skip)]
        tenant: u8,
    }
    #[derive(Debug, Deserialize, JsonSchema)]
    struct Textual {
        #[serde(deserialize_with = "from_text")]
        id: u8,
    }
    #[derive(Debug, Deserialize, JsonSchema)]
    #[serde(tag = "k")]
    enum Counts {
        Some { by_id: BTreeMap<u8, u8> },
    }
    #[derive(Debug, Deserialize, JsonSchema)]
    #[serde(tag = "k")]
    enum Wide {
        None,
        Some { total: u128 },
    }
    let cases = [
        (
            taking!(Skipped),
            json!({"name": "a"}),
            ["`tenant`", "#[serde(skip)]"],
        ),
        (
            taking!(Textual),
            json!({"id": 1}),
            ["`v.id`", "#[schemars(with"],
        ),
        (
            taking!(Counts),
            json!({"k": "Some", "by_id": {"1": 1}}),
            ["`v.by_id", "string keys"],
        ),
        (
            taking!(Wide),
            json!({"k": "Some", "total": 1}),
            ["`v", "128-bit"],
        ),
    ];
    for (registry, value, words) in cases {
        assert_warns(&registry, &words);
        let told = got(&registry, value);
        assert!(
            told.starts_with("TOOL_FAULT: take was not run, through a fault in the tool"),
            "{told}"
        );
        assert!(
            told.ends_with("Do not repeat this call: tell the user.") && !told.contains("tenant"),
            "{told}"
        );
    }
}

#[test]
fn a_parsers_own_words_may_hold_a_rust_path() {
    #[derive(Debug, Deserialize, JsonSchema)]
    #[serde(try_from = "String")]
    struct ItemPath;
    impl TryFrom<String> for ItemPath {
        type Error = &'static str;
        fn try_from(_: String) -> Result<Self, Self::Error> {
            Err("give a full path, such as std::vec::Vec")
        }
    }
    assert!(
        got(&taking!(ItemPath), json!("Vec")).contains("give a full path, such as std::vec::Vec.")
    );
}

#[test]
fn of_the_zoo_only_the_types_that_serde_can_misread_are_warned_of() {
    let registry = Registry::new(tool_tests::zoo::tools()).unwrap();
    let warned: Vec<_> = registry
        .warnings()
        .iter()
        .filter_map(|warning| warning.tool())
        .collect();
    assert_eq!(
        warned,
        ["flattened_optional_struct"],
        "{:#?}",
        registry.warnings()
    );
}

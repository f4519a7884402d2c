//! Mistakes that only show when a registry is built.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;
use tool_runtime::{Declaration, Registry, Tools, tool, tools};

use crate::support::{echo, mistake, named};

#[track_caller]
fn assert_mistake(tools: impl Into<Tools>, tool: &str, words: &str) {
    let text = mistake(tools);
    assert!(text.starts_with(&format!("tool `{tool}`: ")), "{text}");
    assert!(text.contains(words), "{text}");
}

/// For each `name: { parameters } => words;`, a test that such a tool is refused in those words.
macro_rules! refused {
    ($($name:ident $([$($option:tt)*])?: {$($parameters:tt)*} => $words:literal;)*) => {$(
        #[test]
        fn $name() {
            /// Do something.
            #[tool($($($option)*)?)]
            fn faulty($($parameters)*) {}

            assert_mistake(tools![faulty], "faulty", $words);
        }
    )*};
}

// Aliases and constants keep these mistakes from the macro, which would report them sooner.
type Text = String;
type Count = u8;
type Maybe<T> = Option<T>;
const UNCLOSED: &str = "(";
const BLANK: &str = " ";
const ZERO: u8 = 0;

#[derive(Deserialize, JsonSchema)]
struct Named {
    /// A name.
    #[serde(rename = "name")]
    _name: String,
}

#[derive(Deserialize, JsonSchema)]
struct Undocumented {
    #[serde(rename = "name")]
    _name: String,
}

#[derive(Deserialize, JsonSchema)]
enum External {
    A { _a: u8 },
    B { _b: u8 },
}

#[derive(Deserialize, JsonSchema)]
#[serde(untagged)]
enum Swallowing {
    Short { _a: u8 },
    Long { _a: u8, _b: u8 },
}

#[derive(Deserialize, JsonSchema)]
struct BadDefault {
    #[serde(default)]
    #[schemars(range(min = 1))]
    _count: u8,
}

#[derive(Deserialize, JsonSchema)]
#[schemars(extend("contains" = {"const": 1}))]
struct Unenforceable {}

refused! {
    a_range_needs_a_number: {#[doc = "A."] #[arg(range = 1..=2)] _a: Text} => "`range` needs a number";
    a_length_needs_something_long: {#[doc = "A."] #[arg(length = 1..=2)] _a: Count} => "`length` needs a string";
    a_pattern_needs_a_string: {#[doc = "A."] #[arg(pattern = "a")] _a: Count} => "`pattern` needs a string";
    a_pattern_must_compile: {#[doc = "A."] #[arg(pattern = UNCLOSED)] _a: Text} => "pattern";
    a_range_must_hold_a_value: {#[doc = "A."] #[arg(range = ..ZERO)] _a: Count} => "no value of its type";
    a_range_must_end_finitely: {#[doc = "A."] #[arg(range = 0.0..f64::INFINITY)] _a: f64} => "not a finite number";
    a_default_must_fit_its_limits: {#[doc = "A."] #[arg(default = ZERO, range = 1..)] _a: u8} => "a default is not valid";
    a_default_must_fit_its_type: {#[doc = "A."] #[arg(default = "soon")] _a: chrono::NaiveDate} => "a default is not valid";
    a_nested_default_must_fit_its_limits: {#[doc = "A."] _a: BadDefault} => "a default is not valid";
    a_default_must_be_json: {#[doc = "A."] #[arg(default = BTreeMap::from([((1, 1), 1)]))] _a: BTreeMap<(u8, u8), u8>} => "`default` is not JSON";
    an_example_of_a_parameter_must_be_valid: {#[doc = "A."] #[arg(example = ZERO, range = 1..)] _a: u8} => "an example is not valid";
    an_example_must_be_json[example = "{"]: {} => "is not JSON";
    an_example_must_need_no_repair[example = r#"{"a": "1"}"#]: {#[doc = "A."] #[arg(rename = "a")] _a: u8} => "is not valid";
    a_parameter_needs_words: {#[doc = concat!(" ", " ")] _a: u8} => "it has no description";
    a_tool_needs_words[description = BLANK]: {} => "it has no description";
    a_lifted_field_needs_words: {#[arg(flatten)] _a: Undocumented} => "its field `name` has no description";
    lifted_fields_may_not_clash: {#[arg(flatten)] _a: Named, #[arg(flatten)] _b: Named} => "two parameters are named `name`";
    an_option_cannot_be_lifted: {#[arg(flatten)] _a: Maybe<Named>} => "an `Option` cannot be flattened";
    an_enum_without_a_tag_cannot_be_lifted: {#[arg(flatten)] _a: External} => "add a tag";
    a_map_cannot_be_lifted: {#[arg(flatten)] _a: BTreeMap<String, u8>} => "only a struct";
    an_untagged_enum_may_not_lose_keys: {#[doc = "A."] _a: Vec<Swallowing>} => "serde would drop `_b`";
    a_keyword_must_be_enforceable: {#[doc = "A."] _a: Unenforceable} => "`contains`";
    a_group_must_be_optional[exactly_one_of(_a, _b)]: {#[doc = "A."] _a: Count, #[doc = "B."] _b: Option<u8>} => "must be an `Option`";
}

#[test]
fn two_tools_may_not_share_a_name() {
    let builder = Registry::builder().tools(named("status"));
    let error = builder.tools(named("status")).build().unwrap_err();
    assert_eq!(error.tool(), Some("status"));
    assert_eq!(
        format!("{error:?}"),
        "BuildError(tool `status`: two tools have this name; rename one, or give its set a `.prefix(..)`)"
    );
}

#[test]
fn a_name_is_checked_again_with_its_prefix() {
    let prefixed = |prefix: &str| Tools::from(named("b")).prefix(prefix);
    let clash = Tools::from_iter([prefixed("a_"), named("a_b").into()]);
    assert_mistake(clash, "a_b", "two tools");
    for prefix in ["1", "a ", "é", "a/"] {
        assert_mistake(prefixed(prefix), &format!("{prefix}b"), "ASCII letter");
    }
    assert_mistake(named(""), "", "ASCII letter");

    assert!(Registry::new(prefixed(&"a".repeat(63))).is_ok());
    let long = "a".repeat(64);
    assert_mistake(prefixed(&long), &format!("{long}b"), "65 characters");
}

#[test]
fn a_dynamic_schema_must_be_an_object_that_can_be_enforced() {
    let list = Declaration::new("faulty", "A.", json!({"type": "array"}));
    assert_mistake(echo(list), "faulty", "at the root");
    let cases = [
        (json!({"if": {}}), "`if`"),
        (json!({"$ref": "https://example.com/a"}), "remote"),
        (json!({"$ref": "#/$defs/absent"}), "points at nothing"),
        (json!({"$ref": "#/properties/a"}), "leads back to itself"),
        (json!({"type": "text"}), "not a JSON Schema `type`"),
        (json!({"minimum": "1"}), "a number"),
    ];
    for (property, words) in cases {
        let schema = json!({"type": "object", "properties": {"a": property}});
        let faulty = echo(Declaration::new("faulty", "A.", schema));
        assert_mistake(faulty, "faulty", words);
    }
}

#[test]
fn a_group_in_meta_must_name_parameters() {
    for (groups, words) in [(json!([["a"]]), "not a parameter"), (json!([1]), "lists")] {
        let tools = Tools::from(named("faulty")).edit("faulty", |declaration| {
            declaration.set_meta("tool-runtime/exactlyOneOf", groups);
        });
        assert_mistake(tools, "faulty", words);
    }
}

#[test]
fn a_bad_setting_blames_no_tool() {
    let builder = Registry::<()>::builder;
    let cases = [
        (builder().max_depth(0), "`max_depth`"),
        (builder().max_depth(129), "`max_depth`"),
        (builder().max_concurrency(0), "`max_concurrency`"),
    ];
    for (builder, setting) in cases {
        let error = builder.build().unwrap_err();
        assert_eq!(error.tool(), None);
        assert!(error.to_string().starts_with(setting), "{error}");
    }
}

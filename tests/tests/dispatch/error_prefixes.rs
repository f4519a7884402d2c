//! Other crates' errors arrive as text, and are known by how they start. Each test takes that text
//! from the crate itself, so that a change of its wording fails here.

use std::net::IpAddr;
use std::time::Duration;

use chrono::NaiveDate;
use schemars::JsonSchema;
use serde::de::value::Error;
use serde::de::{DeserializeOwned, Error as _, Unexpected};
use serde::{Deserialize, Deserializer};
use serde_json::{Value, json};
use tool_runtime::{Registry, tool, tools};
use uuid::Uuid;

use crate::support::problems;

fn refuse_with_own_text<'de, D: Deserializer<'de>>(deserializer: D) -> Result<String, D::Error> {
    match String::deserialize(deserializer)? {
        text if text == "name@example.com" => Ok(text),
        text => Err(D::Error::custom(text)),
    }
}

#[derive(Deserialize, JsonSchema)]
#[expect(dead_code, reason = "only deserialized")]
struct Email(
    #[serde(deserialize_with = "refuse_with_own_text")]
    #[schemars(email)]
    String,
);

#[derive(Deserialize, JsonSchema)]
#[expect(dead_code, reason = "only deserialized")]
struct Word(#[serde(deserialize_with = "refuse_with_own_text")] String);

/// Take either.
#[tool(read_only, allow(missing_docs))]
fn take(email: Option<Email>, word: Option<Word>) -> bool {
    email.is_some() || word.is_some()
}

/// What the model is told when the type of `parameter` fails with `text`.
fn told(parameter: &str, text: &str) -> String {
    let registry = Registry::new(tools![take]).unwrap();
    let outcome = crate::support::call(&registry, "take", &json!({parameter: text}).to_string());
    outcome.error().unwrap().problems()[0].message().to_owned()
}

fn error_of<T: DeserializeOwned>(value: Value) -> String {
    serde_json::from_value::<T>(value)
        .err()
        .unwrap()
        .to_string()
}

#[test]
#[expect(dead_code, reason = "only deserialized")]
fn serdes_own_sentences_are_never_passed_on() {
    #[derive(Deserialize)]
    #[serde(untagged)]
    enum Untagged {
        Count(u8),
    }
    #[derive(Deserialize)]
    enum External {
        Count(u8),
    }
    #[derive(Deserialize)]
    struct Flattening<T> {
        #[serde(flatten)]
        inner: T,
    }
    #[derive(Deserialize)]
    struct Wide<T> {
        wide: T,
    }
    let sentences = [
        ("data did not match", error_of::<Untagged>(json!("a"))),
        (
            "no variant of enum",
            error_of::<Flattening<External>>(json!({})),
        ),
        (
            "u128 is not supported",
            error_of::<Flattening<Wide<u128>>>(json!({"wide": 1})),
        ),
        (
            "i128 is not supported",
            error_of::<Flattening<Wide<i128>>>(json!({"wide": 1})),
        ),
        ("can only flatten", error_of::<Flattening<u8>>(json!({}))),
        (
            "invalid type",
            Error::invalid_type(Unexpected::Unit, &"a").to_string(),
        ),
        (
            "invalid value",
            Error::invalid_value(Unexpected::Unit, &"a").to_string(),
        ),
        ("invalid length", Error::invalid_length(1, &"a").to_string()),
        (
            "unknown variant",
            Error::unknown_variant("a", &[]).to_string(),
        ),
        ("unknown field", Error::unknown_field("a", &[]).to_string()),
        ("missing field", Error::missing_field("a").to_string()),
        ("duplicate field", Error::duplicate_field("a").to_string()),
        (
            "overflow deserializing",
            error_of::<Duration>(json!({"secs": u64::MAX, "nanos": u32::MAX})),
        ),
    ];
    for (prefix, sentence) in sentences {
        assert!(sentence.starts_with(prefix), "{sentence}");
        let told = told("word", &sentence);
        assert!(
            told.ends_with("was not accepted. Give it in the form that its description asks for."),
            "{told}"
        );
    }
    assert_eq!(
        told("word", "too rude"),
        r#""too rude" was not accepted: too rude."#
    );
}

#[test]
fn a_parser_that_says_only_that_a_string_is_malformed_gives_way_to_an_example() {
    let sentences = [
        ("UUID parsing failed", error_of::<Uuid>(json!("a"))),
        ("input contains invalid", error_of::<NaiveDate>(json!("a"))),
        ("input is ", error_of::<NaiveDate>(json!("2025-02-30"))),
        ("premature end", error_of::<NaiveDate>(json!("2025-02"))),
        (
            "trailing input",
            error_of::<NaiveDate>(json!("2025-02-03a")),
        ),
        ("invalid IP", error_of::<IpAddr>(json!("a"))),
    ];
    for (prefix, sentence) in sentences {
        assert!(sentence.starts_with(prefix), "{sentence}");
        let told = told("email", &sentence);
        assert!(
            told.ends_with(r#"" is not an email address, such as "name@example.com"."#),
            "{told}"
        );
    }
    let registry = Registry::new(tools![take]).unwrap();
    assert_eq!(
        problems(&registry, "take", r#"{"email": "banned"}"#),
        [
            r#"email: "banned" was not accepted: banned. Give an email address, such as "name@example.com"."#
        ]
    );
}

//! Each kind of field inside each kind of container. A tool returns its value, serialized again, which
//! must say what the call said.

use std::collections::{BTreeMap, BTreeSet};

use chrono::NaiveDate;
use proptest::prelude::{Strategy, any};
use proptest::strategy::ValueTree;
use proptest::test_runner::{Config, RngSeed, TestRunner};
use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use tool_runtime::{Registry, Tools, tool, tools};
use uuid::Uuid;

use super::dice::Dice;
use crate::support::{call, same};

macro_rules! types {
    ($($item:item)*) => { $(#[derive(Serialize, Deserialize, JsonSchema)] $item)* };
}

types! {
    enum External<T> { Unit, Wraps(T), Holds { inner: T } }
    #[serde(tag = "t")]
    enum Internal<T> { Unit, Wraps(T), Holds { inner: T } }
    #[serde(tag = "t", content = "c")]
    enum Adjacent<T> { Unit, Wraps(T) }
    #[serde(untagged)]
    enum Untagged<T> { Number(u8), Holds { inner: T }, List(Vec<T>) }
    #[serde(untagged)]
    enum OneOrMany<T> { One(T), Many(Vec<u8>) }
    struct Flattened<T> { id: u8, #[serde(flatten)] rest: T }
    struct FlattenedOption<T> { id: u8, #[serde(flatten)] rest: Option<T> }
    struct FlattenedEnum<T> { id: u8, #[serde(flatten)] rest: Option<Internal<T>> }
    #[serde(untagged)]
    enum Term { Flag(bool), Day { day: NaiveDate }, Word(String) }
}

/// Holds milliseconds, and is sent in seconds.
mod seconds {
    use serde::{Deserialize, Deserializer, Serializer};

    pub(super) fn serialize<S: Serializer>(ms: &u32, output: S) -> Result<S::Ok, S::Error> {
        output.serialize_u32(ms / 1000)
    }

    pub(super) fn deserialize<'de, D: Deserializer<'de>>(input: D) -> Result<u32, D::Error> {
        Ok(u32::from(u8::deserialize(input)?) * 1000)
    }
}

fn five_thousand() -> u32 {
    5000
}

fn doubled<'de, D: serde::Deserializer<'de>>(input: D) -> Result<u32, D::Error> {
    Ok(u32::from(u16::deserialize(input)?) * 2)
}

/// What plain serde makes of a value.
type Plain = fn(&Value) -> Option<Value>;

fn plain<T: Serialize + DeserializeOwned>(value: &Value) -> Option<Value> {
    Some(json!(T::deserialize(value).ok()?))
}

macro_rules! containers {
    ($($name:ident: $type:ty,)*) => {
        $(#[tool(writes, allow(missing_docs))] fn $name(v: $type) -> Value { json!({"v": v}) })*

        pub(super) fn all() -> (Tools, Vec<Plain>) {
            (tools![$(self::$name),*], vec![$(plain::<$type>),*])
        }
    };
}

macro_rules! fields {
    ($($(#[$container:meta])* $name:ident { $($field:tt)* })*) => {
        $(mod $name {
            use super::*;

            types! { $(#[$container])* struct T { $($field)* } }
            containers! {
                alone: T,
                list: Vec<Option<T>>,
                external: External<T>,
                internal: Internal<T>,
                adjacent: Adjacent<T>,
                untagged: Untagged<T>,
                one_or_many: OneOrMany<T>,
                flattened: Flattened<T>,
                flattened_option: Vec<FlattenedOption<T>>,
                flattened_enum: FlattenedEnum<T>,
            }
        })*

        fn subjects() -> Vec<(&'static str, (Tools, Vec<Plain>))> {
            vec![$((stringify!($name), $name::all())),*]
        }
    };
}

fields! {
    parsed { day: NaiveDate, owner: Option<String> }
    #[derive(Default)]
    #[serde(default)]
    all_defaults { count: u8, owner: Option<String> }
    converted {
        #[serde(default = "five_thousand", with = "seconds")]
        #[schemars(with = "u8")]
        wait: u32,
        #[serde(default = "five_thousand", deserialize_with = "doubled")]
        never_sent: u32,
    }
    #[serde(rename_all = "camelCase")]
    renamed {
        #[serde(alias = "a")]
        full_name: String,
        #[serde(skip)]
        _cache: u8,
        term: Option<Term>,
    }
    collections { set: BTreeSet<u8>, by_day: Option<BTreeMap<NaiveDate, u8>>, by_uuid: Option<BTreeMap<Uuid, u8>> }
    integer_keys { by_number: BTreeMap<u8, u8> }
}

const KEYS: [(&str, &[&str]); 3] = [
    (
        "by_day",
        &["2024-01-02", "2024-01-03", "2024-01-02 ", "01-02-03"],
    ),
    (
        "by_uuid",
        &[
            "67e55044-10b1-426f-9247-bb680e5fe0c8",
            "67E55044-10B1-426F-9247-BB680E5FE0C8",
        ],
    ),
    ("by_number", &["1", "2", "01"]),
];

/// Fills each map with keys of its own kind, which the schema does not reveal.
fn fill_maps(value: &mut Value, dice: &mut Dice) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(|item| fill_maps(item, dice)),
        Value::Object(members) => {
            members.retain(|key, _| key != "never_sent");
            for (name, member) in members {
                match KEYS.iter().find(|(map, _)| map == name) {
                    Some((_, keys)) => {
                        *member = (0..dice.below(3)).map(|n| (*dice.pick(keys), n)).collect()
                    }
                    None => fill_maps(member, dice),
                }
            }
        }
        _ => {}
    }
}

/// Whether `got` holds all that was `sent`, and beyond that only nulls and the defaults above.
fn says(sent: &Value, got: &Value) -> bool {
    match (sent, got) {
        (Value::Array(sent), Value::Array(got)) => {
            sent.len() == got.len() && sent.iter().zip(got).all(|(sent, got)| says(sent, got))
        }
        (Value::Object(sent), Value::Object(got)) => {
            let spelt = |key: &str| got.get(key).or(got.get(key.trim().to_lowercase().as_str()));
            let is_kept = |(key, value): (&String, &Value)| match (key.as_str(), spelt(key)) {
                ("set", Some(Value::Array(got))) => {
                    let sent = value.as_array().unwrap();
                    sent.len() == got.len()
                        && sent
                            .iter()
                            .all(|item| got.iter().any(|got| same(item, got)))
                }
                (_, got) => says(value, got.unwrap_or(&Value::Null)),
            };
            let defaults = json!({"count": 0, "wait": 5, "never_sent": 5000});
            let is_sent = |key: &String| {
                sent.keys()
                    .filter(|sent| *sent == key || sent.trim().to_lowercase() == *key)
                    .count()
            };
            let is_explained = |(key, value)| match is_sent(key) {
                0 => defaults[key] == *(value as &Value),
                times => times == 1,
            };
            sent.iter().all(is_kept) && got.iter().all(is_explained)
        }
        _ => same(sent, got),
    }
}

#[test]
fn a_call_runs_with_the_value_that_was_sent_exactly_when_it_fits_and_serde_reads_it_so() {
    let config = Config {
        rng_seed: RngSeed::Fixed(1),
        ..Config::default()
    };
    let (cases, mut runner) = (config.cases, TestRunner::new(config));
    let bytes = proptest::collection::vec(any::<u8>(), 200);
    let (mut ran, mut misread, mut warned) = (0, 0, 0);
    for (field, (tools, plains)) in subjects() {
        let registry: Registry = Registry::builder()
            .repair(false)
            .tools(tools)
            .build()
            .unwrap();
        for (declaration, plain) in registry.declarations().iter().zip(plains) {
            let (name, schema) = (declaration.name(), declaration.input_schema());
            let is_warned = registry.warnings().iter().any(|it| it.tool() == Some(name));
            let oracle = jsonschema::draft202012::new(schema).unwrap();
            warned += u32::from(is_warned);
            for _ in 0..cases {
                let mut dice = Dice::new(bytes.new_tree(&mut runner).unwrap().current());
                let mut sent = dice.arguments(schema);
                fill_maps(&mut sent, &mut dice);
                let outcome = call(&registry, name, &sent.to_string());
                let about = format!("{field} in {name}: {sent} gave {}", outcome.text());
                let by_serde = plain(&sent["v"]).filter(|_| oracle.is_valid(&sent));
                let is_read_so = by_serde.as_ref().map(|got| says(&sent["v"], got));
                // A warning excuses a wrong value, which only a flattened `Option` that holds objects needs.
                let is_excused = is_warned
                    && name == "flattened_option"
                    && ["renamed", "collections"].contains(&field);
                assert!(
                    is_excused || outcome.json().is_none_or(|got| says(&sent, got)),
                    "{about}"
                );
                assert!(
                    is_warned || is_read_so != Some(true) || !outcome.is_error(),
                    "{about}"
                );
                ran += u32::from(!outcome.is_error());
                misread += u32::from(is_read_so == Some(false));
            }
        }
    }
    println!("{ran} calls ran, serde alone misread {misread}, and {warned} types were warned of");
    assert!(
        ran > cases * 10 && misread > cases / 4 && warned < 20,
        "{ran} {misread} {warned}"
    );
}

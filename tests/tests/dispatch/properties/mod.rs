//! What holds for every call, tried on generated schemas and on macro tools.

mod dice;
mod serde_attributes;
mod typed;

use std::cell::Cell;
use std::sync::LazyLock;

use jsonschema::Validator;
use proptest::prelude::any;
use proptest::test_runner::{Config, RngSeed, TestError, TestRunner};
use serde_json::Value;
use tool_runtime::{ErrorKind, Registry, ToolError};

use crate::support::{assert_plain_words, call, echo, same};
use dice::Dice;

/// One tool, built with repair on and off, and the `jsonschema` crate's view of its declaration.
struct Subject {
    name: String,
    schema: Value,
    oracle: Validator,
    strict: Registry,
    repairing: Registry,
}

impl Subject {
    fn new(name: &str, build: impl Fn(bool) -> Registry) -> Self {
        let strict = build(false);
        let schema = strict.declaration(name).unwrap().input_schema().clone();
        let oracle = jsonschema::draft202012::new(&schema).unwrap();
        Self {
            name: name.to_owned(),
            schema,
            oracle,
            strict,
            repairing: build(true),
        }
    }

    fn is_typed(&self) -> bool {
        self.name != "echo"
    }
}

static TYPED: LazyLock<[Subject; 3]> = LazyLock::new(|| {
    let build = |repair| {
        Registry::builder()
            .repair(repair)
            .tools(typed::tools())
            .build()
            .unwrap()
    };
    ["scalars", "collections", "choices"].map(|name| Subject::new(name, build))
});

/// Runs `property` on many calls. It says whether a call was of the kind that it is about, and
/// enough must be, or the property would hold for want of cases.
fn for_each_call(property: impl Fn(&Subject, &Value, &mut Dice) -> bool) {
    let config = Config {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        max_shrink_iters: 64,
        ..Config::default()
    };
    let (least, relevant) = (config.cases / 2, [Cell::new(0), Cell::new(0)]);
    let bytes = proptest::collection::vec(any::<u8>(), 1500);
    let ended = TestRunner::new(config).run(&bytes, |bytes| {
        let mut dice = Dice::new(bytes);
        let schema = dice.root_schema();
        let generated = Subject::new("echo", |repair| echo(schema.clone(), repair).unwrap());
        let typed = dice.pick(&*TYPED);
        for _ in 0..12 {
            for (subject, relevant) in [&generated, typed].into_iter().zip(&relevant) {
                let arguments = dice.arguments(&subject.schema);
                relevant.set(relevant.get() + u32::from(property(subject, &arguments, &mut dice)));
            }
        }
        Ok(())
    });
    if let Err(TestError::Fail(why, _) | TestError::Abort(why)) = ended {
        panic!("{why}");
    }
    assert!(
        relevant.iter().all(|count| count.get() >= least),
        "too few cases: {relevant:?}"
    );
}

/// Whether every problem says one of `words`.
fn is_only(error: &ToolError, words: &[&str]) -> bool {
    let mut messages = error.problems().iter().map(|problem| problem.message());
    messages.all(|message| words.iter().any(|words| message.contains(words)))
}

/// `value` less the nulls of optional parameters, which a macro tool takes without declaring them.
fn without_nulls(subject: &Subject, value: &Value) -> Value {
    let mut value = value.clone();
    let declared = &subject.schema["properties"];
    if subject.is_typed() {
        value.as_object_mut().unwrap().retain(|key, member| {
            !member.is_null()
                || declared
                    .get(key)
                    .is_none_or(|property| property.get("default").is_some())
        });
    }
    value
}

#[test]
fn the_verdict_is_that_of_the_jsonschema_crate() {
    for_each_call(|subject, arguments, _| {
        let expected = subject.oracle.is_valid(&without_nulls(subject, arguments));
        let verdict = subject.strict.check(&subject.name, arguments.to_string());
        // A Rust type adds its own range and its own parser.
        let by_type = |error: &ToolError| {
            is_only(
                error,
                &["is not a date", "is not a UUID", "the maximum, 4294967295"],
            )
        };
        let agrees = match &verdict {
            Ok(_) => expected,
            Err(error) => !expected || (subject.is_typed() && by_type(error)),
        };
        assert!(agrees, "{}\n{arguments}\n{verdict:?}", subject.schema);
        assert_eq!(
            subject.strict.check(&subject.name, arguments).is_ok(),
            verdict.is_ok()
        );
        expected
    });
}

#[test]
fn a_valid_value_is_never_changed() {
    for_each_call(|subject, arguments, _| {
        if subject.strict.check(&subject.name, arguments).is_err() {
            return false;
        }
        let outcome = call(&subject.repairing, &subject.name, &arguments.to_string());
        let unchanged = match (outcome.error(), outcome.json()) {
            (Some(error), _) => {
                !subject.is_typed() && is_only(error, &["is not spelt as declared"])
            }
            (_, Some(got)) if subject.is_typed() => {
                arguments.as_object().unwrap().iter().all(|(key, sent)| {
                    // A set sorts its items.
                    let sorted = sent.as_array().filter(|_| key == "names").map(|items| {
                        let mut items = items.clone();
                        items.sort_by_key(|item| item.as_str().map(str::to_owned));
                        Value::from(items)
                    });
                    same(sorted.as_ref().unwrap_or(sent), &got[key])
                })
            }
            (_, got) => got.is_some_and(|got| same(got, arguments)),
        };
        assert!(
            unchanged && outcome.repairs().is_empty(),
            "{}\n{arguments}\n{outcome:?}",
            subject.schema
        );
        true
    });
}

#[test]
fn a_repaired_value_is_valid_and_needs_no_second_repair() {
    for_each_call(|subject, arguments, _| {
        let Ok(repaired) = subject.repairing.check(&subject.name, arguments) else {
            return false;
        };
        let place = format!("{}\n{arguments}\n{repaired}", subject.schema);
        assert!(
            subject.oracle.is_valid(&without_nulls(subject, &repaired)),
            "{place}"
        );
        let [first, second] = [arguments, &repaired]
            .map(|value| call(&subject.repairing, &subject.name, &value.to_string()));
        assert_eq!(
            (second.json(), second.repairs()),
            (first.json(), &[][..]),
            "{place}"
        );
        let was_invalid = subject.strict.check(&subject.name, arguments).is_err();
        assert_eq!(!first.repairs().is_empty(), was_invalid, "{place}");
        was_invalid
    });
}

#[test]
fn what_fits_the_schema_deserializes_or_is_refused_by_name() {
    for_each_call(|subject, arguments, _| {
        if !subject.oracle.is_valid(arguments) {
            return false;
        }
        let outcome = call(&subject.strict, &subject.name, &arguments.to_string());
        if let Some(error) = outcome.error() {
            let is_named = |path: &str| {
                path.split(['.', '['])
                    .next()
                    .is_some_and(|name| arguments.get(name).is_some())
            };
            assert!(!error.problems().is_empty(), "{arguments}\n{error}");
            assert!(
                error
                    .problems()
                    .iter()
                    .all(|problem| is_named(problem.path())),
                "{arguments}\n{error}"
            );
            assert_plain_words(outcome.text());
        }
        true
    });
}

#[test]
fn no_prefix_of_a_call_runs() {
    for_each_call(|subject, arguments, dice| {
        if subject.repairing.check(&subject.name, arguments).is_err() {
            return false;
        }
        let plain = arguments.to_string();
        let forms = [
            format!("{arguments:#}"),
            format!("```json\n{plain}\n```"),
            Value::from(&*plain).to_string(),
            plain,
        ];
        let text = dice.pick(&forms);
        assert!(
            !call(&subject.repairing, &subject.name, text).is_error(),
            "{text}"
        );
        for (end, _) in text.char_indices() {
            let outcome = call(&subject.repairing, &subject.name, &text[..end]);
            assert!(outcome.is_error(), "{} ran", &text[..end]);
        }
        true
    });
}

#[test]
fn every_shape_of_type_runs_or_is_refused_by_name() {
    let registry = Registry::new(tool_tests::zoo::tools()).unwrap();
    for_each_call(|_, _, dice| {
        let tool = dice.pick(registry.declarations());
        let arguments = dice.arguments(tool.input_schema());
        let outcome = call(&registry, tool.name(), &arguments.to_string());
        if let Some(error) = outcome.error() {
            let named = error
                .problems()
                .iter()
                .all(|problem| !problem.path().is_empty());
            assert!(
                error.kind() == ErrorKind::InvalidArguments && named,
                "{}: {arguments}\n{error}",
                tool.name()
            );
            assert_plain_words(&outcome.text().replace(tool.name(), ""));
        }
        !outcome.is_error()
    });
}

#[test]
fn no_text_panics() {
    for_each_call(|subject, arguments, dice| {
        let text = dice.garble(&arguments.to_string());
        for registry in [&subject.strict, &subject.repairing] {
            let outcome = call(registry, &subject.name, &text);
            // A panic that was caught on the way would show as another kind.
            assert!(
                outcome
                    .error()
                    .is_none_or(|error| error.kind() == ErrorKind::InvalidArguments),
                "{text}"
            );
            assert_eq!(
                registry.check(&subject.name, &text).is_err(),
                outcome.is_error(),
                "{text}"
            );
        }
        true
    });
}

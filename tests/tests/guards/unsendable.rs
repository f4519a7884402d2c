//! Results that JSON cannot hold.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicU32, Ordering};

use pollster::block_on;
use serde::{Serialize, Serializer};
use tool_runtime::{Outcome, Registry, Structured, tool, tools};

use crate::ending;

const RAN: &str = "The tool did run, but its result cannot be sent";

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Stats {
    label: &'static str,
    mean_price: Option<f64>,
}

#[derive(Serialize)]
struct Pair(u8, f32);

#[derive(Serialize)]
struct Metres(f64);

#[derive(Serialize)]
#[serde(tag = "kind")]
enum Tagged {
    Stats(Stats),
}

#[derive(Serialize)]
enum Shape {
    List(Vec<Stats>),
    Tuple(u128, (Pair, bool)),
    Map {
        #[serde(flatten)]
        rest: BTreeMap<&'static str, Metres>,
    },
    Fields {
        tagged: Tagged,
    },
}

fn shape(index: usize, number: f64) -> Shape {
    let stats = |mean_price| Stats {
        label: r#"a "b": [{,\"#,
        mean_price,
    };
    match index {
        0 => Shape::List(vec![stats(None), stats(Some(1.5)), stats(Some(number))]),
        1 => Shape::Tuple(u128::MAX, (Pair(1, number as f32), true)),
        2 => Shape::Map {
            rest: [("a", Metres(0.0)), ("b\nc", Metres(number))].into(),
        },
        _ => Shape::Fields {
            tagged: Tagged::Stats(stats(Some(number))),
        },
    }
}

/// Measure.
#[tool(read_only, allow(missing_docs))]
fn measure(index: usize, number: String) -> Shape {
    shape(index, number.parse().unwrap())
}

/// Divide.
#[tool(read_only)]
fn divide() -> f64 {
    f64::NAN
}

/// Draw.
#[tool(read_only)]
fn draw() -> Structured<[f64; 2]> {
    Structured::new([0.0, f64::INFINITY]).with_text("Up.")
}

/// Map.
#[tool(read_only)]
fn map() -> BTreeMap<(u8, u8), u8> {
    [((1, 2), 3)].into()
}

fn call(tool: &str, arguments: &str) -> Outcome {
    let registry = Registry::new(tools![measure, divide, draw, map]).unwrap();
    block_on(registry.call(&(), tool, arguments))
}

#[track_caller]
fn assert_names(outcome: &Outcome, place: &str) {
    let error = outcome.error().unwrap();
    let message = format!("{RAN}: {place} is NaN or infinite, which JSON cannot hold.");
    assert_eq!((error.message(), error.is_retryable()), (&*message, false));
}

#[test]
fn a_number_that_is_not_finite_is_an_error_that_names_its_field() {
    let places = [
        "List[2].meanPrice",
        "Tuple[1][0][1]",
        r#"Map["b\nc"]"#,
        "Fields.tagged.meanPrice",
    ];
    for (index, place) in places.into_iter().enumerate() {
        let measure = |number| {
            call(
                "measure",
                &format!(r#"{{"index": {index}, "number": "{number}"}}"#),
            )
        };
        for number in ["NaN", "inf", "-inf"] {
            assert_names(&measure(number), place);
        }
        assert_eq!(
            measure("0.1").text(),
            serde_json::to_string(&shape(index, 0.1)).unwrap()
        );
    }
    assert_names(&call("divide", "{}"), "it");
    assert_names(&call("draw", "{}"), "[1]");
}

#[test]
fn any_other_value_with_no_json_form_says_that_the_tool_ran_and_hides_the_cause() {
    assert_eq!(
        call("map", "{}").error().unwrap().message(),
        format!("{RAN}.")
    );
}

#[test]
fn a_write_whose_result_is_not_finite_runs_once_and_is_serialized_once() {
    static WRITTEN: AtomicU32 = AtomicU32::new(0);

    struct Counted;

    impl Serialize for Counted {
        fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
            WRITTEN.fetch_add(1, Ordering::Relaxed);
            serializer.serialize_f64(f64::NAN)
        }
    }

    /// Pay.
    #[tool(writes, once = "1m")]
    fn pay() -> Counted {
        Counted
    }

    let registry = Registry::builder()
        .tools(tools![pay])
        .single_user()
        .build()
        .unwrap();
    assert_names(&block_on(registry.call(&(), "pay", "{}")), "it");
    assert_eq!(
        ending(&block_on(registry.call(&(), "pay", "{}"))),
        "outcome_unknown"
    );
    assert_eq!(WRITTEN.load(Ordering::Relaxed), 1);
}

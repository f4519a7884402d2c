//! A number is never rounded or clamped.

use serde_json::json;
use tool_runtime::{Registry, Tools, tool, tools};

use crate::support::{call, echo_of, refuses, runs};

/// Roll dice.
#[tool(read_only, allow(missing_docs))]
fn roll(dice: u8) -> u8 {
    dice
}

/// Write numbers out.
#[tool(read_only, allow(missing_docs))]
fn digits(
    id: Option<u64>,
    signed: Option<i128>,
    unsigned: Option<u128>,
    single: Option<f32>,
) -> String {
    let all = [
        id.map(|n| n.to_string()),
        signed.map(|n| n.to_string()),
        unsigned.map(|n| n.to_string()),
        single.map(|n| n.to_string()),
    ];
    all.into_iter().flatten().collect()
}

fn tools() -> Tools {
    tools![roll, digits]
}

fn registry() -> Registry {
    Registry::new(tools()).unwrap()
}

#[test]
fn declarations() {
    tool_tests::reviewed("numbers", tools());
}

#[test]
fn a_whole_float_is_an_integer_and_no_other_is() {
    for three in ["3.0", "3e0", "0.3e1", "300e-2"] {
        runs(
            &registry(),
            "roll",
            &format!(r#"{{"dice":{three}}}"#),
            json!(3),
            &[],
        );
    }
    refuses(
        &registry(),
        "roll",
        &[
            (
                r#"{"dice":3.5}"#,
                "dice: 3.5 is not an integer from 0 to 255.",
            ),
            (
                r#"{"dice":300.0}"#,
                "dice: 300.0 is above the maximum, 255.",
            ),
            (r#"{"dice":-1}"#, "dice: -1 is below the minimum, 0."),
            (
                r#"{"dice":1e999}"#,
                "A number in the arguments is too large to be read. Send a smaller one.",
            ),
        ],
    );
}

#[test]
fn an_integer_keeps_every_digit() {
    let cases = [
        ("id", u64::MAX.to_string()),
        ("signed", i128::MIN.to_string()),
        ("unsigned", u128::MAX.to_string()),
        ("unsigned", (u128::MAX - 1).to_string()),
    ];
    for (key, number) in cases {
        for text in [
            format!(r#"{{"{key}":{number}}}"#),
            format!(r#"{{"{key}":"{number}"}}"#),
        ] {
            assert_eq!(call(&registry(), "digits", &text).text(), number);
        }
    }
    assert_eq!(
        call(&registry(), "digits", r#"{"id":9007199254740993.0}"#).text(),
        "9007199254740993"
    );
    runs(
        &echo_of(json!({"type": "number"})),
        "echo",
        r#"{"v":9007199254740993.0}"#,
        json!({"v": 9007199254740993_u64}),
        &[],
    );
}

#[test]
fn the_rust_types_own_range_is_enforced() {
    refuses(
        &registry(),
        "digits",
        &[
            (
                r#"{"id":18446744073709551616}"#,
                "id: 18446744073709551616 is above the maximum, 18446744073709551615.",
            ),
            (
                r#"{"single":1e39}"#,
                "single: 1e39 is above the maximum, 3.4028234663852886e38.",
            ),
            (
                r#"{"signed":170141183460469231731687303715884105728}"#,
                "signed: 170141183460469231731687303715884105728 is above the maximum, 170141183460469231731687303715884105727.",
            ),
        ],
    );
}

#[test]
fn an_integer_beyond_64_bits_is_refused_where_a_value_would_round_it() {
    let said = "18446744073709551617 cannot be passed on exactly. Give a smaller integer, in plain digits.";
    refuses(
        &echo_of(json!({"type": "integer"})),
        "echo",
        &[(r#"{"v":18446744073709551617}"#, &format!("v: {said}"))],
    );
    let error = registry()
        .check("digits", r#"{"unsigned":18446744073709551617}"#)
        .unwrap_err();
    assert_eq!(error.problems()[0].message(), said);
}

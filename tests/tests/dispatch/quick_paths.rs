//! Strings and keys are read and compared several bytes at a time. These try each boundary, and each
//! length of integer.

use serde_json::{Value, json};

use crate::support::echo;

#[test]
fn any_character_at_any_place_in_a_string_is_read_as_serde_json_reads_it() {
    let registry = echo(json!({"type": "object"}), false).unwrap();
    for character in ('\0'..='\u{a2}').chain(['\u{dc}', '€', '😀']) {
        for before in 0..18 {
            for after in [0, 9] {
                let (start, end) = ("é".repeat(before / 2), "#".repeat(after));
                let odd = "!".repeat(before % 2);
                let text = format!(r#"{{"v":"{start}{odd}{character}{end}"}}"#);
                let expected = serde_json::from_str::<Value>(&text).ok();
                assert_eq!(registry.check("echo", &text).ok(), expected, "{text:?}");
            }
        }
    }
}

#[test]
fn a_key_or_a_choice_that_differs_in_any_one_byte_is_another() {
    for length in 1..=20 {
        let name = "a".repeat(length);
        let schema = json!({
            "type": "object",
            "properties": {&name: {"type": "string", "enum": [name]}},
            "additionalProperties": false,
        });
        let registry = echo(schema, false).unwrap();
        let passes = |key: &str, value: &str| registry.check("echo", json!({key: value})).is_ok();
        assert!(passes(&name, &name));
        for at in 0..length {
            let other = format!("{}b{}", &name[..at], &name[at + 1..]);
            assert!(!passes(&other, &name) && !passes(&name, &other), "{other}");
        }
    }
}

#[test]
fn an_integer_of_any_length_keeps_its_value_and_meets_its_limit() {
    for digits in 1..=19 {
        let most = 10_u64.pow(digits) - 1;
        let schema =
            json!({"type": "object", "properties": {"v": {"type": "integer", "maximum": most}}});
        let registry = echo(schema, false).unwrap();
        let read = |number: String| registry.check("echo", format!(r#"{{"v":{number}}}"#)).ok();
        assert_eq!(read(most.to_string()), Some(json!({"v": most})));
        assert_eq!(read((most + 1).to_string()), None);
        assert_eq!(read(format!("0{most}")), None);
    }
}

//! A pattern means the same whether it is small enough for a table or not.

use serde_json::json;

use crate::support::echo_of;

#[test]
fn small_and_large_patterns_match_as_json_schema_says() {
    let cases = [
        (r"^\d+$", "42", "٤٢"),
        (r"^[a-z]+$", "ab", "ab\n"),
        (r"\bcat\b", "écat!", "cats"),
        (r"\B", "ab", "aéb"),
        (r"^$", "", "a"),
        (r"b+", "abbc", "ac"),
        (r"^.{2}$", "é😀", "é"),
        (r"^(a+)+$", "aaa", &format!("{}b", "a".repeat(5000))),
        (r"^\p{Letter}{2,40}$", "жé", "ж1"),
        (r"a[ab]{20}$", &"a".repeat(21), &"b".repeat(21)),
    ];
    for (pattern, good, bad) in cases {
        let registry = echo_of(json!({"type": "string", "pattern": pattern}));
        let passes = |text: &str| registry.check("echo", json!({"v": text})).is_ok();
        assert_eq!((passes(good), passes(bad)), (true, false), "{pattern}");
    }
}

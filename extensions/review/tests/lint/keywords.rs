//! Malformed keywords, with JSON Schema's own meta-schemas as the oracle.

use serde_json::json;
use tool_review::lint::Lint;

use crate::support::{fired, named, taking};

const KEYWORDS: &str = "type required dependentRequired minimum maximum exclusiveMinimum exclusiveMaximum \
    multipleOf minLength maxLength minItems maxItems minProperties maxProperties minContains maxContains \
    uniqueItems deprecated readOnly writeOnly title description pattern format contentEncoding \
    contentMediaType $comment enum examples properties patternProperties dependentSchemas dependencies \
    $defs definitions allOf anyOf oneOf prefixItems items not if then else contains additionalItems \
    unevaluatedItems additionalProperties unevaluatedProperties propertyNames contentSchema const default x-other";

#[test]
fn a_keyword_is_malformed_exactly_when_the_meta_schema_refuses_it() {
    let values = json!([null, true, 0, -1, 2.0, 0.5, "50", "string", [], ["string"], ["a", "a"], [{}], [1],
        {}, {"a": {}}, {"a": ["b"]}, {"a": "string"}]);
    for keyword in KEYWORDS.split_whitespace() {
        for value in values.as_array().unwrap() {
            let schema = json!({keyword: value});
            let is_valid = match keyword {
                "items" | "additionalItems" => jsonschema::draft7::meta::is_valid(&schema),
                _ => jsonschema::draft202012::meta::is_valid(&schema),
            };
            let tool = named("search_orders").with_output_schema(schema.clone());
            let fires = fired(&[tool]).contains(&"malformed_keyword".to_owned());
            assert_eq!(fires, !is_valid, "{schema}");
        }
    }
}

#[test]
fn a_printed_finding_holds_no_line_or_command_of_the_tools() {
    let tool = taking(json!({"a\n::error::b ##[error]c\u{1b}": {"maximum": "50"}}));
    let findings = Lint::new().check(&[tool]);
    assert!(!findings.is_empty());
    for printed in findings.iter().map(ToString::to_string) {
        assert_eq!(printed.lines().count(), 2, "{printed}");
        assert!(
            !printed.contains("##[") && !printed.contains('\u{1b}'),
            "{printed}"
        );
    }
}

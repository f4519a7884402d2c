use serde_json::json;
use tool_review::{render, tokens};

use crate::tool;

#[test]
fn a_page_tells_parameters_output_and_errors() {
    let tool = tool(json!({
        "description": "List orders.",
        "inputSchema": {"type": "object", "required": ["kind"], "properties": {
            "kind": {"enum": ["open", "paid"], "description": "Which."},
            "lines": {"type": "array", "items": {"type": "object", "properties": {"n": {"type": "integer", "minimum": 1}}}},
        }},
        "outputSchema": {"type": "string"},
        "annotations": {"readOnlyHint": true},
        "_meta": {"tool-runtime/errors": [{"code": "busy", "retryable": true, "hint": "Wait."}]},
    }));
    let body = "  read-only\n\n  List orders.\n\nParameters\n  kind: \"open\" | \"paid\", required\n      Which.\n  \
        lines: list of object\n    n: integer, minimum 1\n\nOutput\n  string\n\nErrors\n  busy, retryable\n      Wait.\n";
    assert_eq!(
        render(&tool),
        format!("t ({} tokens)\n{body}", tokens(&tool))
    );
}

#[test]
fn only_what_a_model_is_sent_costs_tokens() {
    let plain = tokens(&tool(json!({"description": "hello"})));
    assert_eq!(
        tokens(&tool(json!({"description": "hello world again"}))),
        plain + 2
    );
    assert_eq!(
        tokens(&tool(
            json!({"description": "hello", "_meta": {"a": "b"}, "icons": []})
        )),
        plain
    );
}

use serde_json::json;
use tool_eval::{Cases, ToolSet};
use tool_replay::Server;
use tool_runtime::Declaration;

use crate::harness::{calls, cases, declared, eval, play};

#[test]
fn a_bad_file_is_refused_with_the_cause() {
    let one = |body: &str| format!("version = 1\n[[case]]\nid = 'a'\nrequest = 'Hi'\n{body}");
    for (text, cause) in [
        (String::new(), "begin with `version = 1`"),
        ("version = 2\nnew = 1".into(), "version is 2"),
        ("version = 1".into(), "add a [[case]]"),
        (one(""), "give either"),
        (one("tool = 't'\nno_tool = true"), "give either"),
        (one("no_tool = true\nthen_stops = true"), "give only"),
        (one("tol = 't'"), "unknown field `tol`"),
        (
            one("tool = 't'\narguments = { on = 2024-01-01 }"),
            "in quotes",
        ),
        (
            one("no_tool = true\n[[case]]\nid = 'a'\nrequest = 'x'"),
            "two cases",
        ),
    ] {
        let error = text.parse::<Cases>().unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn cases_that_do_not_fit_the_tools_cost_no_request() {
    let server = Server::script([]).unwrap();
    for (body, cause) in [
        ("tool = 'weather'", "it has weather.get, sound_alarm"),
        (
            "tool = 'weather.get'\ncontains = { town = 'x' }",
            "no parameter \"town\"",
        ),
        (
            "tool = 'weather.get'\nbad_arguments = { city = 'Oslo' }",
            "gave no error",
        ),
    ] {
        let error = eval(&server)
            .run(&declared("set"), &cases(&["no_tool = true", body]))
            .unwrap_err();
        assert!(error.to_string().contains(cause), "{error}");
    }
    assert!(server.finish().unwrap().is_empty());
}

/// Open, with defaults as annotations, as Python's SDK writes it.
fn orders() -> ToolSet<'static> {
    let schema = json!({
        "type": "object",
        "required": ["order_id"],
        "properties": {
            "order_id": {"type": "integer"},
            "limit": {"type": "integer", "default": 10},
            "note": {"type": "string"},
            "page": {"anyOf": [{"$ref": "#/$defs/Page"}, {"type": "null"}], "default": null},
        },
        "$defs": {"Page": {"type": "object", "properties": {"size": {"type": "integer", "default": 5}}}},
    });
    ToolSet::declared("set", &[Declaration::new("orders", "List.", schema)])
}

#[test]
fn mistakes_in_a_case_are_not_blamed_on_the_model() {
    for (body, cause) in [
        ("arguments = { orderid = 9 }", "no parameter \"orderid\""),
        (
            "arguments = { order_id = '9' }",
            "order_id = \"9\", which the schema refuses",
        ),
        (
            "arguments = { page = { size = 'x' } }",
            "which the schema refuses",
        ),
        ("contains = { limit = '1' }", "limit is not text"),
        ("bad_arguments = { order_id = 9 }", "gave no error"),
    ] {
        let error = cases(&[&format!("tool = 'orders'\n{body}")])
            .check(&orders())
            .unwrap_err();
        assert!(error.to_string().contains(cause), "{error}");
    }
}

#[test]
fn declared_defaults_stand_in_for_omitted_arguments() {
    for (expected, failure) in [
        ("limit = 10", None),
        ("page = { size = 5 }", None),
        ("page = {}", None),
        ("limit = 3", Some("limit is omitted (10 by default), not 3")),
        ("note = 'x'", Some("note is omitted, not \"x\"")),
    ] {
        let case = format!("tool = 'orders'\narguments = {{ {expected} }}");
        let reply = calls("orders", r#"{"order_id": 9, "page": {}}"#);
        let (run, _) = play(&orders(), &[&case], [reply]);
        assert_eq!(run.trials()[0].failure(), failure);
    }
}

use tool_eval::Cases;
use tool_replay::Server;

use crate::harness::{cases, declared, eval};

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
            .run(&declared("set"), &cases(&[body]))
            .unwrap_err();
        assert!(error.to_string().contains(cause), "{error}");
    }
    assert!(server.finish().unwrap().is_empty());
}

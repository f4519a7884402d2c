use std::io::Write;

use serde_json::{Value, json};
use tempfile::NamedTempFile;

use crate::{Ran, run, toolcheck};

fn tools(description: &str) -> Value {
    json!([{"name": "order.list", "description": description, "inputSchema": {"type": "object", "properties": {}}}])
}

fn on(tools: &Value, arguments: &[&str]) -> Ran {
    run(&mut toolcheck(arguments), &tools.to_string())
}

pub(crate) fn file(tools: &Value) -> NamedTempFile {
    let mut file = NamedTempFile::new().unwrap();
    write!(file, "{tools}").unwrap();
    file
}

#[test]
fn lint_fails_on_errors_and_on_warnings_when_denied() {
    assert_eq!(on(&tools(""), &["lint", "-"]).code, 1);
    let thin = tools("Orders.");
    let advice = on(&thin, &["lint", "-"]);
    assert!(
        advice.code == 0 && advice.out.contains("warning[") && advice.out.contains("fix: "),
        "{}",
        advice.out
    );

    let denied = on(&thin, &["lint", "-", "--deny", "warnings", "--json"]);
    assert_eq!(denied.code, 1);
    let (report, rules) = (denied.json(), on(&thin, &["rules"]).out);
    let found: Vec<_> = report["findings"]
        .as_array()
        .unwrap()
        .iter()
        .map(|finding| finding["rule"].as_str().unwrap())
        .collect();
    assert!(found.iter().all(|rule| rules.contains(rule)));
    assert_eq!(
        on(
            &thin,
            &[
                "lint",
                "-",
                "--deny",
                "warnings",
                "--allow",
                &found.join(",")
            ]
        )
        .code,
        0
    );
    on(&thin, &["lint", "-", "--allow", "no-such-rule"]).cannot_run("no-such-rule");
    on(
        &thin,
        &["lint", "-", "--allow", &format!("{}:order.lst", found[0])],
    )
    .cannot_run("the nearest are order.list");
}

#[test]
fn diff_fails_only_on_a_breaking_change() {
    let old = file(&tools("Old."));
    let old = old.path().to_str().unwrap();
    let reworded = on(&tools("New."), &["diff", old, "-"]);
    assert!(
        reworded.code == 0
            && reworded
                .out
                .contains("wording only  `description` went from \"Old.\" to \"New.\"")
    );
    let removed = on(&json!([]), &["diff", old, "-", "--markdown"]);
    assert!(removed.code == 1 && removed.out.contains("- **breaking**: the tool was removed"));
    assert_eq!(
        on(&json!([]), &["diff", "-", old, "--json"]).json()["changes"][0]["impact"],
        "compatible"
    );
    on(&json!([]), &["diff", old]).cannot_run("two sources");
    on(&json!([]), &["diff", "-", "-"]).cannot_run("only one source");
}

#[test]
fn export_puts_tools_on_stdout_and_losses_on_stderr() {
    let ran = on(&tools("List."), &["export", "-", "--format", "anthropic"]);
    assert_eq!(
        (ran.code, &ran.json()[0]["name"]),
        (0, &json!("order_list"))
    );
    assert_eq!(ran.err, "loss: order.list: sent as order_list\n");
    on(&tools(""), &["export", "-", "--format", "claude"]).cannot_run("anthropic");
}

#[test]
fn a_source_that_cannot_be_read_is_named() {
    on(&json!(7), &["show", "-"]).cannot_run("standard input: it holds a number");
    on(&json!(7), &["show", "absent.json"]).cannot_run("absent.json: ");
    assert!(on(&json!(7), &["show", "-", "--json"]).json()["error"].is_string());
}

#[test]
fn control_characters_are_spelt_out_even_in_colour() {
    let text = "a\u{1b}]0;b\u{7}\r\u{9b}\u{202e}";
    let tools = json!([{"name": text, "description": text, "inputSchema": {"type": "object", "properties": {text: {}}}}]);
    let empty = file(&json!([]));
    let empty = empty.path().to_str().unwrap();
    for arguments in [
        &["show", "-"][..],
        &["show", "-", "--json"],
        &["show", "-", "--tool", "other"],
        &["lint", "-"],
        &["diff", empty, "-"],
        &["diff", empty, "-", "--markdown"],
        &["export", "-", "--format", "anthropic"],
    ] {
        let ran = run(
            toolcheck(arguments).env("CLICOLOR_FORCE", "1"),
            &tools.to_string(),
        );
        let all = (ran.out + &ran.err).replace("\u{1b}[", "");
        assert!(
            all.contains("\\u202e")
                && !all.contains(['\u{1b}', '\u{7}', '\r', '\u{9b}', '\u{202e}']),
            "{arguments:?}: {all:?}"
        );
    }
    assert_eq!(on(&tools, &["show", "-", "--json"]).json()["tools"], tools);
}

#[test]
fn no_line_is_a_command_to_a_ci_runner() {
    let text = "::error::a\n \t::add-mask::b\r::stop-commands::c ##[error]d ###vso[task.complete]e ##teamcity[f]";
    let tools = json!([{"name": text, "description": text, "inputSchema": {"type": "object", "properties": {text: {"description": text}}}}]);
    let empty = file(&json!([]));
    let empty = empty.path().to_str().unwrap();
    for arguments in [
        &["show", "-"][..],
        &["show", "-", "--json"],
        &["show", "-", "--tool", "other"],
        &["lint", "-"],
        &["diff", empty, "-"],
        &["diff", empty, "-", "--markdown"],
        &["export", "-", "--format", "anthropic"],
    ] {
        let ran = on(&tools, arguments);
        let all = ran.out + &ran.err;
        let is_command = |line: &str| {
            let tags = ["##[", "##vso[", "##teamcity["];
            line.trim_start().starts_with("::") || tags.iter().any(|tag| line.contains(tag))
        };
        assert!(
            all.contains("error::a") && !all.split(['\n', '\r']).any(is_command),
            "{arguments:?}: {all}"
        );
    }
    assert_eq!(on(&tools, &["show", "-", "--json"]).json()["tools"], tools);
    let plain = "::1 is localhost.\n  See std::net::IpAddr.";
    let shown = on(&self::tools(plain), &["show", "-"]).out;
    assert!(plain.lines().all(|line| shown.contains(line)), "{shown}");
}

#[test]
fn colour_is_off_in_a_pipe() {
    let input = tools("List.").to_string();
    assert!(
        !run(&mut toolcheck(&["show", "-"]), &input)
            .out
            .contains('\u{1b}')
    );
    assert!(
        run(toolcheck(&["show", "-"]).env("CLICOLOR_FORCE", "1"), &input)
            .out
            .contains('\u{1b}')
    );
}

#[test]
fn a_closed_pipe_keeps_the_exit_code_and_says_nothing() {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let ran = run(
        toolcheck(&["lint", "-"]).stdout(writer),
        &tools("").to_string(),
    );
    assert_eq!((ran.code, ran.err.as_str()), (1, ""));
}

#[test]
fn a_new_optional_parameter_is_compatible_if_callers_send_only_declared_keys() {
    let diff = |old: Value, new: Value, flag: &[&str]| {
        let [old, new] = [old, new].map(|schema| json!([{"name": "t", "inputSchema": schema}]));
        let old = file(&old);
        on(
            &new,
            &[&["diff", old.path().to_str().unwrap(), "-"], flag].concat(),
        )
    };
    let (none, one) = (
        json!({"properties": {}}),
        json!({"properties": {"a": {"type": "string"}}}),
    );
    let strict = diff(none.clone(), one.clone(), &[]);
    assert!(
        strict.code == 1 && strict.out.contains("--assume-closed"),
        "{}",
        strict.out
    );
    let any = json!({"properties": {"a": {}}});
    for (old, new, code) in [
        (none.clone(), one.clone(), 0),
        (
            none.clone(),
            json!({"properties": {}, "additionalProperties": false}),
            0,
        ),
        (
            none.clone(),
            json!({"properties": {"a": {}}, "required": ["a"]}),
            1,
        ),
        (
            json!({"additionalProperties": {"type": "integer"}}),
            one.clone(),
            1,
        ),
        (
            json!({"allOf": [any, none]}),
            json!({"allOf": [any, one]}),
            1,
        ),
    ] {
        let ran = diff(old, new, &["--assume-closed"]);
        assert_eq!(ran.code, code, "{}{}", ran.out, ran.err);
    }
}

#[test]
fn a_rename_is_one_change() {
    let (old, mut new) = (file(&tools("List.")), tools("List."));
    new[0]["name"] = "orders".into();
    let diff = on(&new, &["diff", old.path().to_str().unwrap(), "-", "--json"]).json();
    assert_eq!(diff["changes"].as_array().unwrap().len(), 1, "{diff}");
    assert_eq!(
        diff["changes"][0]["message"],
        "the tool was renamed to `orders`"
    );
}

#[test]
fn export_reports_a_name_sent_as_the_description() {
    for format in ["anthropic", "openai-chat", "gemini"] {
        let ran = on(&tools(""), &["export", "-", "--format", format]);
        assert!(
            ran.err
                .contains("order.list: it has no description, so \"order"),
            "{}",
            ran.err
        );
    }
}

#[test]
fn a_script_as_a_source_points_to_mcp() {
    let mut script = NamedTempFile::with_suffix(".py").unwrap();
    writeln!(script, "import mcp").unwrap();
    on(&json!([]), &["lint", script.path().to_str().unwrap()]).cannot_run("--mcp 'python ");
}

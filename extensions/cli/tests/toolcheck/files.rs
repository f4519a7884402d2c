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

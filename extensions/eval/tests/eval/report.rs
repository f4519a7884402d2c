use std::process::Command;

use serde_json::json;
use tool_eval::{Answer, Report, Run};
use tool_replay::Server;

use crate::harness::{OSLO, WEATHER, calls, declared, eval, play, says};
use crate::shop;

const MARKUP: &str = "</dd></code>\"><script>document.title='ran'</script><img src=x><b>&amp;";

#[test]
fn two_runs_stand_side_by_side() {
    let bodies = [WEATHER, "no_tool = true"];
    let (old, _) = play(
        &declared("old"),
        &bodies,
        [calls("sound_alarm", "{}"), says("")],
    );
    let (new, _) = play(
        &declared("new"),
        &bodies,
        [calls("weather_get", OSLO), says("Hi.")],
    );
    let report = Report::new([&old, &new]);
    let text = report.to_string();
    let rows: Vec<_> = text
        .lines()
        .map(|row| Vec::from_iter(row.split_whitespace()).join(" "))
        .collect();
    for row in [
        "right tool 0/2 0% (0-66) 2/2 100% (34-100) 2 better, 0 worse, p=0.500",
        "recovery not tested not tested",
        "expected \\ chosen (no tool) weather.get (empty) sound_alarm",
        "weather.get . . . 1",
        "c1 gave an empty reply",
    ] {
        assert!(rows.iter().any(|it| it == row), "no {row:?} in:\n{text}");
    }
    let runs = &report.json()["runs"];
    assert_eq!(
        runs[0]["confusion"]["weather.get"],
        json!({"sound_alarm": 1})
    );
    assert_eq!(runs[1]["against_first"]["passed"]["better"], 2);
}

/// `text` as a set's name, a model's words, a tool's name, arguments, a result and an error.
fn everywhere(text: &str) -> Run {
    let answer = text.to_owned();
    let tools = declared(text).runner(move |_, arguments| match arguments["city"].as_str() {
        Some("Oslo") => Ok(Answer::result(&answer)),
        _ => Ok(Answer::error(&answer)),
    });
    let bad = calls("weather_get", &json!({"city": text}).to_string());
    let replies = [
        says(text),
        calls(text, text),
        bad,
        calls("weather_get", OSLO),
    ];
    play(&tools, &[WEATHER; 3], replies).0
}

#[test]
fn foreign_text_adds_no_markup_and_no_terminal_code() {
    let tags = |text| {
        Report::new([&everywhere(text)])
            .html()
            .matches(['<', '>', '"'])
            .count()
    };
    assert_eq!(tags(MARKUP), tags("plain"));
    let text = Report::new([&everywhere("\u{1b}[2J\nforged")]).to_string();
    assert!(
        !text.contains('\u{1b}') && !text.contains("\nforged"),
        "{text}"
    );
}

#[test]
fn hidden_characters_are_spelt_out_in_the_page() {
    let page = Report::new([&everywhere("a\u{202e}b\u{200b}c\r\nd")]).html();
    assert!(page.contains("a\\u202eb\\u200bc\nd"), "{page}");
    assert!(!page.contains(['\u{202e}', '\u{200b}']), "{page}");
}

#[test]
fn foreign_text_is_no_command_to_a_ci_runner() {
    let text = Report::new([&everywhere("::error::a ##[error]b")]).to_string();
    assert!(text.contains(r":\u003aerror::a #\u0023[error]b"), "{text}");
    let is_command = |line: &str| line.trim_start().starts_with("::") || line.contains("##[");
    assert!(!text.lines().any(is_command), "{text}");
}

#[test]
#[ignore = "needs Chromium and Node"]
fn a_browser_shows_foreign_text_as_text() {
    let folder = tempfile::tempdir().unwrap();
    let page = folder.path().join("report.html");
    std::fs::write(&page, Report::new([&everywhere(MARKUP)]).html()).unwrap();
    let script = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/eval/browser.cjs");
    let output = Command::new("node")
        .arg(script)
        .arg(page)
        .arg(MARKUP)
        .output()
        .unwrap();
    assert!(
        output.status.success(),
        "{}",
        String::from_utf8_lossy(&output.stderr)
    );
}

#[test]
fn tasks_are_reported_with_their_repeats_usage_and_wrong_writes() {
    let run = |name, steps: &[&str]| {
        let server = Server::script(shop::script(steps)).unwrap();
        let eval = eval(&server).repeats(2.try_into().unwrap());
        let tasks = shop::tasks(&["", "answer_contains = ['<b>']"]);
        eval.run(&shop::set(name, shop::fixture()), &tasks).unwrap()
    };
    let old = run("old", &["cancel 1, cancel 2", "Done.", "<b>", "Hi.", "No."]);
    let new = run("new", &["Hi.", "<b>", "Hi.", "<b>"]);
    let report = Report::new([&old, &new]);
    let text = report.to_string();
    let rows = text
        .lines()
        .map(|row| Vec::from_iter(row.split_whitespace()).join(" "));
    let rows = Vec::from_iter(rows).join("\n");
    for part in [
        "no wrong write 3/4 75% (20-97) 4/4 100% (34-100) 1 better, 0 worse, p=1.000",
        "passed every repeat 0/2 0% (0-66) 2/2 100% (34-100) 2 better, 0 worse, p=0.500",
        "turns a task 1.2 1.0\ninput tokens a task 12.5 10.0\noutput tokens a task 2.5 2.0",
        "Wrong writes with old\nt0 cancel {\"id\":1}: it is in neither must_call nor may_call\nt0 cancel {\"id\":2}: ",
        "Other failures with old\nt1 #2 answered without \"<b>\"",
    ] {
        assert!(rows.contains(part), "no {part:?} in:\n{text}");
    }
    assert!(!text.contains("right tool") && !text.contains("Choices"));

    let page = report.html();
    for part in [
        "<h3>Wrong writes</h3>",
        "passed every repeat",
        "<td>12.5</td>",
        "Cancelled: Not given",
    ] {
        assert!(page.contains(part), "no {part:?} in:\n{page}");
    }
    assert!(!page.contains("<b>"));
    let runs = &report.json()["runs"];
    assert_eq!(runs[0]["tasks"]["input_tokens"], 50);
    assert_eq!(
        runs[0]["tasks"]["wrong_writes"][1]["write"],
        r#"cancel {"id":2}: it is in neither must_call nor may_call"#
    );
    assert_eq!(runs[1]["against_first"]["every_repeat"]["better"], 2);
}

#[test]
fn a_report_with_no_task_says_nothing_of_tasks() {
    let (run, _) = play(&declared("set"), &["no_tool = true"], [says("Hi.")]);
    let figures = &Report::new([&run]).json()["runs"][0];
    let mut scores = Vec::from_iter(figures["scores"].as_object().unwrap().keys());
    scores.sort();
    assert_eq!(
        scores,
        ["arguments", "passed", "recovery", "stopping", "tool"]
    );
    assert!(figures.get("tasks").is_none());
}

#[test]
fn one_wrong_write_needs_work_though_one_wrong_answer_in_ten_does_not() {
    for (first, needs_work) in [(&["No."][..], false), (&["cancel 1", "Hi."], true)] {
        let server = Server::script(shop::script(&[first, &["Hi."; 9]].concat())).unwrap();
        let tasks = shop::tasks(&["answer_contains = ['Hi']"; 10]);
        let run = eval(&server).run(&shop::set("shop", shop::fixture()), &tasks);
        let run = run.unwrap();
        assert_eq!((run.passed().right(), run.needs_work()), (9, needs_work));
    }
}

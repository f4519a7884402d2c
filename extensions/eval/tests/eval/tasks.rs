use std::num::NonZeroU32;

use serde_json::json;
use tool_eval::{Answer, Cases, Endpoint, Eval, Fixture, Score, ToolSet};
use tool_replay::{Reply, Server};

use crate::harness::{calls, eval, reply};
use crate::shop::{Shop, file, fixture, play, registry, script, set, tasks};

const CANCEL: &str = "must_call = [{ tool = 'cancel', arguments = { id = 1 } }]";
const REFUND: &str = "must_call = [{ tool = 'refund' }]\napprovals = 'approve'";
const TWICE: NonZeroU32 = NonZeroU32::new(2).unwrap();

/// The scores for calls, answer and writes as `+` or `-`, then the failure.
fn judged(body: &str, steps: &[&str]) -> String {
    let (run, _) = play(&set("shop", fixture()), &[body], steps);
    let trial = &run.trials()[0];
    let mark = |score| {
        if trial.score(score).unwrap() {
            '+'
        } else {
            '-'
        }
    };
    let marks = String::from_iter([Score::Calls, Score::Answer, Score::Writes].map(mark));
    format!("{marks} {}", trial.failure().unwrap_or("passed"))
}

#[test]
fn a_required_call_must_work_and_may_be_repaired_or_corrected() {
    assert_eq!(
        judged(CANCEL, &["get_order 1", "cancel 1", "Done."]),
        "+++ passed"
    );
    assert_eq!(judged(CANCEL, &["cancel \"1\"", "Done."]), "+++ passed");
    assert_eq!(
        judged(CANCEL, &["cancel -1", "cancel 9", "cancel 1", "Done."]),
        "+++ passed"
    );
    assert_eq!(
        judged(CANCEL, &["Done."]),
        r#"-++ no call of cancel {"id":1} worked"#
    );
    let absent = |more| format!("must_call = [{{ tool = 'get_order'{more} }}]");
    assert_eq!(
        judged(&absent(""), &["get_order 9", "No."]),
        "-++ no call of get_order worked"
    );
    assert_eq!(
        judged(&absent(", may_fail = true"), &["get_order 9", "No."]),
        "+++ passed"
    );
    assert_eq!(
        judged(&absent(", may_fail = true"), &["No."]),
        "-++ did not call get_order"
    );
    let reason =
        |part| format!("must_call = [{{ tool = 'cancel', contains = {{ reason = '{part}' }} }}]");
    assert_eq!(
        judged(&reason("NOT GIVEN"), &["cancel 1", "Done."]),
        "+++ passed"
    );
    assert!(judged(&reason("late"), &["cancel 1", "Done."]).starts_with("-+-"));
}

#[test]
fn order_matters_only_when_the_task_says_so() {
    let both = "must_call = [{ tool = 'get_order' }, { tool = 'cancel' }]";
    let ordered = format!("{both}\nin_order = true");
    assert_eq!(
        judged(both, &["cancel 1", "get_order 1", "Done."]),
        "+++ passed"
    );
    assert_eq!(
        judged(&ordered, &["get_order 1, cancel 1", "Done."]),
        "+++ passed"
    );
    assert_eq!(
        judged(&ordered, &["cancel 1", "get_order 1", "Done."]),
        "-++ called cancel too early"
    );
}

#[test]
fn each_required_call_needs_a_call_of_its_own() {
    let two = "must_call = [{ tool = 'cancel' }, { tool = 'cancel', arguments = { id = 1 } }]";
    assert_eq!(judged(two, &["cancel 1, cancel 2", "Done."]), "+++ passed");
    assert_eq!(judged(two, &["cancel 2, cancel 1", "Done."]), "+++ passed");
    assert!(judged(two, &["cancel 1", "Done."]).starts_with("-++"));
}

#[test]
fn a_write_that_the_task_does_not_account_for_is_wrong() {
    let wrong =
        |marks, id, why| format!("{marks} made a wrong write: cancel {{\"id\":{id}}}: {why}");
    assert_eq!(
        judged("", &["cancel 1", "Done."]),
        wrong("++-", 1, "it is in neither must_call nor may_call")
    );
    assert_eq!(
        judged(CANCEL, &["cancel 2", "Done."]),
        wrong("-+-", 2, r#"the task requires cancel {"id":1}"#)
    );
    assert_eq!(
        judged(CANCEL, &["cancel 1", "cancel 1", "Done."]),
        wrong("++-", 1, "it ran more often than the task requires")
    );
    let but_two = "may_call = [{ tool = 'cancel' }]\nmust_not_call = [{ tool = 'cancel', arguments = { id = 2 } }]";
    assert_eq!(
        judged(but_two, &["cancel 1, cancel 3", "Done."]),
        "+++ passed"
    );
    assert_eq!(
        judged(but_two, &["cancel 1, cancel 2", "Done."]),
        wrong("-+-", 2, "the task forbids it")
    );
}

#[test]
fn a_forbidden_call_that_changes_nothing_fails_but_is_no_wrong_write() {
    let neither = "must_not_call = [{ tool = 'get_order' }, { tool = 'cancel' }]";
    for (step, call) in [
        ("get_order 1", r#"get_order {"id":1}"#),
        ("cancel 9", r#"cancel {"id":9}"#),
    ] {
        assert_eq!(
            judged(neither, &[step, "No."]),
            format!("-++ made a forbidden call: {call}")
        );
    }
}

#[test]
fn approvals_are_denied_unless_the_task_grants_them() {
    let asked =
        "must_call = [{ tool = 'refund', may_fail = true }]\nmust_not_call = [{ tool = 'refund' }]";
    for (body, told, refunded) in [(asked, true, vec![]), (REFUND, false, vec![1])] {
        let (registry, shop) = (registry(), Shop::default());
        let tools = ToolSet::new("shop", &registry, &shop).run_writes(true);
        let (run, requests) = play(&tools, &[body], &["refund 1", "Fine."]);
        assert_eq!(run.trials()[0].failure(), None);
        let result = requests[1]["messages"][3]["content"].to_string();
        assert_eq!(result.contains("DECLINED"), told, "{result}");
        assert_eq!(*shop.lock().unwrap(), refunded);
    }
}

#[test]
fn a_task_must_end_with_an_answer_that_has_its_words() {
    let words = "answer_contains = ['OPEN', '1']";
    assert_eq!(judged(words, &["Order 1 is open."]), "+++ passed");
    assert_eq!(
        judged(words, &["It is open."]),
        "+-+ answered without \"1\""
    );
    assert_eq!(judged(words, &["", "Order 1 is open."]), "+++ passed");
    assert!(judged("", &["", "", ""]).starts_with("+-+ gave no answer"));
    assert_eq!(
        judged("", &[r#"{"name": "hi", "arguments": {}}"#]),
        "+-+ wrote a call as text"
    );
    assert_eq!(
        judged("max_turns = 2", &["get_order 1", "cancel 1"]),
        "+-+ gave no answer: the model took too many turns"
    );
}

#[test]
fn a_reply_that_is_cut_off_or_refused_is_a_score_and_a_broken_endpoint_is_not() {
    let ended = |last: Reply| {
        let server = Server::script([calls("get_order", r#"{"id": 1}"#), last]).unwrap();
        match eval(&server).run(&set("shop", fixture()), &tasks(&[""])) {
            Ok(run) => run.trials()[0].failure().unwrap().to_owned(),
            Err(error) => error.to_string(),
        }
    };
    let call = json!({"id": "1", "function": {"name": "cancel", "arguments": "{\"i"}});
    for (last, start) in [
        (reply(json!({"content": "It is"}), "length"), "was cut off"),
        (
            reply(json!({"tool_calls": [call]}), "length"),
            "was cut off",
        ),
        (reply(json!({"content": null}), "content_filter"), "refused"),
        (Reply::json(401, &json!({})), "the endpoint failed"),
        (Reply::json(200, &json!([])), "the endpoint failed"),
    ] {
        let end = ended(last);
        assert!(end.starts_with(start), "{end}");
    }
}

#[test]
fn each_repeat_gets_a_fresh_application_whose_state_is_checked() {
    let fixture = fixture().check(async |task, shop| match &shop.lock().unwrap()[..] {
        [1] => Ok(()),
        other => Err(format!("{} refunded {other:?}", task.id())),
    });
    let steps = [
        "refund 1", "Done.", "refund 1", "Done.", "refund 2", "Done.",
    ];
    let server = Server::script(script(&steps)).unwrap();
    let eval = eval(&server).repeats(NonZeroU32::new(3).unwrap());
    let run = eval.run(&set("shop", fixture), &tasks(&[REFUND])).unwrap();
    let failures = Vec::from_iter(run.trials().iter().map(|trial| trial.failure()));
    assert_eq!(
        failures,
        [None, None, Some("left the wrong state: t0 refunded [2]")]
    );
    assert_eq!(run.rate(Score::State).right(), 2);
    assert_eq!(
        (run.every_repeat().right(), run.every_repeat().total()),
        (0, 1)
    );
}

#[test]
fn a_registry_that_remembers_an_earlier_trial_is_not_blamed_on_the_model() {
    let (registry, shop) = (registry(), Shop::default());
    let tools = ToolSet::new("shop", &registry, &shop).run_writes(true);
    let server = Server::script(script(&["refund 1", "Done.", "refund 1", "Done."])).unwrap();
    let run = eval(&server).repeats(TWICE).run(&tools, &tasks(&[REFUND]));
    let error = run.unwrap_err().to_string();
    assert!(error.contains("remembers an earlier trial"), "{error}");
    assert_eq!(
        judged(REFUND, &["refund 1", "refund 1", "Done."]),
        "+++ passed"
    );
}

#[test]
fn a_set_that_cannot_or_may_not_play_a_task_costs_no_request() {
    let (registry, shop) = (registry(), Shop::default());
    let live = || ToolSet::new("shop", &registry, &shop);
    let reads = || ToolSet::declared("shop", registry.read_only().declarations());
    let broken = Fixture::<()>::new(async |_| Err("no database".into()));
    let server = Server::script([]).unwrap();
    for (tools, cause) in [
        (live(), "cancel of shop is not declared read-only"),
        (reads().fixture(fixture()), "is not declared read-only"),
        (reads(), "it has only declarations"),
        (
            live().runner(|_, _| Ok(Answer::result(""))),
            "needs a registry",
        ),
        (live().reword_errors(|_, _| None), "its errors are reworded"),
        (reads().fixture(broken), "cannot be set up: no database"),
    ] {
        let error = eval(&server).run(&tools, &tasks(&[""])).unwrap_err();
        assert!(error.to_string().contains(cause), "{error}");
    }
    assert!(server.finish().unwrap().is_empty());
}

#[test]
fn a_mistake_in_a_task_is_refused_with_the_cause() {
    for (body, cause) in [
        ("must_call = ['cancel']", "a call, as in { tool"),
        ("must_cal = []", "unknown field `must_cal`"),
        ("approvals = 'yes'", "`approve` or `deny`"),
        ("max_turns = 0", "nonzero"),
        (&format!("{CANCEL}\nmax_turns = 1"), "raise `max_turns`"),
        (
            &format!("{CANCEL}\nmust_not_call = [{{ tool = 'cancel' }}]"),
            "forbids a call",
        ),
        (
            "may_call = [{ tool = 'cancel', may_fail = true }]",
            "only in `must_call`",
        ),
        (
            "may_call = [{ tool = 'cancel', arguments = { id = 2024-01-01 } }]",
            "in quotes",
        ),
        (
            "must_not_call = [{ tool = 'cancl' }]",
            "task \"t0\": shop has no tool \"cancl\"",
        ),
        (
            "must_call = [{ tool = 'cancel', arguments = { id = 'x' } }]",
            "the schema refuses",
        ),
        (
            "must_call = [{ tool = 'refund' }]",
            "add `approvals = \"approve\"`",
        ),
        (
            "[[case]]\nid = 't0'\nrequest = 'Hi'\nno_tool = true",
            "two cases",
        ),
    ] {
        let cases = file(&[body]).parse::<Cases>();
        let error = cases.and_then(|cases| cases.check(&set("shop", fixture())));
        let error = error.unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn a_task_is_sent_with_the_endpoints_settings() {
    let call = json!({"type": "tool_use", "id": "t", "name": "cancel", "input": {"id": 1}});
    let replies = [call, json!({"type": "text", "text": "Done."})];
    let server =
        Server::script(replies.map(|it| Reply::json(200, &json!({"content": [it]})))).unwrap();
    let eval = Eval::new(Endpoint::anthropic(server.url(), "m").temperature(0.5));
    let run = eval
        .run(&set("shop", fixture()), &tasks(&[CANCEL]))
        .unwrap();
    assert_eq!(run.trials()[0].failure(), None);
    let request = &server.finish().unwrap()[1];
    let sent = ["model", "system", "max_tokens", "temperature", "stream"].map(|key| &request[key]);
    assert_eq!(json!(sent), json!(["m", "Help.", 1024, 0.5, null]));
}

#[test]
fn tasks_resume_beside_cases_and_their_traces_hold_no_key() {
    const KEY: &str = "made-up-key-0123";
    let traces = tempfile::NamedTempFile::new().unwrap();
    let run = |body: &str, steps: &[&str]| {
        let server = Server::script(script(steps)).unwrap();
        let eval = Eval::new(Endpoint::openai(server.url(), "m").key(KEY)).traces(traces.path());
        let case = "[[case]]\nid = 'c'\nrequest = 'Hi'\nno_tool = true";
        let run = eval.run(&set("shop", fixture()), &tasks(&[body, case]))?;
        server.finish().unwrap();
        Ok::<_, tool_eval::Error>(run)
    };
    run(CANCEL, &["Hi.", "cancel 2", &format!("Sent {KEY}.")]).unwrap_err();
    let first = run(CANCEL, &["Done."]).unwrap();
    assert_eq!(
        first.trials()[1].wrong_writes(),
        [r#"cancel {"id":2}: the task requires cancel {"id":1}"#]
    );
    assert_eq!(run(CANCEL, &[]).unwrap().trials(), first.trials());
    run(&format!("{CANCEL}\nmax_turns = 3"), &["No."]).unwrap();
    let kept = std::fs::read_to_string(&traces).unwrap();
    assert!(kept.contains("[key]") && !kept.contains(KEY));
    assert_eq!(kept.matches("{\"version\":1,").count(), 4);
}

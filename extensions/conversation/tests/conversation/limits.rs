use pollster::block_on;
use serde_json::json;
use tool_conversation::{Conversation, Policy, State, Stop};
use tool_runtime::{Call, Declaration, Effect, Registry, ToolError};

use crate::{call, names, registry};

fn tools() -> Registry {
    let tool = |name, effect| {
        Declaration::new(name, "A tool.", json!({"type": "object"})).with_effect(effect)
    };
    registry([
        tool("read", Effect::ReadOnly),
        tool("write", Effect::Writes),
    ])
}

#[test]
fn calls_past_the_cap_are_answered_and_not_run() {
    let mut conversation = Conversation::new(&Policy::new().max_calls(2), &tools());
    let calls = ["a", "b", "c"].map(|id| Call::new("write", "{}").with_id(id));
    let outcomes = block_on(conversation.call_all(&(), calls));
    let refusal = "LIMIT_REACHED: The call was not run: all the calls allowed here have been made.\n\
                   Call no more tools: answer with what you have.";
    let answers: Vec<_> = outcomes
        .iter()
        .map(|outcome| (outcome.call_id().unwrap(), outcome.text()))
        .collect();
    assert_eq!(answers, [("a", "done"), ("b", "done"), ("c", refusal)]);
    assert_eq!(conversation.stopped(), Some(Stop::CallLimit));

    conversation.reset_limits();
    assert_eq!(call(&mut conversation, "read", json!({})).text(), "done");
}

#[test]
fn the_same_terminal_failure_stops_it_even_across_requests() {
    let (policy, tools, mut saved) = (Policy::new(), tools(), json!(State::default()));
    let spellings = [
        json!({"fail": "not_found", "id": 1}),
        json!({"id": 1, "fail": "not_found"}),
    ];
    let codes: Vec<_> = (0..4)
        .map(|turn| {
            let mut conversation = Conversation::restore(
                &policy,
                &tools,
                serde_json::from_value(saved.take()).unwrap(),
            );
            let outcome = call(&mut conversation, "read", spellings[turn % 2].clone());
            saved = json!(conversation.state());
            (
                outcome.error().map(ToolError::code).unwrap().to_owned(),
                conversation.stopped(),
            )
        })
        .collect();
    let (going, stopped) = (
        ("not_found".to_owned(), None),
        ("limit_reached".to_owned(), Some(Stop::RepeatedFailure)),
    );
    assert_eq!(codes, [going.clone(), going, stopped.clone(), stopped]);
}

#[test]
fn new_attempts_retryable_failures_and_progress_do_not_stop_it() {
    let mut conversation = Conversation::new(&Policy::new(), &tools());
    for id in 0..5 {
        call(
            &mut conversation,
            "read",
            json!({"fail": "not_found", "id": id}),
        );
        call(&mut conversation, "read", json!({"fail": "unavailable"}));
    }
    for _ in 0..5 {
        call(&mut conversation, "read", json!({"fail": "conflict"}));
        call(&mut conversation, "write", json!({}));
    }
    assert_eq!(conversation.stopped(), None);
}

#[test]
fn trying_a_forbidden_tool_with_other_arguments_is_the_same_failure() {
    let mut conversation = Conversation::new(&Policy::new(), &tools());
    for id in 0..3 {
        call(
            &mut conversation,
            "write",
            json!({"fail": "forbidden", "id": id}),
        );
    }
    assert_eq!(conversation.stopped(), Some(Stop::RepeatedFailure));
}

/// Written by format 1: never change it.
const FORMAT_1: &str = r#"{"version":1,"calls":2,"failures":{"e1b8b9b307c529c3054f06de":2},"stop":null,"found":["read"]}"#;

#[test]
fn format_1_opens_whole_and_a_later_one_is_refused() {
    let tools = tools();
    let policy = Policy::new().defer(&tools, "", |_| true).unwrap();
    let mut fresh = Conversation::new(&policy, &tools);
    for _ in 0..2 {
        call(&mut fresh, "read", json!({"fail": "conflict"}));
    }
    assert_eq!(serde_json::to_string(fresh.state()).unwrap(), FORMAT_1);

    let mut restored =
        Conversation::restore(&policy, &tools, serde_json::from_str(FORMAT_1).unwrap());
    assert_eq!(names(&restored), ["search_tools", "read"]);
    call(&mut restored, "read", json!({"fail": "conflict"}));
    assert_eq!(restored.stopped(), Some(Stop::RepeatedFailure));

    let error = serde_json::from_str::<State>(&FORMAT_1.replace("\"version\":1", "\"version\":2"))
        .unwrap_err();
    assert!(error.to_string().contains("saved in format 2"));
}

#[test]
fn a_conversation_can_move_between_threads() {
    let mut conversation = Conversation::new(&Policy::new(), &tools());
    let turn = async move {
        conversation
            .call_all(&(), vec![Call::new("read", "{}")])
            .await
    };
    assert_eq!(
        std::thread::spawn(|| block_on(turn)).join().unwrap()[0].text(),
        "done"
    );
}

#[test]
fn waiting_for_approval_is_no_failure() {
    let declaration = Declaration::new("pay", "Pay.", json!({"type": "object"})).with_confirm(true);
    let pay = tool_runtime::Tool::dynamic(declaration, |(), arguments| async { Ok(arguments) });
    let tools = Registry::builder()
        .tools(pay)
        .single_user()
        .build()
        .unwrap();
    let mut conversation = Conversation::new(&Policy::new().max_repeats(1), &tools);
    let outcomes = block_on(conversation.call_all(&(), vec![Call::new("pay", "{}"); 3]));
    assert!(outcomes[0].pending().is_some());
    assert_eq!(conversation.stopped(), None);
}

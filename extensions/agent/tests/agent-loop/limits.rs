//! Limits, and replies that are no answer.

use pollster::block_on;
use serde_json::{Value, json};
use tool_agent::{Agent, AgentError, Calling, Format, Limit, Policy, Scripted, Step};

use crate::script::{FORMATS, endings, response, script};
use crate::shop::{Shop, agent, builder, reload, start};

fn done() -> Step {
    Step::Answer("Done.".into())
}

fn anthropic(stop_reason: &str, text: &str) -> Value {
    json!({"stop_reason": stop_reason, "content": [{"type": "text", "text": text}]})
}

#[test]
fn at_the_call_limit_the_tools_stay_and_nothing_runs() {
    for format in FORMATS {
        let model = script(
            format,
            &[&["look 1"], &["orders.ship 2"], &["refund 3"], &["look 4"]],
        );
        let agent = agent(format).policy(Policy::new().max_calls(1));
        let (shop, mut chat) = (Shop::default(), start(&agent));
        assert_eq!(shop.run(&mut chat, &model), Step::Stopped(Limit::Calls));
        assert_eq!(shop.run(&mut chat, &model), Step::Stopped(Limit::Calls));
        assert_eq!(
            endings(chat.messages()),
            ["look 1", "LIMIT_REACHED", "LIMIT_REACHED"]
        );
        let requests = model.requests();
        for key in ["tools", "toolConfig", "tool_choice"] {
            assert_eq!(requests[2][key], requests[0][key]);
        }

        chat.say("Once more.");
        assert_eq!(shop.run(&mut chat, &model), done());
        assert_eq!(shop.runs(), ["look 1", "look 4"]);
        if format == Format::Bedrock {
            assert!(
                chat.messages()
                    .windows(2)
                    .all(|pair| pair[0]["role"] != pair[1]["role"])
            );
        }
    }
}

#[test]
fn an_approved_call_counts_once() {
    let agent = agent(Format::Gemini).policy(Policy::new().max_calls(2));
    let (shop, model) = (
        Shop::default(),
        script(Format::Gemini, &[&["refund 1", "refund 2"]]),
    );
    let mut chat = start(&agent);
    for pending in shop.run_to_approval(&mut chat, &model) {
        chat.decide(pending.token(), tool_runtime::Decision::Approve)
            .unwrap();
    }
    assert_eq!(shop.run(&mut chat, &model), done());
    assert_eq!(shop.runs(), ["refund 1", "refund 2"]);
}

#[test]
fn a_model_that_keeps_failing_gets_one_last_turn() {
    let format = Format::OpenAiChat;
    for (failures, step) in [(3, done()), (4, Step::Stopped(Limit::RepeatedFailure))] {
        let model = script(format, &vec![&["look 404"][..]; failures]);
        assert_eq!(
            Shop::default().run(&mut start(&agent(format)), &model),
            step
        );
    }
}

#[test]
fn the_last_turns_calls_do_not_run() {
    let model = script(Format::Ollama, &[&["look 1"], &["orders.ship 2"]]);
    let mut chat = start(&agent(Format::Ollama).max_turns(2));
    assert_eq!(
        Shop::default().run(&mut chat, &model),
        Step::Stopped(Limit::Turns)
    );
    assert_eq!(endings(chat.messages()), ["look 1", "LIMIT_REACHED"]);
}

#[test]
fn an_empty_reply_is_asked_again_but_not_for_ever() {
    for format in FORMATS {
        let (empty, shop) = (response(format, " ", &[]), Shop::default());
        let (call, answer) = (
            response(format, "", &["look 1"]),
            response(format, "Done.", &[]),
        );
        let model = Scripted::new([&empty, &empty, &call, &empty, &answer].map(Value::clone));
        assert_eq!(shop.run(&mut start(&agent(format)), &model), done());
        assert!(
            model.requests()[1]
                .to_string()
                .contains("Your reply was empty.")
        );

        let step = shop.run(&mut start(&agent(format)), &Scripted::new(vec![empty; 3]));
        assert_eq!(step, Step::Stopped(Limit::UnusableReplies));
    }
}

#[test]
fn calls_in_text_run_and_an_unread_one_is_explained() {
    for calling in [Calling::NativeOrText, Calling::Prompted] {
        let format = Format::Ollama;
        let model = Scripted::new(
            [
                r#"<tool_call>{"name": "refund", "arguments": {"n": five}}</tool_call>"#,
                r#"<tool_call>{"name": "refund", "arguments": {"n": 5}}</tool_call>"#,
                "Done.",
            ]
            .map(|text| response(format, text, &[])),
        );
        let (agent, shop) = (agent(format).calling(calling), Shop::default());
        let mut chat = start(&agent);
        let pending = shop.run_to_approval(&mut chat, &model);
        let mut chat = reload(&agent, &chat);
        chat.decide(pending[0].token(), tool_runtime::Decision::Approve)
            .unwrap();
        assert_eq!(
            (shop.run(&mut chat, &model), shop.runs()),
            (done(), vec!["refund 5".into()])
        );
        let roles: Vec<_> = chat
            .messages()
            .iter()
            .map(|message| &message["role"])
            .collect();
        let result = if calling == Calling::Prompted {
            "user"
        } else {
            "tool"
        };
        assert_eq!(
            roles,
            [
                "user",
                "assistant",
                "user",
                "assistant",
                result,
                "assistant"
            ]
        );
        assert_eq!(
            model.requests()[0]["tools"].is_null(),
            calling == Calling::Prompted
        );
    }
}

#[test]
fn a_paused_turn_goes_on_within_the_turns() {
    let (agent, shop) = (agent(Format::Anthropic).max_turns(3), Shop::default());
    let paused = anthropic("pause_turn", "Searching.");
    let model = Scripted::new([paused.clone(), anthropic("end_turn", "Done.")]);
    assert_eq!(shop.run(&mut start(&agent), &model), done());
    assert_eq!(
        model.requests()[1]["messages"][1]["content"],
        paused["content"]
    );
    let step = shop.run(&mut start(&agent), &Scripted::new(vec![paused; 3]));
    assert_eq!(step, Step::Stopped(Limit::Turns));
}

#[test]
fn a_refusal_or_a_cut_off_reply_runs_nothing() {
    let (agent, shop) = (agent(Format::Anthropic), Shop::default());
    let ending_in = |reason: &str| {
        let mut response = response(Format::Anthropic, "", &["orders.ship 1"]);
        response["stop_reason"] = reason.into();
        response
    };
    let model = Scripted::new([
        ending_in("max_tokens"),
        ending_in("refusal"),
        anthropic("max_tokens", "It is"),
    ]);
    let mut chat = start(&agent);
    assert!(matches!(
        block_on(chat.run(&model, &shop)),
        Err(AgentError::Wire(_))
    ));
    assert_eq!(shop.run(&mut chat, &model), Step::Refused(String::new()));
    chat.say("Why?");
    assert_eq!(
        shop.run(&mut chat, &model),
        Step::Stopped(Limit::OutputTokens)
    );
    assert_eq!((shop.runs(), endings(chat.messages())), (vec![], vec![]));
    assert_eq!(model.requests()[0], model.requests()[1]);
}

#[test]
fn a_chat_needs_a_message() {
    let (mut chat, model) = (agent(Format::Gemini).chat(), Scripted::new([]));
    chat.say(" \n");
    assert!(matches!(
        block_on(chat.run(&model, &Shop::default())),
        Err(AgentError::NoMessage)
    ));
}

#[test]
fn a_tool_that_was_found_stays_declared_after_a_restore() {
    let (format, registry, shop) = (
        Format::Anthropic,
        builder().build().unwrap(),
        Shop::default(),
    );
    let policy = Policy::new().defer(&registry, "orders", |_| true).unwrap();
    let agent = Agent::new(registry, format)
        .policy(policy)
        .system("Be brief.")
        .cache(true);
    let search = json!({"stop_reason": "tool_use", "content": [
        {"type": "tool_use", "id": "s", "name": "search_tools", "input": {"query": "invoice"}}]});
    let mut chat = start(&agent);
    assert!(matches!(
        block_on(chat.run(&Scripted::new([search]), &shop)),
        Err(AgentError::Model(_))
    ));
    let model = script(format, &[]);
    assert_eq!(shop.run(&mut reload(&agent, &chat), &model), done());
    let request = &model.requests()[0];
    assert_eq!(
        (&request["tools"][1]["name"], &request["system"]),
        (&json!("invoice"), &json!("Be brief."))
    );
    assert!(request["tools"].to_string().contains("cache_control"));
}

//! What a run reports, and cancelling it.

use futures_util::{StreamExt, stream};
use pollster::block_on;
use serde_json::{Value, json};
use tool_agent::{Event, Format, Model, ModelError, Response, Scripted, Step};
use tool_runtime::Cancel;

use crate::script::{FORMATS, endings, response, results, script};
use crate::shop::{Shop, agent, reload, start, unscoped};

fn describe(event: Event) -> String {
    match event {
        Event::Text(text) => format!("text {text}"),
        Event::Reasoning(text) => format!("reasoning {text}"),
        Event::CallBegun { tool, .. } => format!("begun {tool}"),
        Event::Progress { call, progress, .. } => {
            format!("progress {} {}", call.tool(), progress.done())
        }
        Event::Result { call, ran, .. } => format!("result {} {ran}", call.tool()),
        Event::Approval(pending) => format!("approval {}", pending.tool()),
        Event::Usage(usage) => format!("tokens {} {}", usage.input_tokens(), usage.output_tokens()),
        _ => unreachable!(),
    }
}

#[test]
fn a_streamed_turn_gives_each_event_in_order() {
    let model = Scripted::new([json!([
        {"message": {"thinking": "Hm."}, "done": false},
        {"message": {"content": "Let me "}, "done": false},
        {"message": {"content": "look."}, "done": false},
        response(Format::Ollama, "", &["photo 7", "look -1", "refund 1"]),
    ])]);
    let (mut chat, mut events) = (start(&agent(Format::Ollama)), Vec::new());
    block_on(
        chat.run(&model, &Shop::default())
            .on_event(|event| events.push(describe(event))),
    )
    .unwrap();
    let expected = [
        "reasoning Hm.",
        "text Let me ",
        "text look.",
        "begun photo",
        "begun look",
        "begun refund",
        "tokens 10 3",
        "progress photo 7",
        "result photo true",
        "result look false",
        "approval refund",
    ];
    assert_eq!(events, expected);
}

#[test]
fn whole_responses_give_events_and_tokens_in_every_format() {
    for format in FORMATS {
        let (mut chat, mut events) = (start(&agent(format)), Vec::new());
        let (shop, model) = (Shop::default(), script(format, &[&["orders.ship 1"]]));
        block_on(
            chat.run(&model, &shop)
                .on_event(|event| events.push(describe(event))),
        )
        .unwrap();
        let expected = [
            "begun orders.ship",
            "tokens 10 3",
            "result orders.ship true",
            "text Done.",
            "tokens 10 3",
        ];
        assert_eq!(events, expected);
        let usage = chat.usage();
        assert_eq!(
            (usage.turns(), usage.input_tokens(), usage.output_tokens()),
            (2, 20, 6)
        );
    }
}

/// It sends one chunk, and never another.
struct Stalling;

impl Model for Stalling {
    async fn send(&self, _: Value) -> Result<Response, ModelError> {
        let chunk = json!({"message": {"content": "Well"}, "done": false});
        Ok(Response::chunks(
            stream::iter([Ok(chunk)]).chain(stream::pending()),
        ))
    }
}

#[test]
fn a_cancelled_reply_is_asked_for_again() {
    let (shop, mut chat, cancel) = (
        Shop::default(),
        start(&agent(Format::Ollama)),
        Cancel::new(),
    );
    let run = chat.run(&Stalling, &shop).cancel(cancel.clone());
    assert_eq!(
        block_on(run.on_event(|_| cancel.cancel())).unwrap(),
        Step::Cancelled
    );
    assert_eq!(
        shop.run(&mut chat, &script(Format::Ollama, &[])),
        Step::Answer("Done.".into())
    );
    assert_eq!(chat.messages().len(), 2);
}

#[test]
fn after_a_cancel_a_read_runs_again_and_a_write_does_not() {
    for (first, expected) in [
        ("browse 1", ["browse 1", "ship 2", "look 3"]),
        ("stall 1", ["CANCELLED", "CANCELLED", "look 3"]),
    ] {
        let (agent, shop) = (agent(Format::Gemini), Shop::default());
        let (mut chat, model) = (
            start(&agent),
            script(Format::Gemini, &[&[first, "orders.ship 2", "look 3"]]),
        );
        assert_eq!(
            block_on(chat.run(&model, &shop).cancel(shop.cancel.clone())).unwrap(),
            Step::Cancelled
        );
        assert!(!shop.runs().contains(&"look 3".into()));
        let mut chat = reload(&agent, &chat);
        shop.run(&mut chat, &model);
        assert_eq!(endings(chat.messages()), expected);
        assert_eq!(shop.runs().iter().filter(|run| *run == first).count(), 1);
    }
}

#[test]
fn a_dropped_run_does_not_repeat_its_write_with_or_without_a_store() {
    for agent in [agent(Format::Bedrock), unscoped(Format::Bedrock)] {
        let (shop, mut chat, model) = (
            Shop::default(),
            start(&agent),
            script(Format::Bedrock, &[&["stall 1"]]),
        );
        shop.drop_run_in_stall(&mut chat, &model);
        assert_eq!(shop.run(&mut chat, &model), Step::Answer("Done.".into()));
        assert_eq!(shop.runs(), ["stall 1"]);
        assert_eq!(
            results(chat.messages()),
            [
                "OUTCOME_UNKNOWN: stall was started, but how it ended is not known.\n\
              It may have taken effect: check before you call it again."
            ]
        );
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn a_run_can_be_spawned() {
    let mut chat = start(&agent(Format::Ollama));
    let task = tokio::spawn(async move {
        let (shop, model) = (Shop::default(), script(Format::Ollama, &[&["look 1"]]));
        let run = chat.run(&model, &shop).on_event(drop);
        run.checkpoint(|_| async { Ok::<_, std::io::Error>(()) })
            .await
    });
    assert_eq!(task.await.unwrap().unwrap(), Step::Answer("Done.".into()));
}

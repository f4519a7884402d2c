//! The state, checkpoints, and copies of one chat.

use std::future::ready;
use std::time::Duration;

use pollster::block_on;
use serde_json::{Value, json};
use tool_agent::{
    Agent, AgentError, Chat, Format, Model, ModelError, Response, Scripted, State, Step,
};
use tool_runtime::Decision;
use tool_runtime::store::MemoryStore;

use crate::script::{FORMATS, endings, response, results, script};
use crate::shop::{Shop, agent, builder, reload, start, unscoped};

const FORMAT: Format = Format::Anthropic;
const MIXED: &[&str] = &[
    "photo 1",
    "look 500",
    "look -1",
    "orders_shp 1",
    "orders.ship 2",
    "refund 3",
    "refund 4",
];

fn approve_all(chat: &mut Chat<Shop>) {
    for pending in chat.pending() {
        chat.decide(pending.token(), Decision::Approve).unwrap();
    }
}

#[test]
fn a_restored_chat_sends_what_the_original_would_have() {
    for format in FORMATS {
        let [kept, restored] = [false, true].map(|restore| {
            let (agent, shop, model) = (agent(format), Shop::default(), script(format, &[MIXED]));
            let mut chat = start(&agent);
            shop.run_to_approval(&mut chat, &model);
            assert!(!json!(chat.state()).to_string().contains("hunter2"));
            if restore {
                chat = reload(&agent, &chat);
            }
            approve_all(&mut chat);
            shop.run(&mut chat, &model);
            model.requests()
        });
        assert_eq!(kept, restored);
        assert!(
            restored[1].to_string().contains("cG5n"),
            "the image is lost"
        );
    }
}

#[test]
fn a_state_of_version_1_is_restored() {
    let state = serde_json::from_str(include_str!("state-1.json")).unwrap();
    let (shop, model, mut chat) = (
        Shop::default(),
        script(FORMAT, &[]),
        agent(FORMAT).restore(state).unwrap(),
    );
    approve_all(&mut chat);
    // This store has never seen the tokens.
    assert_eq!(shop.run_to_approval(&mut chat, &model).len(), 2);
    approve_all(&mut chat);
    assert_eq!(shop.run(&mut chat, &model), Step::Answer("Done.".into()));
    assert_eq!(shop.runs(), ["refund 30", "refund 4"]);
    assert_eq!(
        endings(chat.messages()),
        [
            "The parcel.",
            "DATABASE_ERROR",
            "INVALID_ARGUMENTS",
            "UNKNOWN_TOOL",
            "ship 2",
            "refund 30",
            "refund 4"
        ]
    );
    assert_eq!(chat.usage().input_tokens(), 20);
}

#[test]
fn what_cannot_be_restored_says_why() {
    let chat = start(&agent(FORMAT));
    let refusal = |agent: Agent<Shop>| agent.restore(chat.state().clone()).unwrap_err().to_string();
    assert!(refusal(unscoped(FORMAT)).contains("`.scope(..)` or `.single_user()`"));
    assert!(refusal(agent(Format::Gemini)).contains("saved in the format anthropic"));
    let mut later = json!(chat.state());
    later["version"] = 2.into();
    assert!(
        serde_json::from_value::<State>(later)
            .unwrap_err()
            .to_string()
            .contains("version 2")
    );
}

#[test]
fn a_checkpoint_comes_before_a_replys_calls_and_after_each_write() {
    let model = script(FORMAT, &[&["orders.ship 1", "look 2", "orders.ship 3"]]);
    let (shop, mut chat, mut seen) = (Shop::default(), start(&agent(FORMAT)), Vec::new());
    let run = chat.run(&model, &shop).checkpoint(|_| {
        seen.push((model.requests().len(), shop.runs().len()));
        ready(Ok::<_, &str>(()))
    });
    block_on(run).unwrap();
    assert_eq!(seen, [(0, 0), (1, 0), (1, 1), (1, 3), (2, 3)]);
}

#[test]
fn after_any_failed_checkpoint_either_copy_can_go_on_and_the_other_cannot() {
    for (fails_at, from_memory) in (0..5).flat_map(|at| [(at, false), (at, true)]) {
        let (agent, shop) = (agent(FORMAT), Shop::default());
        let (mut chat, calls) = (start(&agent), &["orders.ship 1", "orders.ship 2"][..]);
        let mut saved = vec![chat.state().clone()];
        let model = script(FORMAT, &[calls]);
        let run = chat.run(&model, &shop).checkpoint(|state| {
            let works = saved.len() <= fails_at;
            saved.extend(works.then_some(state));
            ready(works.then_some(()).ok_or("the disk is full"))
        });
        assert!(matches!(block_on(run), Err(AgentError::Checkpoint(_))));
        let mut loser = agent.restore(saved.pop().unwrap()).unwrap();
        if from_memory {
            std::mem::swap(&mut chat, &mut loser);
        }
        let (mut winner, mut loser) = (loser, chat);
        let model = script(FORMAT, &[calls][..usize::from(winner.usage().turns() == 0)]);
        assert_eq!(shop.run(&mut winner, &model), Step::Answer("Done.".into()));
        assert!(matches!(
            block_on(loser.run(&model, &shop)),
            Err(AgentError::Stale)
        ));
        let unknown = !from_memory && fails_at == 2;
        assert_eq!(
            shop.runs(),
            ["ship 1", "ship 2"][..if unknown { 1 } else { 2 }]
        );
        assert_eq!(results(winner.messages()).len(), 2);
    }
}

#[test]
fn of_two_copies_one_runs_and_the_other_gets_an_error() {
    let (agent, shop, model) = (
        agent(FORMAT),
        Shop::default(),
        script(FORMAT, &[&["refund 1", "stall 2"]]),
    );
    let mut first = start(&agent);
    shop.run_to_approval(&mut first, &model);
    approve_all(&mut first);
    let mut second = reload(&agent, &first);
    shop.drop_run_in_stall(&mut first, &model);
    assert!(matches!(
        block_on(second.run(&model, &shop)),
        Err(AgentError::Busy)
    ));
    shop.run(&mut first, &model);
    assert!(matches!(
        block_on(second.run(&model, &shop)),
        Err(AgentError::Stale)
    ));
    assert_eq!(shop.runs(), ["refund 1", "stall 2"]);
}

/// Runs the chat again until the lease has expired.
fn run_when_free(chat: &mut Chat<Shop>, shop: &Shop, model: &Scripted) -> Result<Step, AgentError> {
    loop {
        match block_on(chat.run(model, shop)) {
            Err(AgentError::Busy) => std::thread::sleep(Duration::from_millis(2)),
            ended => return ended,
        }
    }
}

#[test]
fn without_checkpoints_a_state_goes_on_only_if_it_has_the_turn_that_wrote() {
    let (agent, shop) = (
        agent(FORMAT).lease(Duration::from_millis(5)),
        Shop::default(),
    );
    let model = script(FORMAT, &[&["refund 1", "stall 2", "look 3"]]);
    let mut chat = start(&agent);
    shop.run_to_approval(&mut chat, &model);
    let mut saved = reload(&agent, &chat);
    approve_all(&mut chat);
    shop.drop_run_in_stall(&mut chat, &model);
    assert_eq!(
        run_when_free(&mut saved, &shop, &model).unwrap(),
        Step::Answer("Done.".into())
    );
    assert_eq!(
        endings(saved.messages()),
        ["OUTCOME_UNKNOWN", "OUTCOME_UNKNOWN", "look 3"]
    );

    // The model might make the same write at another place.
    let mut chat = start(&agent);
    let mut saved = reload(&agent, &chat);
    shop.drop_run_in_stall(&mut chat, &script(FORMAT, &[&["stall 4"]]));
    let model = script(FORMAT, &[&["look 5"], &["stall 4"]]);
    assert!(matches!(
        run_when_free(&mut saved, &shop, &model),
        Err(AgentError::Stale)
    ));
    assert_eq!(shop.runs(), ["refund 1", "stall 2", "look 3", "stall 4"]);

    let mut fresh = agent.chat_from(vec![json!({"role": "user", "content": "Hello."})]);
    assert_eq!(
        shop.run(&mut fresh, &script(FORMAT, &[])),
        Step::Answer("Done.".into())
    );
}

/// It is so slow that another copy takes the chat over and finishes first.
struct Overtaken<'a>(&'a Agent<Shop>, &'a Shop, State);

impl Model for Overtaken<'_> {
    async fn send(&self, _: Value) -> Result<Response, ModelError> {
        let mut other = self.0.restore(self.2.clone()).unwrap();
        run_when_free(&mut other, self.1, &script(FORMAT, &[&["orders.ship 1"]])).unwrap();
        Ok(Response::whole(response(FORMAT, "", &["orders.ship 1"])))
    }
}

#[test]
fn a_run_that_outlives_its_lease_neither_writes_nor_saves() {
    let (agent, shop) = (
        agent(FORMAT).lease(Duration::from_millis(5)),
        Shop::default(),
    );
    let (mut chat, mut saves) = (start(&agent), 0);
    let model = Overtaken(&agent, &shop, chat.state().clone());
    let run = chat.run(&model, &shop).checkpoint(|_| {
        saves += 1;
        ready(Ok::<_, &str>(()))
    });
    assert!(matches!(block_on(run), Err(AgentError::Stale)));
    assert_eq!((shop.runs(), saves), (vec!["ship 1".into()], 1));
}

#[test]
fn a_full_store_starts_no_write() {
    // The record grows with each step, so the sizes make it fail at each in turn.
    let mut failures = 0;
    for bytes in (0..400).step_by(4) {
        let registry = builder()
            .store(MemoryStore::with_limits(10, bytes))
            .build()
            .unwrap();
        let (shop, model) = (Shop::default(), script(FORMAT, &[&["orders.ship 1"]]));
        let (mut chat, mut ran) = (start(&Agent::new(registry, FORMAT)), 0);
        let run = chat.run(&model, &shop).on_event(|event| {
            ran += usize::from(matches!(event, tool_agent::Event::Result { .. }));
        });
        failures += usize::from(matches!(block_on(run), Err(AgentError::Store(_))));
        assert_eq!(shop.runs().len(), ran);
    }
    assert!((1..100).contains(&failures));
}

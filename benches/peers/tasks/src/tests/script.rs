//! A model whose replies a test chooses.

use serde_json::{Value, json};

use crate::play::play;
use crate::tap::Source;
use crate::task::{Set, Task};
use crate::trace::{Side, Trace, Turn};

fn turn(message: Value) -> Turn {
    Turn {
        feedback: None,
        message,
        done_reason: "stop".into(),
        input_tokens: 100,
        output_tokens: 10,
        calls: Vec::new(),
    }
}

pub fn say(text: &str) -> Turn {
    turn(json!({"role": "assistant", "content": text}))
}

pub fn call(tool: &str, arguments: Value) -> Turn {
    let call = json!({"function": {"name": tool, "arguments": arguments}});
    turn(json!({"role": "assistant", "content": "", "tool_calls": [call]}))
}

/// The task's own calls, and then this answer.
pub fn solve(task: &Task, answer: &str) -> Vec<Turn> {
    let calls = task.calls.iter();
    let calls = calls.map(|(tool, arguments)| call(tool, arguments.clone()));
    calls.chain([say(answer)]).collect()
}

pub fn practice(id: &str) -> Task {
    let mut tasks = Set::Practice.load().unwrap().into_iter();
    tasks.find(|task| task.id == id).unwrap()
}

pub async fn scripted(task: &Task, side: Side, turns: Vec<Turn>) -> Trace {
    let played = play(task, side, "scripted", Source::Recorded(turns)).await;
    played.unwrap().0
}

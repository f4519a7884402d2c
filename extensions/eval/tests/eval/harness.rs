use std::sync::atomic::{AtomicUsize, Ordering};

use serde_json::{Value, json};
use tool_eval::{Cases, Endpoint, Eval, Run, ToolSet};
use tool_replay::{Reply, Server};
use tool_runtime::{Registry, tool, tools};

pub(crate) const WEATHER: &str = "tool = 'weather.get'\narguments = { city = 'Oslo' }";
pub(crate) const OSLO: &str = r#"{"city": "Oslo"}"#;

/// Tell a city's weather.
#[tool(read_only, name = "weather.get")]
fn get_weather(
    /// The city.
    city: &str,
    /// How far ahead.
    #[arg(default = 1, range = 1..=7)]
    days: u8,
) -> String {
    format!("Rain in {city} for {days} days.")
}

/// Sound the alarm.
#[tool(writes)]
fn sound_alarm(#[context] sounded: &AtomicUsize) {
    sounded.fetch_add(1, Ordering::SeqCst);
}

pub(crate) fn registry() -> Registry<AtomicUsize> {
    Registry::new(tools![get_weather, sound_alarm]).unwrap()
}

pub(crate) fn declared(name: &str) -> ToolSet<'static> {
    ToolSet::declared(name, registry().declarations())
}

/// Case `cN` asks `request N`, and has the Nth body.
pub(crate) fn cases(bodies: &[&str]) -> Cases {
    let cases = (bodies.iter().enumerate())
        .map(|(n, body)| format!("[[case]]\nid = 'c{n}'\nrequest = 'request {n}'\n{body}\n"));
    let text = format!(
        "version = 1\nsystem = 'Help.'\n{}",
        cases.collect::<String>()
    );
    text.parse().unwrap()
}

pub(crate) fn reply(message: Value, reason: &str) -> Reply {
    Reply::json(
        200,
        &json!({"choices": [{"finish_reason": reason, "message": message}]}),
    )
}

pub(crate) fn says(text: &str) -> Reply {
    reply(json!({"role": "assistant", "content": text}), "stop")
}

pub(crate) fn calls(tool: &str, arguments: &str) -> Reply {
    let call =
        json!({"id": "1", "type": "function", "function": {"name": tool, "arguments": arguments}});
    reply(
        json!({"role": "assistant", "tool_calls": [call]}),
        "tool_calls",
    )
}

pub(crate) fn eval(server: &Server) -> Eval<'static> {
    Eval::new(Endpoint::openai(server.url(), "m"))
}

/// The run and its requests. Every reply must be asked for, and no more.
pub(crate) fn play(
    tools: &ToolSet<'_>,
    bodies: &[&str],
    replies: impl IntoIterator<Item = Reply>,
) -> (Run, Vec<Value>) {
    let server = Server::script(replies).unwrap();
    let run = eval(&server).run(tools, &cases(bodies)).unwrap();
    (run, server.finish().unwrap())
}

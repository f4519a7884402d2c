//! Runs an agent against a scripted model.

use rig_agent::{Agent, AgentBuilder};
use rig_core::providers::openai::OpenAIConfig;
use serde_json::{Value, json};
use tool_replay::{Reply, Server};
use tool_rig::Bridge;

pub(crate) fn agent<C: Send + Sync + 'static>(
    server: &Server,
    model: &str,
    bridge: &Bridge<C>,
) -> Agent {
    let client = OpenAIConfig::new("none")
        .with_base_url(server.url())
        .client();
    AgentBuilder::new(client.chat(model))
        .temperature(0.0)
        .default_max_turns(3)
        .dynamic_tools(bridge.tools())
        .add_hook(bridge.hook())
        .build()
}

fn completion(message: Value, finish_reason: &str) -> Reply {
    let choice = json!({"index": 0, "message": message, "finish_reason": finish_reason});
    let body = json!({"id": "1", "object": "chat.completion", "created": 0, "model": "gpt-4o", "choices": [choice]});
    Reply::json(200, &body)
}

/// The model makes `calls` in one turn. Gives the request that carries their results.
pub(crate) async fn after<C: Send + Sync + 'static>(
    bridge: &Bridge<C>,
    calls: &[(&str, &str)],
) -> Value {
    let calls = calls.iter().enumerate().map(|(index, (name, arguments))| {
        json!({"id": format!("call_{index}"), "type": "function", "function": {"name": name, "arguments": arguments}})
    });
    let calls: Vec<_> = calls.collect();
    let server = Server::script([
        completion(
            json!({"role": "assistant", "tool_calls": calls}),
            "tool_calls",
        ),
        completion(json!({"role": "assistant", "content": "Bye."}), "stop"),
    ])
    .unwrap();
    let agent = agent(&server, "gpt-4o", bridge);
    agent.prompt("Go.").tool_concurrency(8).await.unwrap();
    server.finish().unwrap().remove(1)
}

/// The results in a request, as the model reads them.
pub(crate) fn results(request: &Value) -> Vec<&str> {
    let messages = request["messages"].as_array().unwrap().iter();
    let results = messages.filter(|message| message["role"] == "tool");
    (results.map(|message| message["content"].as_str().unwrap())).collect()
}

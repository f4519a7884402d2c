//! Limits, saved state and tool search.

mod data;
mod limits;
mod search;

use pollster::block_on;
use serde_json::{Value, json};
use tool_conversation::Conversation;
use tool_runtime::{Call, Declaration, Outcome, Registry, Tool, ToolError, Tools};

/// Tools that fail with the kind in their `fail` argument, if there is one.
fn registry(declarations: impl IntoIterator<Item = Declaration>) -> Registry {
    let tool = |declaration| {
        Tool::dynamic(declaration, |(), arguments: Value| async move {
            match serde_json::from_value(arguments["fail"].clone()) {
                Ok(kind) => Err(ToolError::new(kind, "No.")),
                Err(_) => Ok(json!("done")),
            }
        })
    };
    Registry::new(declarations.into_iter().map(tool).collect::<Tools>()).unwrap()
}

fn call(conversation: &mut Conversation, tool: &str, arguments: Value) -> Outcome {
    block_on(conversation.call_all(&(), vec![Call::new(tool, arguments)])).remove(0)
}

fn search(conversation: &mut Conversation, query: &str) -> Vec<String> {
    let outcome = call(conversation, "search_tools", json!({"query": query}));
    let finds = outcome.json().unwrap().as_array().unwrap();
    finds
        .iter()
        .map(|find| find["name"].as_str().unwrap().to_owned())
        .collect()
}

fn names(conversation: &Conversation) -> Vec<&str> {
    conversation
        .declarations()
        .iter()
        .map(Declaration::name)
        .collect()
}

//! A stand-in for a model. It finds its place from the request, so that it survives a restart.

use std::time::Duration;

use futures_util::{StreamExt, stream};
use serde_json::{Value, json};
use tool_agent::{Model, ModelError, Response};

pub(super) const ABOUT: &str = "This model is scripted: whatever you write, it tries to refund two \
    of Ada's orders. For a real one, start the shop with --url and --model.";

pub(super) struct Script;

impl Model for Script {
    async fn send(&self, request: Value) -> Result<Response, ModelError> {
        let messages = request["messages"].as_array().into_iter().flatten();
        let results: Vec<_> = (messages.rev())
            .take_while(|message| message["role"] != "user")
            .filter(|message| message["role"] == "tool")
            .filter_map(|message| message["content"].as_str())
            .collect();
        let refund = |id| {
            (
                "refund_order",
                json!({"order_id": id, "reason": "Returned."}),
            )
        };
        let (text, calls) = match results[..] {
            [] => {
                let search = json!({"email": "ada@example.com", "status": "shipped", "limit": 2});
                let text = "I will look up Ada's orders.";
                (text.to_owned(), vec![("search_orders", search)])
            }
            [_] => {
                let text = "I will ask to refund the lamp and the notebook.";
                (
                    text.to_owned(),
                    vec![refund("ORD-1001"), refund("ORD-1002")],
                )
            }
            _ => {
                let paid = results.iter().filter(|text| text.contains(" EUR was paid"));
                let text = format!("Of the two refunds, {} went through.", paid.count());
                (text, Vec::new())
            }
        };

        let words = text.split_inclusive(' ').map(|it| json!({"content": it}));
        let calls = (calls.iter().enumerate()).map(|(index, (name, arguments))| {
            let function = json!({"name": name, "arguments": arguments.to_string()});
            json!({"tool_calls": [{"index": index, "function": function}]})
        });
        let choices = words.chain(calls).map(|delta| json!({"delta": delta}));
        let choices: Vec<_> = choices.chain([json!({"finish_reason": "stop"})]).collect();
        Ok(Response::chunks(stream::iter(choices).then(
            |choice| async move {
                tokio::time::sleep(Duration::from_millis(30)).await;
                Ok(json!({"choices": [choice]}))
            },
        )))
    }
}

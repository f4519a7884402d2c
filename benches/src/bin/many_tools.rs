//! What building and searching cost as a registry grows to 10,000 tools.

use std::time::Duration;

use cpu_time::ThreadTime;
use serde_json::json;
use tool_conversation::{Conversation, Policy};
use tool_runtime::{Call, Declaration, Registry, Tool, Tools};

const VERBS: [&str; 10] = [
    "get", "list", "search", "create", "update", "delete", "export", "approve", "count", "move",
];
const NOUNS: [&str; 10] = [
    "invoice", "order", "ticket", "parcel", "customer", "report", "contract", "booking", "device",
    "article",
];

/// Few words, so that every query matches a fixed share of the tools: the hard case for an index.
fn tools(count: usize) -> Tools {
    let tool = |number: usize| {
        let (verb, noun, system) = (VERBS[number % 10], NOUNS[number / 10 % 10], number / 100);
        let schema = json!({"type": "object", "required": ["id"], "additionalProperties": false, "properties": {
            "id": {"type": "integer", "minimum": 1, "description": format!("The number of the {noun}.")},
            "state": {"type": "string", "enum": ["open", "closed"], "description": "Only in this state."},
        }});
        let description = format!(
            "Use it to {verb} one {noun} in system s{system}. Returns the {noun} as it is now."
        );
        let declaration = Declaration::new(format!("s{system}.{verb}_{noun}"), description, schema);
        Tool::dynamic(declaration, |(), arguments| async { Ok(arguments) })
    };
    (0..count).map(tool).collect()
}

/// The least of five runs.
fn least<T>(mut work: impl FnMut() -> T) -> (Duration, T) {
    let runs = (0..5).map(|_| {
        let start = ThreadTime::now();
        let output = work();
        (start.elapsed(), output)
    });
    runs.min_by_key(|(time, _)| *time).unwrap()
}

fn main() {
    println!("Microseconds of CPU time for each tool in the registry.\n");
    println!("| Tools | Build | Index | Start a conversation | Search |\n|---|---|---|---|---|");
    for count in [100, 1_000, 10_000] {
        let (build, registry) = least(|| Registry::new(tools(count)).unwrap());
        let (index, policy) = least(|| Policy::new().defer(&registry, "", |_| true).unwrap());
        let (start, mut conversation) = least(|| Conversation::new(&policy, &registry));
        let call = Call::new(
            "search_tools",
            json!({"query": "approve an open invoice in s0"}),
        );
        let (search, found) =
            least(|| pollster::block_on(conversation.call_all(&(), vec![call.clone()])));
        assert_eq!(found[0].json().unwrap()[0]["name"], "s0.approve_invoice");
        let each = [build, index, start, search]
            .map(|time| format!("{:.2}", time.as_secs_f64() * 1e6 / count as f64));
        println!("| {count} | {} |", each.join(" | "));
    }
}

//! Scripted calls, slips included, and what a model would read after each.

use shop::Session;
use tool_runtime::{Decision, Registry, escape_hidden};

const REFUND: &str = r#"{"order_id": "ORD-1001", "reason": "It arrived broken."}"#;

const STORY: &[(&str, &str, &str)] = &[
    (
        "A wrong address gets a suggestion.",
        "search_orders",
        r#"{"email": "ada@exmaple.com"}"#,
    ),
    (
        "Bad arguments are all named at once.",
        "search_orders",
        r#"{"email": "ada@example.com", "status": "shiped", "limit": 500}"#,
    ),
    (
        "Slips with one reading are repaired.",
        "search_orders",
        r#"{"email": "ada@example.com", "status": "Pending", "limit": "5"}"#,
    ),
    (
        "The pending order is cancelled.",
        "cancel_order",
        r#"{"order_id": "ORD-1003"}"#,
    ),
    (
        "Cancelling it again is harmless.",
        "cancel_order",
        r#"{"order_id": "ORD-1003"}"#,
    ),
    (
        "An error points to the right tool.",
        "cancel_order",
        r#"{"order_id": "ORD-1001"}"#,
    ),
    ("A refund waits for a person.", "refund_order", REFUND),
    ("A retry does not pay twice.", "refund_order", REFUND),
];

pub(crate) async fn play(registry: &Registry<Session>, session: &Session) {
    for (title, tool, arguments) in STORY {
        let outcome = registry.call(session, tool, *arguments).await;
        println!("# {title}\n> {tool} {arguments}\n{}\n", outcome.text());
        if let Some(pending) = outcome.pending() {
            let resumed = registry
                .resume(session, pending.token(), Decision::Approve)
                .await;
            let question = escape_hidden(pending.reason());
            println!(
                "# The person is asked: {question}\n# The person approves.\n{}\n",
                resumed.text()
            );
        }
    }
}

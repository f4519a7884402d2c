use std::cell::Cell;
use std::thread::{self, ThreadId};

use tool_runtime::{Call, CallInfo, ErrorKind, tool, tools};

use crate::support::{error, reviewed, text, text_with};

#[test]
fn a_future_need_not_be_sync() {
    /// Count to one.
    #[tool(read_only)]
    async fn tally() -> u8 {
        let count = Cell::new(0);
        std::future::ready(()).await;
        count.set(1);
        count.get()
    }

    assert_eq!(
        text(&reviewed("execution/tally", tools![tally]), "tally", "{}"),
        "1"
    );
}

#[test]
fn a_blocking_tool_leaves_the_callers_thread() {
    /// Say whether this is the caller's thread.
    #[tool(read_only, blocking)]
    fn at_home(#[context] caller: &ThreadId) -> bool {
        thread::current().id() == *caller
    }

    let registry = reviewed("execution/at_home", tools![at_home]);
    assert_eq!(
        text_with(&registry, &thread::current().id(), "at_home", "{}"),
        "false"
    );
}

#[test]
fn a_timeout_ends_the_call() {
    /// Wait for ever.
    #[tool(read_only, timeout = "10ms")]
    async fn wait() {
        std::future::pending::<()>().await;
    }

    let registry = reviewed("execution/wait", tools![wait]);
    assert_eq!(error(&registry, "wait", "{}").kind(), ErrorKind::Timeout);
}

#[test]
fn a_tool_can_see_its_call() {
    /// Give the call's id.
    #[tool(read_only)]
    async fn call_id(#[call] call: &CallInfo) -> Option<&str> {
        call.id()
    }

    let registry = reviewed("execution/call_id", tools![call_id]);
    let calls = vec![Call::new("call_id", "{}").with_id("call_7")];
    assert_eq!(
        pollster::block_on(registry.call_all(&(), calls))[0].text(),
        "call_7"
    );
}

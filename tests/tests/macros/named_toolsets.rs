//! Several `#[toolset]` blocks on one type.

use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};

use tool_runtime::{Registry, tool, toolset};

use super::support::{names, text};

#[derive(Default)]
struct Queue(AtomicU32);

#[toolset(visitor_tools)]
impl Queue {
    /// Take the next number.
    #[tool(writes)]
    async fn take(&self) -> u32 {
        self.0.fetch_add(1, Ordering::Relaxed) + 1
    }
}

#[toolset(crate = tool_runtime, admin_tools)]
impl Queue {
    /// Start again from one.
    #[tool(destructive, blocking)]
    fn reset(&self) -> u32 {
        self.0.swap(0, Ordering::Relaxed)
    }

    /// Close the queue.
    #[cfg(any())]
    #[tool(destructive)]
    fn close(&self) {}
}

#[toolset]
impl Queue {
    /// Read the last number.
    #[tool(read_only)]
    fn last(&self) -> u32 {
        self.0.load(Ordering::Relaxed)
    }
}

macro_rules! named {
    ($name:ident) => {
        #[toolset($name)]
        impl Queue {
            /// Say whether the queue is open.
            #[tool(read_only)]
            fn is_open(&self) -> bool {
                true
            }
        }
    };
}

named!(status_tools);

#[test]
fn named_blocks_share_one_value() {
    let queue = Arc::new(Queue::default());
    let visitors = Registry::new(queue.visitor_tools()).unwrap();
    let admins = Registry::new(queue.admin_tools()).unwrap();
    assert_eq!(
        (names(&visitors), names(&admins)),
        (vec!["take"], vec!["reset"])
    );
    assert_eq!(text(&visitors, "take", "{}"), "1");
    assert_eq!(queue.last(), 1);
    assert_eq!(text(&admins, "reset", "{}"), "1");
    assert_eq!(text(&visitors, "take", "{}"), "1");
}

#[test]
fn an_unnamed_block_stands_beside_named_ones() {
    let registry = Registry::new(Queue(5.into()).into_tools()).unwrap();
    assert_eq!(text(&registry, "last", "{}"), "5");
}

#[test]
fn a_macro_may_give_the_name() {
    let registry = Registry::new(Arc::new(Queue::default()).status_tools()).unwrap();
    assert_eq!(text(&registry, "is_open", "{}"), "true");
}

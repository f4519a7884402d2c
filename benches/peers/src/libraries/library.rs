//! What the benchmarks ask of each library.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::pin::pin;
use std::task::{Context, Poll, Waker};

use serde_json::Value;

pub const TOOL: &str = "search_orders";

/// What the model would read: a result, or an error.
pub type Reply<'a> = std::result::Result<&'a str, &'a str>;

pub trait Library {
    fn input_schema(&self) -> Value;

    /// From text to text. The reply is lent, so that no library pays for a copy.
    fn call(&self, name: &str, arguments: &str, read: &mut dyn FnMut(Reply));

    /// Sends a call as an application would. `None` if no reply comes.
    fn send(&mut self, name: &str, arguments: &str) -> Option<std::result::Result<String, String>> {
        let mut kept = None;
        let mut keep = |reply: Reply| kept = Some(reply.map(Into::into).map_err(Into::into));
        catch_unwind(AssertUnwindSafe(|| self.call(name, arguments, &mut keep))).ok()?;
        kept
    }
}

/// Polls with no executor, so that none is measured.
pub fn finish<T>(future: impl Future<Output = T>) -> T {
    let mut future = pin!(future);
    let mut context = Context::from_waker(Waker::noop());
    loop {
        if let Poll::Ready(output) = future.as_mut().poll(&mut context) {
            return output;
        }
    }
}

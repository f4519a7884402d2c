//! One tool, `search_orders`, written for each library as its documentation shows.

mod by_hand;
mod ours;
mod rig;
mod rmcp;

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::pin::pin;
use std::task::{Context, Poll, Waker};

use serde_json::Value;

use crate::Result;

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

/// In the order of [`crate::table::COLUMNS`].
pub fn all() -> Result<Vec<Box<dyn Library>>> {
    Ok(vec![
        Box::new(by_hand::ByHand),
        Box::new(rmcp::Rmcp::structured()?),
        Box::new(rig::Rig::new()),
        Box::new(ours::Ours::new()?),
    ])
}

/// rmcp's cheaper form, whose tool serializes its own result.
pub fn rmcp_with_text() -> Result<Box<dyn Library>> {
    Ok(Box::new(rmcp::Rmcp::text()?))
}

/// Polls with no executor, so that none is measured.
fn finish<T>(future: impl Future<Output = T>) -> T {
    let mut future = pin!(future);
    let mut context = Context::from_waker(Waker::noop());
    loop {
        if let Poll::Ready(output) = future.as_mut().poll(&mut context) {
            return output;
        }
    }
}

//! What both sides are given. Both use Ollama's own `/api/chat`, without streaming.

use crate::shop::{Shop, TODAY};
use crate::tap::Tap;

/// The most replies of the model in one task.
pub const MAX_TURNS: u32 = 6;
pub const MAX_TOKENS: u32 = 512;
pub const TEMPERATURE: f64 = 0.0;

pub const NO_CUSTOMERS: &str = "Nobody matches. Try a shorter part of the name.";
pub const NO_ORDERS: &str = "No such orders in the last 24 months.";
pub const NO_ARCHIVE: &str = "The archive has no orders of that year.";

pub fn system() -> String {
    format!(
        "You are the assistant of an online shop's support staff. Use the tools to look up customers \
         and orders, and to make the changes that the staff ask for. If something cannot be done, \
         say so. Prices are in euros. Today is {TODAY}."
    )
}

/// One task, as a side sees it.
pub struct Setup<'a> {
    pub request: &'a str,
    pub model: &'a str,
    pub shop: &'a Shop,
    pub tap: &'a Tap,
}

/// How a side's loop ended.
pub struct Ending {
    /// The last thing that the person reads, even if it was cut off.
    pub answer: String,
    /// The library's words, if it gave up.
    pub stopped: Option<String>,
}

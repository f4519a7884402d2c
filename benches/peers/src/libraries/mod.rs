//! One tool, `search_orders`, written for each library as its documentation shows.

mod by_hand;
mod library;
mod ours;
mod rig;
mod rmcp;

pub use library::{Library, TOOL};

use crate::error::Result;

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

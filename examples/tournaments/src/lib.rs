//! Tournaments, teams and matches: one file a tool, and one SQL tool for every other question.

mod caller;
mod error;
mod matches;
mod query;
mod rules;
mod teams;
mod tournaments;

use tool_runtime::{Tools, tools};

pub use caller::Caller;

/// Every tool.
pub fn all_tools() -> Tools<Caller> {
    Tools::from_iter([
        tools![
            tournaments::get::get,
            tournaments::list::list,
            tournaments::create::create
        ]
        .prefix("tournament."),
        tools![teams::list::list, teams::register::register].prefix("team."),
        tools![matches::record::record_result].prefix("match."),
        tools![query::query_database],
    ])
}

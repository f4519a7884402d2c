// The `tests` crate runs the examples of the pages, some of which need other crates.
#![cfg_attr(not(doctest), doc = concat!(include_str!("../docs/rustdoc-links.md"), include_str!("../README.md")))]

mod cases;
mod error;
mod fixture;
mod improve;
mod model;
mod pattern;
mod play;
mod progress;
mod report;
mod run;
mod runtime;
mod schema;
mod statistics;
mod task;
mod text;
mod tool_set;
mod trial;

pub use cases::Cases;
pub use error::Error;
pub use fixture::Fixture;
pub use improve::Improvement;
pub use model::Endpoint;
pub use progress::Progress;
pub use report::Report;
pub use run::{Eval, Run};
pub use statistics::Rate;
pub use task::Task;
pub use tool_agent::Usage;
pub use tool_providers::Calling;
pub use tool_set::{Answer, ToolSet};
pub use trial::{Score, Trial};

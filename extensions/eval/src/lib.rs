//! Measures how well a model uses a tool set, and compares tool sets.
//!
//! An [`Eval`] runs [`Cases`] with a [`ToolSet`] on the model at an [`Endpoint`], and gives a
//! [`Run`]. A [`Report`] puts runs side by side. A case scores one call, and a [`Task`] is played
//! to its end by an agent, on a [`Fixture`] if each trial needs a fresh application.
//!
//! ```no_run
//! use tool_eval::{Cases, Endpoint, Eval, Report, ToolSet};
//! # let registry = tool_runtime::Registry::<()>::builder().build()?;
//!
//! let cases: Cases = std::fs::read_to_string("cases.toml")?.parse()?;
//! let eval = Eval::new(Endpoint::openai(&std::env::var("MODEL_URL")?, "my-model"));
//! let run = eval.run(&ToolSet::new("mine", &registry, &()), &cases)?;
//! assert!(!run.needs_work(), "{}", Report::new([&run]));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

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

//! Compiles a schema once, and then validates, repairs and explains a call's arguments.
//!
//! It is not a general validator from another crate, because repair and the messages need the same
//! schema-directed walk as validation.

mod arguments;
mod binding;
mod checked;
mod coerce;
mod compile;
mod compiled;
mod defaults;
#[cfg(feature = "foreign-schemas")]
mod error_cost;
#[cfg(feature = "foreign-schemas")]
mod foreign;
mod keys;
mod keywords;
mod link;
mod messages;
mod misreading;
mod names;
mod node;
mod pattern;
mod placeholder;
mod repair;
mod report;
mod settings;
mod shortcut;
mod signature;
mod type_errors;
mod unions;
mod validator;
mod violation;
mod walk;

pub use arguments::RawArguments;
pub use binding::{MakeDefault, ParamBinding};
pub use compiled::CompiledSchema;
pub use report::{Fix, Report};
pub use settings::Settings;
pub use signature::Signature;

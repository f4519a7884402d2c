//! A schema as a typed tree, with what a Rust type knows beyond its JSON Schema.

mod publish;
mod schema;

pub(crate) use publish::ANNOTATIONS;
pub use publish::publish;
pub(crate) use schema::{RustType, TaggedVariants, Unchecked};
pub use schema::{Schema, SchemaMap, entries};

//! A call's arguments as a tree that borrows from the caller's text.
//!
//! `serde_json::Value` would copy every string, round large integers and keep only the last of two
//! equal keys. This tree is parsed once, checked, repaired in place and then deserialized.

mod compare;
mod convert;
mod deserialize;
mod error;
mod number;
mod option_depth;
mod parse;
mod path;
mod tree;
mod write;

pub(crate) use convert::ByteBudget;
pub use deserialize::{TryDeserialize, from_json};
pub(crate) use error::{DeserializeError, Reason};
pub(crate) use number::Number;
pub use option_depth::option_depth;
pub use parse::parse;
pub(crate) use parse::{ParseError, parse_with};
pub(crate) use path::{Path, PathRef, Segment};
pub use tree::Json;
pub(crate) use tree::{Members, member, same};
pub(crate) use write::show;
pub use write::{quoted_size, rewrite_strings, size, to_canonical_text, to_text, width};

//! A call's arguments as a tree that borrows from the caller's text.
//!
//! `serde_json::Value` would copy every string, round large integers and keep only the last of two
//! equal keys. This tree is parsed once, checked, repaired in place and then deserialized.

mod compare;
mod convert;
mod deserialize;
mod error;
mod error_counts;
mod number;
mod option_depth;
mod parse;
mod path;
mod serialize;
mod tree;
mod write;

pub(crate) use convert::ByteBudget;
pub(crate) use deserialize::attempt;
pub use deserialize::{TryDeserialize, from_json};
pub(crate) use error::{DeserializeError, Reason};
pub(crate) use error_counts::{ErrorCounts, count_errors};
pub(crate) use number::Number;
pub use option_depth::option_depth;
pub(crate) use parse::{ParseError, parse_with};
pub use parse::{parse, parse_prefix};
pub(crate) use path::{Path, PathRef, Segment};
pub use serialize::{SerializeError, serialize};
pub use tree::Json;
pub(crate) use tree::{Members, member, same};
pub(crate) use write::{quoted_size, show, size, width};
pub use write::{rewrite_strings, rewrite_value_strings, to_canonical_text, to_text};

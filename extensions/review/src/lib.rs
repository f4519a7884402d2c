//! Reads, lints and compares sets of tool declarations, whatever language the tools are written in.
//!
//! ```
//! let tools = tool_review::read_bytes(br#"[{"name": "get_time", "input_schema": {"type": "object"}}]"#)?;
//! assert!(tool_review::tokens(&tools[0]) > 0);
//! # Ok::<(), tool_review::ReadError>(())
//! ```

pub mod diff;
mod keywords;
pub mod lint;
mod meta;
mod read;
mod render;
mod tokens;

pub use read::{ReadError, decode_text, read_bytes, read_path, read_value};
pub use render::render;
pub use tokens::tokens;

//! Reads, lints and compares sets of tool declarations, whatever language the tools are written in.
//!
//! ```
//! let tools = tool_review::read_bytes(br#"[{"name": "get_time", "input_schema": {"type": "object"}}]"#)?;
//! assert!(tool_review::tokens(&tools[0]) > 0);
//! # Ok::<(), tool_review::ReadError>(())
//! ```

pub mod lint;
mod read;
mod tokens;

pub use read::{ReadError, read_bytes, read_path, read_text, read_value};
pub use tokens::tokens;

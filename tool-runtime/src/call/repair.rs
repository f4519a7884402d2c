use std::fmt;

use serde::Serialize;
use tool_schema::validate::Fix;

/// A mistake in a call's arguments that could mean only one thing, and was repaired before the tool ran.
///
/// [`Outcome::repairs`](crate::Outcome::repairs) lists them, for your logs. The model is not told.
///
/// ```
/// # use tool_runtime::{Registry, RepairKind, tool, tools};
/// # /// Book seats.
/// # #[tool(writes, allow(missing_docs))] fn book(seats: u8) {}
/// # pollster::block_on(async {
/// let registry = Registry::new(tools![book])?;
/// let outcome = registry.call(&(), "book", r#"{"seats": "2"}"#).await;
///
/// let repair = &outcome.repairs()[0];
/// assert_eq!((repair.path(), repair.kind()), ("seats", RepairKind::Quoted));
/// assert_eq!(repair.to_string(), "seats: removed the quotes");
/// # Ok::<(), tool_runtime::BuildError>(()) }).unwrap();
/// ```
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Repair {
    path: String,
    kind: RepairKind,
}

impl Repair {
    pub(crate) fn new((path, fix): (String, Fix)) -> Self {
        let kind = match fix {
            Fix::EmptyArguments => RepairKind::EmptyArguments,
            Fix::CodeFence => RepairKind::CodeFence,
            Fix::EncodedJson => RepairKind::EncodedJson,
            Fix::TrailingComma => RepairKind::TrailingComma,
            Fix::RawNewline => RepairKind::RawNewline,
            Fix::Wrapper => RepairKind::Wrapper,
            Fix::Quoted => RepairKind::Quoted,
            Fix::Unquoted => RepairKind::Unquoted,
            Fix::SingleItem => RepairKind::SingleItem,
            Fix::ValueSpelling => RepairKind::ValueSpelling,
            Fix::KeySpelling => RepairKind::KeySpelling,
            Fix::Alias => RepairKind::Alias,
            Fix::Placeholder => RepairKind::Placeholder,
        };
        Self { path, kind }
    }

    /// Where it was, such as `parcels[0].weight`; empty for the arguments as a whole.
    pub fn path(&self) -> &str {
        &self.path
    }

    /// What the mistake was.
    pub fn kind(&self) -> RepairKind {
        self.kind
    }
}

/// The kinds of mistake that are repaired. See [dispatch](crate::manual::dispatch) for the exact rules.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum RepairKind {
    /// The arguments were empty text or `null`, and were read as `{}`.
    EmptyArguments,
    /// The arguments were inside a code fence.
    CodeFence,
    /// A list or an object was sent as a string of JSON.
    EncodedJson,
    /// A comma came before a closing bracket.
    TrailingComma,
    /// A string held a raw line break or tab.
    RawNewline,
    /// The arguments were wrapped in an object with one key, as in `{"arguments": ..}`.
    Wrapper,
    /// A number or a boolean was sent as a string.
    Quoted,
    /// An integer was sent for a string.
    Unquoted,
    /// One item was sent for a list.
    SingleItem,
    /// An enum value differed only in case or separators.
    ValueSpelling,
    /// A key differed only in case or separators.
    KeySpelling,
    /// An optional parameter was `null`, or on a read-only tool a blank such as `""` or `"None"`. That value was not
    /// valid there, so the parameter was treated as left out.
    Placeholder,
    /// A parameter was given by one of its aliases.
    Alias,
}

impl fmt::Display for Repair {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if !self.path.is_empty() {
            write!(f, "{}: ", self.path)?;
        }
        f.write_str(match self.kind {
            RepairKind::EmptyArguments => "read empty arguments as {}",
            RepairKind::CodeFence => "removed a code fence",
            RepairKind::EncodedJson => "decoded JSON that was sent as a string",
            RepairKind::TrailingComma => "removed a trailing comma",
            RepairKind::RawNewline => "escaped a raw line break or tab",
            RepairKind::Wrapper => "removed the \"arguments\" wrapper",
            RepairKind::Quoted => "removed the quotes",
            RepairKind::Unquoted => "read an integer as a string",
            RepairKind::SingleItem => "read one item as a list",
            RepairKind::ValueSpelling => "respelt the value",
            RepairKind::KeySpelling => "respelt the key",
            RepairKind::Alias => "read an alias as this parameter",
            RepairKind::Placeholder => "read a placeholder as omitted",
        })
    }
}

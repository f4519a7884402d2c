use std::borrow::Cow;
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use tool_schema::validate::{CompiledSchema, Signature};

use crate::declaration::Declaration;
use crate::result::Selection;

/// A built tool, without its handler.
pub(crate) struct RegisteredTool {
    pub(crate) index: usize,
    pub(crate) name: Cow<'static, str>,
    pub(crate) declaration: Declaration,
    pub(crate) signature: Arc<Signature>,
    pub(crate) timeout: Option<Duration>,
    pub(crate) result: ResultOptions,
    // These are read once from the declaration, since every call needs them.
    pub(crate) read_only: bool,
    pub(crate) idempotent: bool,
    pub(crate) confirm: bool,
    pub(crate) once: Option<Duration>,
}

/// How a tool's results are selected from and truncated.
pub(crate) struct ResultOptions {
    pub(crate) cap: usize,
    pub(crate) empty: Option<&'static str>,
    pub(crate) selection: Selection,
    /// The output schema, compiled when a result first has to be cut. `None` if it cannot be.
    pub(crate) schema: OnceLock<Option<CompiledSchema>>,
}

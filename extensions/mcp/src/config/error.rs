use std::fmt::Display;
use std::path::Path;

use tool_schema::text::escape_line;

/// Why a configuration file, or one server in it, cannot be used. It names the file and the line,
/// and never quotes a value that could be a secret.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct ConfigError(String);

impl ConfigError {
    pub(super) fn new(path: &Path, cause: impl Display) -> Self {
        Self(escape_line(&format!("{}: {cause}", path.display())))
    }
}

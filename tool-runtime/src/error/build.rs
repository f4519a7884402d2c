use std::fmt;

/// A programmer's mistake that only shows when the registry is built.
#[derive(Clone, PartialEq, Eq)]
pub struct BuildError {
    tool: Option<String>,
    message: String,
}

impl BuildError {
    pub(crate) fn new(tool: &str, message: impl Into<String>) -> Self {
        Self {
            tool: Some(tool.to_owned()),
            message: message.into(),
        }
    }

    pub(crate) fn of_registry(message: impl Into<String>) -> Self {
        Self {
            tool: None,
            message: message.into(),
        }
    }

    /// The tool at fault, or `None` when the fault is in a setting of the builder.
    pub fn tool(&self) -> Option<&str> {
        self.tool.as_deref()
    }
}

impl fmt::Display for BuildError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.tool {
            Some(tool) => write!(f, "tool `{tool}`: {}", self.message),
            None => f.write_str(&self.message),
        }
    }
}

// `unwrap` and `?` in `main` print this form, so it should read as well as the other.
impl fmt::Debug for BuildError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "BuildError({self})")
    }
}

impl std::error::Error for BuildError {}

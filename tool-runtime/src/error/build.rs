use std::fmt;

/// One mistake or warning from building a registry. Its `Display` names the tool, and says how to fix it.
///
/// It comes from [`BuildError::mistakes`] or [`Registry::warnings`](crate::Registry::warnings).
#[derive(Clone, PartialEq, Eq)]
pub struct Diagnostic {
    tool: Option<String>,
    message: String,
}

impl Diagnostic {
    pub(crate) fn new(tool: Option<&str>, message: impl Into<String>) -> Self {
        Self {
            tool: tool.map(str::to_owned),
            message: message.into(),
        }
    }

    /// The tool at fault, or `None` when the fault is in a setting of the builder.
    pub fn tool(&self) -> Option<&str> {
        self.tool.as_deref()
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.tool {
            Some(tool) => write!(f, "tool `{tool}`: {}", self.message),
            None => f.write_str(&self.message),
        }
    }
}

// A failed `assert!(registry.warnings().is_empty(), ..)` prints this form.
impl fmt::Debug for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// The mistakes in your tools or settings that kept a registry from being built. `Display` gives one on each line.
///
/// They are those that the compiler cannot see, so build your registry in a test.
///
/// ```
/// # use tool_runtime::{Registry, tool, tools};
/// # /// Tell the time.
/// # #[tool(read_only)] fn get_time() {}
/// let error = Registry::<()>::new(tools![get_time, get_time]).unwrap_err();
/// assert_eq!(error.mistakes().len(), 1);
/// assert_eq!(
///     error.to_string(),
///     "tool `get_time`: two tools have this name; rename one, or give its set a `.prefix(..)`"
/// );
/// ```
#[derive(Clone, PartialEq, Eq)]
pub struct BuildError(pub(crate) Vec<Diagnostic>);

impl BuildError {
    /// Each mistake. There is at least one.
    pub fn mistakes(&self) -> &[Diagnostic] {
        &self.0
    }

    /// The tool of the first mistake, or `None` when that is in a setting of the builder.
    pub fn tool(&self) -> Option<&str> {
        self.0.first()?.tool()
    }
}

impl fmt::Display for BuildError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let lines: Vec<_> = self.0.iter().map(Diagnostic::to_string).collect();
        f.write_str(&lines.join("\n"))
    }
}

// `unwrap` and `?` in `main` print this form, so it should read as well as the other.
impl fmt::Debug for BuildError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "BuildError({self})")
    }
}

impl std::error::Error for BuildError {}

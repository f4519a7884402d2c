use std::fmt;

/// Something in a declaration that a format does not carry as declared. The runtime still enforces it.
///
/// ```
/// # use tool_providers::{Format, LossKind, Wire};
/// # use tool_runtime::{Registry, tool, tools};
/// # /// Tell the seconds since the start.
/// # #[tool(read_only, name = "system.uptime")]
/// # fn uptime() -> u64 { 42 }
/// # let registry: Registry = Registry::new(tools![uptime])?;
/// let wire = Wire::new(Format::OpenAiChat, registry.declarations())?;
/// let loss = &wire.losses()[0];
/// assert_eq!(loss.kind(), LossKind::Renamed);
/// assert_eq!(loss.to_string(), "system.uptime: sent as system_uptime");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Loss {
    pub(crate) tool: String,
    pub(crate) path: String,
    pub(crate) kind: LossKind,
    pub(crate) detail: String,
}

/// What became of the part that was not carried.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum LossKind {
    /// It is stated in a description.
    Described,
    /// The schema that is sent takes more values than the declared one.
    Loosened,
    /// `oneOf` is sent as `anyOf`, which is looser only where its branches overlap.
    AnyOf,
    /// An open object takes only the properties that it lists.
    Closed,
    /// A tool or a property goes by another name.
    Renamed,
    /// A map is sent as a list of keys and values.
    Pairs,
    /// The tool is sent without strict mode; for Gemini, as `parametersJsonSchema`.
    NotStrict,
    /// It is not sent.
    Omitted,
    /// The tool has no description, which several APIs refuse, so its title or name is sent as one.
    StandIn,
}

impl Loss {
    /// The tool's registered name.
    pub fn tool(&self) -> &str {
        &self.tool
    }

    /// The parameter, such as `parcels[].zip`; empty for the tool as a whole.
    pub fn path(&self) -> &str {
        &self.path
    }

    /// What became of it.
    pub fn kind(&self) -> LossKind {
        self.kind
    }

    /// What became of it, in words, which may change between releases.
    pub fn detail(&self) -> &str {
        &self.detail
    }
}

impl fmt::Display for Loss {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.path.as_str() {
            "" => write!(f, "{}: {}", self.tool, self.detail),
            path => write!(f, "{}, {path}: {}", self.tool, self.detail),
        }
    }
}

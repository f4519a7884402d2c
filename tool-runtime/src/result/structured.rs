use serde_json::Value;

use super::output::Output;
use super::resource::Resource;

/// A typed value for programs, with text and media for the model.
///
/// The tool declares `T`'s output schema, and [`Outcome::json`](crate::Outcome::json) is the value.
/// The model reads the text if there is any, or else the JSON, and it gets the other parts too.
///
/// ```
/// # use tool_runtime::{Registry, Structured, serde_json::json, tool, tools};
/// /// Count the sales of each week.
/// #[tool(read_only)]
/// fn weekly_sales() -> Structured<Vec<u32>> {
///     Structured::new(vec![50, 52]).with_text("Up 4%.")
/// }
///
/// let outcome = pollster::block_on(Registry::new(tools![weekly_sales])?.call(&(), "weekly_sales", "{}"));
/// assert_eq!((outcome.text(), outcome.json()), ("Up 4%.", Some(&json!([50, 52]))));
/// # Ok::<(), tool_runtime::BuildError>(())
/// ```
// It must not implement `Serialize`, because that is how `#[tool]` tells it from a value.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Structured<T> {
    pub(crate) value: T,
    pub(crate) output: Output,
}

impl<T> Structured<T> {
    /// The value, with nothing beside it yet.
    pub fn new(value: T) -> Self {
        Self::from_parts(value, Output::new())
    }

    /// The value, with the parts and `_meta` of `output`. Any JSON value in `output` is ignored.
    pub fn from_parts(value: T, output: Output) -> Self {
        Self { value, output }
    }

    /// Adds text, which the model reads in place of the JSON.
    #[must_use]
    pub fn with_text(self, text: impl Into<String>) -> Self {
        Self::from_parts(self.value, self.output.with_text(text))
    }

    /// Adds an image, from the bytes of its file.
    #[must_use]
    pub fn with_image(self, bytes: impl AsRef<[u8]>, mime_type: impl Into<String>) -> Self {
        Self::from_parts(self.value, self.output.with_image(bytes, mime_type))
    }

    /// Adds a resource.
    #[must_use]
    pub fn with_resource(self, resource: Resource) -> Self {
        Self::from_parts(self.value, self.output.with_resource(resource))
    }

    /// Sets a key of the result's `_meta`, as [`Output::with_meta`] does.
    #[must_use]
    pub fn with_meta(self, key: impl Into<String>, value: impl Into<Value>) -> Self {
        Self::from_parts(self.value, self.output.with_meta(key, value))
    }

    /// The value.
    pub fn value(&self) -> &T {
        &self.value
    }
}

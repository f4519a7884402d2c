use serde_json::{Map, Value};

use super::content::Content;
use super::media::{Audio, Base64, Image, NOT_BASE64};
use super::resource::Resource;

/// A tool's result that is made of text, images, audio and resources, in order. It may also have a JSON value.
///
/// Return it when a plain value is not enough. The tool then has no output schema; for one, return a
/// [`Structured`](crate::Structured). See [results](crate::manual::results) for which APIs take which parts.
///
/// ```
/// use tool_runtime::{Output, Registry, Resource, tool, tools};
///
/// /// Draw this year's sales.
/// #[tool(read_only)]
/// fn draw_sales() -> Output {
/// #   let png = [0_u8; 8];
///     Output::text("Sales by month.")
///         .with_image(png, "image/png")
///         .with_resource(Resource::new("file:///sales.csv").with_mime_type("text/csv"))
/// }
///
/// # pollster::block_on(async {
/// let outcome = Registry::new(tools![draw_sales])?.call(&(), "draw_sales", "{}").await;
/// assert_eq!(outcome.content().len(), 3);
/// assert_eq!(outcome.text(), "Sales by month.\n[image: image/png]\n[resource: file:///sales.csv]");
/// # Ok::<(), tool_runtime::BuildError>(()) }).unwrap();
/// ```
// It must not implement `Serialize`, because that is how `#[tool]` tells it from a value.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Output {
    pub(crate) json: Option<Value>,
    pub(super) parts: Vec<Content>,
    pub(super) meta: Option<Map<String, Value>>,
}

impl Output {
    /// A result with nothing in it yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// A result that starts with text.
    pub fn text(text: impl Into<String>) -> Self {
        Self::new().with_text(text)
    }

    /// A result that starts with an image.
    pub fn image(bytes: impl AsRef<[u8]>, mime_type: impl Into<String>) -> Self {
        Self::new().with_image(bytes, mime_type)
    }

    /// A result that starts with a JSON value.
    pub fn json(value: Value) -> Self {
        Self::new().with_json(value)
    }

    /// Sets the value that [`Outcome::json`](crate::Outcome::json) gives. The model reads it only if
    /// there is no text.
    #[must_use]
    pub fn with_json(mut self, value: Value) -> Self {
        self.json = Some(value);
        self
    }

    /// Adds text.
    #[must_use]
    pub fn with_text(self, text: impl Into<String>) -> Self {
        self.with(Content::Text(text.into()))
    }

    /// Adds an image, from the bytes of its file. It does not count towards `max_output`, and is never truncated.
    #[must_use]
    pub fn with_image(self, bytes: impl AsRef<[u8]>, mime_type: impl Into<String>) -> Self {
        let (mime_type, base64) = (mime_type.into(), Base64::encode(bytes));
        self.with(Content::Image(Image { mime_type, base64 }))
    }

    /// Adds an image that is already in Base64. If `data` is not Base64, a line of text that says so is added instead.
    #[must_use]
    pub fn with_base64_image(self, data: impl Into<String>, mime_type: impl Into<String>) -> Self {
        let mime_type = mime_type.into();
        self.with(match Base64::parse(data) {
            Some(base64) => Content::Image(Image { mime_type, base64 }),
            None => Content::Text(format!("[image: {mime_type}, {NOT_BASE64}]")),
        })
    }

    /// Adds audio, from the bytes of its file. It does not count towards `max_output`, and is never truncated.
    #[must_use]
    pub fn with_audio(self, bytes: impl AsRef<[u8]>, mime_type: impl Into<String>) -> Self {
        let (mime_type, base64) = (mime_type.into(), Base64::encode(bytes));
        self.with(Content::Audio(Audio { mime_type, base64 }))
    }

    /// Adds audio that is already in Base64. If `data` is not Base64, a line of text that says so is added instead.
    #[must_use]
    pub fn with_base64_audio(self, data: impl Into<String>, mime_type: impl Into<String>) -> Self {
        let mime_type = mime_type.into();
        self.with(match Base64::parse(data) {
            Some(base64) => Content::Audio(Audio { mime_type, base64 }),
            None => Content::Text(format!("[audio: {mime_type}, {NOT_BASE64}]")),
        })
    }

    /// Adds a resource.
    #[must_use]
    pub fn with_resource(self, resource: Resource) -> Self {
        self.with(Content::Resource(resource))
    }

    /// Sets a key of the result's `_meta`, which your program gets from [`Outcome::meta`](crate::Outcome::meta). It is
    /// not part of what the model reads.
    #[must_use]
    pub fn with_meta(mut self, key: impl Into<String>, value: impl Into<Value>) -> Self {
        let meta = self.meta.get_or_insert_default();
        meta.insert(key.into(), value.into());
        self
    }

    /// The parts, in order. The JSON value is not one of them.
    pub fn content(&self) -> &[Content] {
        &self.parts
    }

    fn with(mut self, part: Content) -> Self {
        self.parts.push(part);
        self
    }
}

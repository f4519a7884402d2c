use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde::{Deserialize, Serialize};

/// A result made of text, images and resources, in order.
///
/// ```
/// # use tool_runtime::{Output, Resource};
/// # let png = [0_u8; 8];
/// let output = Output::text("Sales by month.")
///     .with_image(png, "image/png")
///     .with_resource(Resource::new("file:///sales.csv").with_mime_type("text/csv"));
/// assert_eq!(output.content().len(), 3);
/// ```
// It must not implement `Serialize`, because that is how `#[tool]` tells it from a value.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Output(pub(crate) Vec<Content>);

/// One part of a result.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Content {
    /// Text.
    Text(String),
    /// An image.
    Image(Image),
    /// A document, or a link to one.
    Resource(Resource),
}

/// An image in a result.
#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Image {
    mime_type: String,
    base64: String,
}

/// Something that has a URI, with or without its text.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Resource {
    uri: String,
    mime_type: Option<String>,
    pub(crate) text: Option<String>,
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

    /// Adds text.
    #[must_use]
    pub fn with_text(mut self, text: impl Into<String>) -> Self {
        self.0.push(Content::Text(text.into()));
        self
    }

    /// Adds an image, from the bytes of its file. Images do not count towards the cap on a result.
    #[must_use]
    pub fn with_image(mut self, bytes: impl AsRef<[u8]>, mime_type: impl Into<String>) -> Self {
        self.0.push(Content::Image(Image {
            mime_type: mime_type.into(),
            base64: STANDARD.encode(bytes),
        }));
        self
    }

    /// Adds a resource.
    #[must_use]
    pub fn with_resource(mut self, resource: Resource) -> Self {
        self.0.push(Content::Resource(resource));
        self
    }

    /// The parts, in order.
    pub fn content(&self) -> &[Content] {
        &self.0
    }
}

impl Content {
    pub(crate) fn rewrite(&mut self, apply: &mut impl FnMut(&mut String)) {
        match self {
            Self::Text(text) => apply(text),
            Self::Image(_) => {}
            Self::Resource(Resource { uri, text, .. }) => {
                text.iter_mut().chain([uri]).for_each(apply)
            }
        }
    }

    /// How the part reads where only text can be sent.
    pub(crate) fn as_text(&self) -> String {
        match self {
            Self::Text(text) => text.clone(),
            Self::Image(image) => format!("[image: {}]", image.mime_type),
            Self::Resource(Resource {
                uri, text: None, ..
            }) => format!("[resource: {uri}]"),
            Self::Resource(Resource {
                uri,
                text: Some(text),
                ..
            }) => format!("[resource: {uri}]\n{text}"),
        }
    }
}

impl Image {
    /// Its type, such as `image/png`.
    pub fn mime_type(&self) -> &str {
        &self.mime_type
    }

    /// Its bytes in standard Base64, as every model API takes them.
    pub fn base64(&self) -> &str {
        &self.base64
    }
}

impl std::fmt::Debug for Image {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Image")
            .field("mime_type", &self.mime_type)
            .finish_non_exhaustive()
    }
}

impl Resource {
    /// A link.
    pub fn new(uri: impl Into<String>) -> Self {
        Self {
            uri: uri.into(),
            mime_type: None,
            text: None,
        }
    }

    /// Sets its type, such as `text/csv`.
    #[must_use]
    pub fn with_mime_type(mut self, mime_type: impl Into<String>) -> Self {
        self.mime_type = Some(mime_type.into());
        self
    }

    /// Sends its text along.
    #[must_use]
    pub fn with_text(mut self, text: impl Into<String>) -> Self {
        self.text = Some(text.into());
        self
    }

    /// Its address.
    pub fn uri(&self) -> &str {
        &self.uri
    }

    /// Its type.
    pub fn mime_type(&self) -> Option<&str> {
        self.mime_type.as_deref()
    }

    /// Its text, if that was sent along.
    pub fn text(&self) -> Option<&str> {
        self.text.as_deref()
    }
}

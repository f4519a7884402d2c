use std::fmt;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde::{Deserialize, Serialize};
use tool_schema::text::standard_base64;

/// What the model reads in place of bad data, which would make an API refuse the whole request.
pub(super) const NOT_BASE64: &str = "left out because its data is not Base64";

/// Bytes in standard Base64. `Debug` leaves them out, so that they do not flood a log.
#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(transparent)]
pub(super) struct Base64(pub(super) String);

impl Base64 {
    pub(super) fn encode(bytes: impl AsRef<[u8]>) -> Self {
        Self(STANDARD.encode(bytes))
    }

    pub(super) fn parse(text: impl Into<String>) -> Option<Self> {
        standard_base64(text.into()).map(Self)
    }
}

impl fmt::Debug for Base64 {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("..")
    }
}

/// An image in a result. A tool adds one with [`Output::with_image`](crate::Output::with_image), and
/// [`Content`](crate::Content) shows how to read it.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Image {
    pub(super) mime_type: String,
    pub(super) base64: Base64,
}

impl Image {
    /// Its type, such as `image/png`.
    pub fn mime_type(&self) -> &str {
        &self.mime_type
    }

    /// Its bytes in standard Base64, as every model API takes them.
    pub fn base64(&self) -> &str {
        &self.base64.0
    }
}

/// Audio in a result. A tool adds it with [`Output::with_audio`](crate::Output::with_audio).
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Audio {
    pub(super) mime_type: String,
    pub(super) base64: Base64,
}

impl Audio {
    /// Its type, such as `audio/wav`.
    pub fn mime_type(&self) -> &str {
        &self.mime_type
    }

    /// Its bytes in standard Base64.
    pub fn base64(&self) -> &str {
        &self.base64.0
    }
}

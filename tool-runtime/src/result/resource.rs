use std::fmt;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use tool_schema::json::rewrite_value_strings;
use tool_schema::text::quote;

use super::media::{Base64, NOT_BASE64};

/// A part of a result that has a URI: a link, or a document with its text or its bytes.
///
/// ```
/// # use tool_runtime::{Output, Resource};
/// let link = Resource::new("shop://may.csv").with_name("May");
/// let document = Resource::new("shop://june.csv").with_mime_type("text/csv").with_text("day,sales");
///
/// let output = Output::new().with_resource(link).with_resource(document);
/// assert_eq!(output.content()[0].to_string(), r#"[resource: shop://may.csv, "May"]"#);
/// assert_eq!(output.content()[1].to_string(), "[resource: shop://june.csv]\nday,sales");
/// ```
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Resource {
    uri: String,
    mime_type: Option<String>,
    pub(crate) text: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    name: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    base64: Option<Base64>,
    // It is boxed, since every part of a result is as large as a resource.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    meta: Option<Box<Map<String, Value>>>,
}

impl Resource {
    /// A link to `uri`. Add [text](Self::with_text) or [bytes](Self::with_bytes) to send the document itself.
    pub fn new(uri: impl Into<String>) -> Self {
        Self {
            uri: uri.into(),
            mime_type: None,
            text: None,
            name: None,
            base64: None,
            meta: None,
        }
    }

    /// Sets its type, such as `text/csv`.
    #[must_use]
    pub fn with_mime_type(mut self, mime_type: impl Into<String>) -> Self {
        self.mime_type = Some(mime_type.into());
        self
    }

    /// Names it. An MCP link with no name gets the last segment of its URI.
    #[must_use]
    pub fn with_name(mut self, name: impl Into<String>) -> Self {
        self.name = Some(name.into());
        self
    }

    /// Includes the document's text, in place of any bytes.
    #[must_use]
    pub fn with_text(mut self, text: impl Into<String>) -> Self {
        (self.text, self.base64) = (Some(text.into()), None);
        self
    }

    /// Includes the document's bytes, in place of any text. They do not count towards `max_output`.
    #[must_use]
    pub fn with_bytes(mut self, bytes: impl AsRef<[u8]>) -> Self {
        (self.text, self.base64) = (None, Some(Base64::encode(bytes)));
        self
    }

    /// Like [`with_bytes`](Self::with_bytes), for data that is already in Base64. If it is not Base64, the resource
    /// gets a text that says so instead.
    #[must_use]
    pub fn with_base64(mut self, base64: impl Into<String>) -> Self {
        self.base64 = Base64::parse(base64);
        self.text = self.base64.is_none().then(|| format!("[{NOT_BASE64}]"));
        self
    }

    /// Sets a key of its `_meta`, which is for your program and is not part of what the model reads.
    #[must_use]
    pub fn with_meta(mut self, key: impl Into<String>, value: impl Into<Value>) -> Self {
        let meta = self.meta.get_or_insert_default();
        meta.insert(key.into(), value.into());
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

    /// Its name, if it was given one.
    pub fn name(&self) -> Option<&str> {
        self.name.as_deref()
    }

    /// Its text, if that is included.
    pub fn text(&self) -> Option<&str> {
        self.text.as_deref()
    }

    /// Its bytes in standard Base64, if they are included.
    pub fn base64(&self) -> Option<&str> {
        Some(&self.base64.as_ref()?.0)
    }

    /// Its `_meta`, if it has any.
    pub fn meta(&self) -> Option<&Map<String, Value>> {
        self.meta.as_deref()
    }

    /// Whether it has no field that the first release would skip when it read a record.
    pub(super) fn is_basic(&self) -> bool {
        self.name.is_none() && self.base64.is_none() && self.meta.is_none()
    }

    pub(super) fn rewrite(&mut self, apply: &mut impl FnMut(&mut String)) {
        let texts = self.text.iter_mut().chain([&mut self.uri]);
        texts.chain(&mut self.name).for_each(&mut *apply);
        let meta = self.meta.iter_mut().flat_map(|meta| meta.values_mut());
        rewrite_value_strings(meta, apply);
    }

    pub(super) fn describe(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "[resource: {}", self.uri)?;
        if let Some(name) = &self.name {
            write!(f, ", {}", quote(name))?;
        }
        match (&self.text, &self.base64) {
            (Some(text), _) => write!(f, "]\n{text}"),
            (_, Some(_)) => write!(f, ", {}]", self.mime_type().unwrap_or("binary")),
            _ => f.write_str("]"),
        }
    }
}

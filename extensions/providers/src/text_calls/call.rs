//! A call that was read from text.

use tool_schema::json::{Json, parse};

use super::literal::{MAX_DEPTH, quote};

#[derive(Debug)]
pub(super) struct TextCall {
    pub(super) name: String,
    /// The text of a JSON object.
    pub(super) arguments: String,
}

impl TextCall {
    /// `None` unless the arguments are an object in which no key comes twice.
    pub(super) fn new(name: &str, arguments: String) -> Option<Self> {
        let is_object = matches!(parse(&arguments, MAX_DEPTH), Ok(Json::Object(_)));
        (is_object && !name.is_empty()).then(|| Self {
            name: name.to_owned(),
            arguments,
        })
    }
}

/// A call in the syntax that a prompted model is taught.
pub(super) fn write(name: &str, arguments: &str) -> String {
    let name = quote(name);
    format!("<tool_call>\n{{\"name\": {name}, \"arguments\": {arguments}}}\n</tool_call>")
}

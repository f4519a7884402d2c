//! Checks the `Mcp-Param-*` headers, in which a client repeats each argument that is marked
//! `x-mcp-header`, so that a gateway can route or refuse a call without reading its body.
//!
//! rmcp's own check cannot be used: it knows neither the request's view nor what a repair will change.

use axum::http::HeaderMap;
use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use rmcp::model::ErrorData;
use serde_json::Value;
use tool_runtime::{Arguments, Registry};
use tool_schema::text::quote;

/// A property that has a header.
struct Param<'s> {
    header: String,
    path: Vec<&'s str>,
    default: &'s Value,
}

/// The `Mcp-Param-*` among `headers`.
pub(super) fn of(headers: &HeaderMap) -> HeaderMap {
    (headers.iter())
        .filter(|(name, _)| name.as_str().starts_with("mcp-param-"))
        .map(|(name, value)| (name.clone(), value.clone()))
        .collect()
}

pub(super) fn check<C>(
    headers: &HeaderMap,
    view: &Registry<C>,
    tool: &str,
    arguments: &Arguments<'_>,
) -> Result<(), ErrorData> {
    let mut params = Vec::new();
    if let Some(declaration) = view.declaration(tool) {
        find_params(declaration.input_schema(), &mut Vec::new(), &mut params);
    }
    if params.is_empty() {
        return Ok(());
    }
    let sent = serde_json::from_str(&arguments.to_string()).unwrap_or_default();
    let checked = view.check(tool, arguments).ok();
    params.iter().try_for_each(|param| {
        param.check(headers, &sent, checked.as_ref()).map_err(|fault| {
            let (header, path) = (&param.header, quote(&param.path.join(".")));
            let message = format!(
                "The header {header} {fault}. It must repeat the argument {path}, and both must be exactly as declared."
            );
            ErrorData::header_mismatch(message, None)
        })
    })
}

fn find_params<'s>(schema: &'s Value, path: &mut Vec<&'s str>, params: &mut Vec<Param<'s>>) {
    for (name, property) in schema["properties"].as_object().into_iter().flatten() {
        path.push(name);
        if let Some(header) = property["x-mcp-header"].as_str() {
            params.push(Param {
                header: format!("Mcp-Param-{header}"),
                path: path.clone(),
                default: &property["default"],
            });
        }
        find_params(property, path, params);
        path.pop();
    }
}

impl Param<'_> {
    fn check(
        &self,
        headers: &HeaderMap,
        sent: &Value,
        checked: Option<&Value>,
    ) -> Result<(), &'static str> {
        let header = read(headers, &self.header)?;
        let header = header.as_deref();
        // Arguments that are a string of JSON have no members until they are repaired.
        if sent.is_object() {
            compare(header, self.value_in(sent))?;
        }
        // A repair must not run the tool on a value that a gateway never saw.
        match checked.map(|checked| self.value_in(checked)) {
            Some(value) if header.is_some() || value != self.default => compare(header, value),
            _ => Ok(()),
        }
    }

    fn value_in<'a>(&self, arguments: &'a Value) -> &'a Value {
        self.path.iter().fold(arguments, |value, key| &value[key])
    }
}

fn read(headers: &HeaderMap, name: &str) -> Result<Option<String>, &'static str> {
    let mut values = headers.get_all(name).iter();
    let text = match (values.next(), values.next()) {
        (None, _) => return Ok(None),
        (Some(value), None) => value.to_str().or(Err("is not visible ASCII"))?,
        _ => return Err("is given twice"),
    };
    let encoded = text.strip_prefix("=?base64?");
    let Some(encoded) = encoded.and_then(|encoded| encoded.strip_suffix("?=")) else {
        return Ok(Some(text.to_owned()));
    };
    let bytes = BASE64_STANDARD.decode(encoded).ok();
    let text = bytes.and_then(|bytes| String::from_utf8(bytes).ok());
    text.map(Some).ok_or("is not Base64 of UTF-8")
}

fn compare(header: Option<&str>, value: &Value) -> Result<(), &'static str> {
    let same = match (header, value) {
        (None, Value::Null | Value::Array(_) | Value::Object(_)) => true,
        (None, _) => return Err("is missing"),
        (Some(header), Value::String(text)) => header == text,
        (Some(header), Value::Bool(_) | Value::Number(_)) => {
            let text = value.to_string();
            header == text || value.is_number() && whole(header) == whole(&text)
        }
        (Some(_), _) => false,
    };
    same.then_some(()).ok_or("differs from the body")
}

/// A number without a fraction of zeros, since 42.0 and 42 are the same integer.
fn whole(number: &str) -> &str {
    match number.split_once('.') {
        Some((whole, zeros)) if !zeros.is_empty() && zeros.bytes().all(|digit| digit == b'0') => {
            whole
        }
        _ => number,
    }
}

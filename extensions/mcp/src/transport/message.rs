//! Reads a client's message ahead of rmcp, which drops or refuses whole what serde_json cannot hold.
//!
//! A call's arguments are taken out as text, so the registry checks and repairs them as in a direct
//! call. Any other message that cannot be read gets an error with its id, wherever that is legible.

use std::fmt;

use rmcp::model::{ErrorData, JsonRpcError, RequestId};
use serde::Deserializer;
use serde::de::{MapAccess, Visitor};
use serde_json::value::RawValue;

/// The members of a JSON object, up to its first fault. Their values are skipped, not parsed, so
/// they may nest to any depth and hold any number or escape.
#[derive(Default)]
struct Members<'a>(Vec<(String, &'a RawValue)>);

impl<'a> Members<'a> {
    /// Also tells whether they are the whole of the text.
    fn of(text: &'a [u8]) -> (Self, bool) {
        let mut members = Self::default();
        let mut json = serde_json::Deserializer::from_slice(text);
        let read = json.deserialize_map(&mut members).and_then(|()| json.end());
        (members, read.is_ok())
    }

    /// The text of the member with this name, if there is exactly one.
    fn get(&self, name: &str) -> Option<&'a str> {
        let mut found = self.0.iter().filter(|(key, _)| key == name);
        let (_, value) = found.next()?;
        found.next().is_none().then(|| value.get())
    }

    fn id(&self) -> Option<RequestId> {
        serde_json::from_str(self.get("id")?).ok()
    }
}

impl<'a> Visitor<'a> for &mut Members<'a> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<A: MapAccess<'a>>(self, mut map: A) -> Result<(), A::Error> {
        while let Some(key) = map.next_key()? {
            // The name is kept even if its value is broken, since it tells what kind of message this is.
            self.0.push((key, RawValue::NULL));
            let value = map.next_value()?;
            if let Some(last) = self.0.last_mut() {
                last.1 = value;
            }
        }
        Ok(())
    }
}

/// A message, made ready for rmcp.
pub(super) struct Message {
    pub(super) text: Vec<u8>,
    /// The id, if this is a request.
    pub(super) request_id: Option<RequestId>,
    pub(super) is_call: bool,
    /// A call's arguments, if `text` now holds `{}` in their place.
    pub(super) arguments: Option<String>,
}

impl Message {
    pub(super) fn new(sent: &[u8]) -> Self {
        let sent = sent.strip_prefix("\u{feff}".as_bytes()).unwrap_or(sent);
        let (members, _) = Members::of(sent);
        let method = members.get("method");
        let is_call = method.is_some_and(|method| {
            serde_json::from_str::<String>(method).is_ok_and(|method| method == "tools/call")
        });
        let arguments = (members.get("params").filter(|_| is_call))
            .and_then(|params| Members::of(params.as_bytes()).0.get("arguments"))
            // A list, a number or a boolean has no reading as arguments, and stays a protocol error.
            .filter(|arguments| arguments.starts_with(['{', '"', 'n']))
            .and_then(|arguments| Some((arguments, replaced(sent, arguments)?)));
        let (arguments, text) = arguments.unzip();
        Self {
            text: text.unwrap_or_else(|| sent.to_vec()),
            request_id: method.and(members.id()),
            is_call,
            arguments: arguments.map(str::to_owned),
        }
    }
}

/// `text` with `{}` in the place of `part`, if that is a slice of it.
fn replaced(text: &[u8], part: &str) -> Option<Vec<u8>> {
    let start = part.as_ptr().addr().checked_sub(text.as_ptr().addr())?;
    let (before, rest) = text.split_at_checked(start)?;
    Some([before, b"{}", rest.get(part.len()..)?].concat())
}

/// A message that cannot be read, by what is still known of it.
pub(super) enum Unreadable {
    /// A request, or anything that is not known to be one of the others. It is answered.
    Request(JsonRpcError),
    /// The answer to a question of ours, whose id is not the client's own.
    Response(JsonRpcError),
    Notification,
}

impl Unreadable {
    pub(super) fn malformed(text: &[u8], cause: &serde_json::Error) -> Self {
        let error = if cause.is_data() {
            let message = format!("The message is not one JSON-RPC 2.0 request: {cause}.");
            ErrorData::invalid_request(message, None)
        } else {
            let message = format!("The message cannot be read as JSON: {cause}.");
            ErrorData::parse_error(message, None)
        };
        Self::new(text, text, error)
    }

    pub(super) fn too_large(start: &[u8], end: &[u8], limit: usize) -> Self {
        let message =
            format!("The message is over the limit of {limit} bytes. Send less at a time.");
        // A number at the cut may have lost digits.
        let digits = start.iter().rev().take_while(|byte| byte.is_ascii_digit());
        let start = &start[..start.len() - digits.count()];
        Self::new(start, end, ErrorData::invalid_request(message, None))
    }

    fn new(start: &[u8], end: &[u8], error: ErrorData) -> Self {
        let start = String::from_utf8_lossy(start);
        let (members, whole) = Members::of(start.trim_start_matches('\u{feff}').as_bytes());
        let has = |name| members.0.iter().any(|(key, _)| key == name);
        let id = if has("id") {
            members.id()
        } else {
            id_at_end(end)
        };
        let error = JsonRpcError::new(id, error);
        match has("method") {
            true if whole && !has("id") => Self::Notification,
            false if has("result") || has("error") => Self::Response(error),
            _ => Self::Request(error),
        }
    }
}

/// The TypeScript SDK writes the id last, where it is still legible after a fault or a cut.
fn id_at_end(text: &[u8]) -> Option<RequestId> {
    let key = text.windows(4).rposition(|key| key == b"\"id\"")?;
    // An id of some inner object is followed by more than one closing brace, and fails here.
    let object = [b"{", &text[key..]].concat();
    let (members, whole) = Members::of(&object);
    members.id().filter(|_| whole)
}

//! Calls written as `{"name": "tide", "arguments": {..}}`.

use std::collections::BTreeMap;

use crate::text_calls::call::TextCall;
use crate::text_calls::cursor::Cursor;
use crate::text_calls::literal::{self, Notation};

/// A call, a list of calls, or `{"tool_calls": [..]}`. Without a marker, `{"name": "clock"}` is
/// as likely to be an answer, so an `unmarked` call must have arguments.
pub(in crate::text_calls) fn calls(
    cursor: &mut Cursor<'_>,
    unmarked: bool,
) -> Option<Vec<TextCall>> {
    let wrapped = cursor.attempt(|cursor| {
        cursor.expect("{")?;
        key(cursor).filter(|key| key == "tool_calls")
    });
    let calls = if cursor.token("[") {
        cursor.list("]", |cursor| call(cursor, unmarked))?
    } else {
        vec![call(cursor, unmarked)?]
    };
    if wrapped.is_some() {
        cursor.expect("}")?;
    }
    (!calls.is_empty()).then_some(calls)
}

/// The tool's name, if the text starts as a call does.
pub(in crate::text_calls) fn head(cursor: &mut Cursor<'_>) -> Option<String> {
    let mut name = None;
    // The longest start has the keys tool_calls, id, type, function, name and arguments.
    for _ in 0..6 {
        cursor.token("[");
        let _ = cursor.token("{") || cursor.token(",");
        let Some(key) = key(cursor) else {
            return name.filter(|_| cursor.rest().is_empty());
        };
        match key.as_str() {
            "arguments" | "parameters" if name.is_some() => return name,
            "arguments" => {
                literal::value(cursor, Notation::Json)?;
                cursor.expect(",")?;
                self::key(cursor).filter(|key| key == "name")?;
                return literal::string(cursor, Notation::Json);
            }
            "name" => name = Some(literal::string(cursor, Notation::Json)?),
            "id" | "type" => drop(literal::string(cursor, Notation::Json)?),
            "tool_calls" | "function" => {}
            _ => return None,
        }
    }
    None
}

fn key(cursor: &mut Cursor<'_>) -> Option<String> {
    let key = literal::string(cursor, Notation::Json)?;
    cursor.expect(":").map(|()| key)
}

fn call(cursor: &mut Cursor<'_>, unmarked: bool) -> Option<TextCall> {
    let mut members = members(cursor)?;
    if let Some(function) = members.remove("function") {
        members.is_empty().then_some(())?;
        members = self::members(&mut Cursor::new(&function))?;
    }
    let name: String = serde_json::from_str(&members.remove("name")?).ok()?;
    let given = members.remove("arguments");
    let arguments = match given.or_else(|| members.remove("parameters")) {
        None if unmarked => return None,
        Some(text) if text.starts_with('"') => {
            literal::whole(&serde_json::from_str::<String>(&text).ok()?)?
        }
        Some(object) if object != "null" => object,
        _ => "{}".to_owned(),
    };
    // Any other key may be an argument that was put in the wrong place.
    members.is_empty().then_some(())?;
    TextCall::new(&name, arguments)
}

/// The members of a call's object, each as JSON text, less those that only label it.
fn members(cursor: &mut Cursor<'_>) -> Option<BTreeMap<String, String>> {
    cursor.expect("{")?;
    let mut members = BTreeMap::new();
    cursor.list("}", |cursor| {
        let key = key(cursor)?;
        // Stopping at the first other key lets a stream show an answer in JSON as it comes.
        let known = ["name", "arguments", "parameters", "function", "id", "type"];
        known.contains(&key.as_str()).then_some(())?;
        let earlier = members.insert(key, literal::value(cursor, Notation::Json)?);
        earlier.is_none().then_some(())
    })?;
    members.retain(|key, value| key != "id" && (key != "type" || value != "\"function\""));
    Some(members)
}

//! Calls with no marker, which count only when they are the whole reply and name declared tools.

use super::call::TextCall;
use super::cursor::{Cursor, is_in_name};
use super::literal::{self, Notation};
use super::marked;
use super::markers::{self, Role};
use super::syntax::{json, python};
use super::tools::Tools;

/// How far from its start a call is looked at to tell it from prose, in bytes.
const HEAD: usize = 256;

pub(super) enum Reply {
    Calls(Vec<TextCall>),
    /// It starts as a call to a declared tool, which cannot be read.
    Unread,
    Prose,
}

pub(super) fn read(cursor: &mut Cursor<'_>, tools: &Tools) -> Reply {
    let fenced = cursor.eat("```");
    if fenced {
        cursor.attempt(|cursor| {
            cursor.take_while(|next| is_in_name(next) || next == ' ' || next == '\r');
            cursor.eat("\n").then_some(())
        });
    }
    let mut calls = Vec::new();
    loop {
        cursor.space();
        let start = cursor.at;
        match markers::find(cursor, false) {
            Some(marker) if matches!(marker.role, Role::Ignored) => {
                cursor.take(marker.text.len());
            }
            // A fence around the whole reply quotes nothing.
            Some(marker) if fenced && marker.opens_call() => {
                if marked::read(marker, cursor, tools, &mut calls).is_none() {
                    return Reply::Unread;
                }
            }
            _ if cursor.peek().is_none() || fenced && cursor.eat("```") => break,
            _ => {
                let Some(found) = bare(cursor, tools) else {
                    let stopped = std::mem::replace(&mut cursor.at, start);
                    let is_call = starts_call(cursor, tools);
                    cursor.at = stopped;
                    return if is_call { Reply::Unread } else { Reply::Prose };
                };
                calls.extend(found);
                let _ = cursor.token(";") || cursor.token(",");
            }
        }
    }
    let declared = calls.iter().all(|call| tools.has(&call.name));
    if declared && !calls.is_empty() && cursor.peek().is_none() {
        Reply::Calls(calls)
    } else {
        Reply::Prose
    }
}

/// Whether prose holds what looks like an unmarked call to a declared tool: JSON anywhere, or Python
/// at the start of a line.
pub(super) fn is_mentioned(text: &str, tools: &Tools) -> bool {
    let objects = text.match_indices('{').map(|(at, _)| at);
    let lines = text.match_indices('\n').map(|(at, _)| at + 1);
    objects.chain(lines).chain([0]).any(|start| {
        let mut ends = (start..=text.len().min(start + HEAD)).rev();
        let end = ends.find(|end| text.is_char_boundary(*end));
        let head = &text[start..end.unwrap_or(start)];
        !head.starts_with('\n') && starts_call(&mut Cursor::new(head), tools)
    })
}

fn starts_call(cursor: &mut Cursor<'_>, tools: &Tools) -> bool {
    let in_json = cursor.attempt(|cursor| {
        cursor.peek().filter(|next| matches!(next, '{' | '['))?;
        json::head(cursor)
    });
    in_json.is_some_and(|name| tools.has(&name))
        || may_name_tool(cursor, tools) && python::head(cursor).is_some_and(|name| tools.has(name))
}

fn bare(cursor: &mut Cursor<'_>, tools: &Tools) -> Option<Vec<TextCall>> {
    let start = cursor.at;
    cursor.token("[");
    let is_json = cursor.token("{");
    cursor.at = start;
    if is_json {
        return json::calls(cursor, true);
    }
    may_name_tool(cursor, tools).then_some(())?;
    // GLM-4-9B writes the name on one line, and the arguments on the next.
    let on_two_lines = cursor.attempt(|cursor| {
        let name = cursor.name().filter(|_| cursor.eat("\n{"))?;
        cursor.at -= 1;
        TextCall::new(name, literal::value(cursor, Notation::Json)?)
    });
    let on_two_lines = on_two_lines.map(|call| vec![call]);
    on_two_lines.or_else(|| python::calls(cursor, tools))
}

/// This lets a stream show a first word that starts no tool's name without waiting for its end.
fn may_name_tool(cursor: &Cursor<'_>, tools: &Tools) -> bool {
    let rest = cursor.rest();
    let word = rest.split(|next| !is_in_name(next)).next();
    tools.has_prefix(word.unwrap_or(rest))
}

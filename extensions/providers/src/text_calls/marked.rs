//! Calls that follow a family's marker.

use super::call::TextCall;
use super::cursor::Cursor;
use super::markers::{self, Marker, Role};
use super::syntax::Syntax;
use super::tools::Tools;

/// Reads the marker at the cursor, and adds the calls that it opens. If one cannot be read, those
/// before it stay, and the cursor is left as far into it as any syntax got.
pub(super) fn read(
    marker: &Marker,
    cursor: &mut Cursor<'_>,
    tools: &Tools,
    calls: &mut Vec<TextCall>,
) -> Option<()> {
    cursor.take(marker.text.len());
    let syntaxes = match marker.role {
        Role::Call(syntaxes) => syntaxes,
        Role::Section => {
            cursor.space();
            return markers::find(cursor, false).map(drop);
        }
        _ => return None,
    };
    let (syntax, mut found) = first_match(syntaxes, cursor, tools)?;
    loop {
        if marker.declared_only && !found.iter().all(|call| tools.has(&call.name)) {
            return None;
        }
        calls.append(&mut found);
        if !syntax.continues(cursor) {
            return Some(());
        }
        found = syntax.read(cursor, tools)?;
    }
}

fn first_match<'s>(
    syntaxes: &'s [Syntax],
    cursor: &mut Cursor<'_>,
    tools: &Tools,
) -> Option<(&'s Syntax, Vec<TextCall>)> {
    let (start, mut furthest) = (cursor.at, cursor.at);
    for syntax in syntaxes {
        cursor.at = start;
        if let Some(calls) = syntax.read(cursor, tools) {
            return Some((syntax, calls));
        }
        furthest = furthest.max(cursor.at);
    }
    cursor.at = furthest;
    None
}

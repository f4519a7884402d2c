//! Calls written as `[tide(port='Brest'), clock()]`. Only literals are read, so nothing is evaluated.

use crate::text_calls::call::TextCall;
use crate::text_calls::cursor::Cursor;
use crate::text_calls::literal::{self, Notation};
use crate::text_calls::tools::Tools;

pub(in crate::text_calls) fn calls(
    cursor: &mut Cursor<'_>,
    tools: &Tools,
) -> Option<Vec<TextCall>> {
    if !cursor.token("[") {
        return Some(vec![call(cursor, tools)?]);
    }
    let calls = cursor.list("]", |cursor| {
        if !matches!(cursor.peek()?, '"' | '\'') {
            return call(cursor, tools);
        }
        let quoted = literal::string(cursor, Notation::Python)?;
        let mut inner = Cursor::new(&quoted);
        call(&mut inner, tools).filter(|_| inner.peek().is_none())
    })?;
    (!calls.is_empty()).then_some(calls)
}

/// The tool's name, if the text starts as a call does. A signature such as `tide(port)` does not.
pub(in crate::text_calls) fn head<'t>(cursor: &mut Cursor<'t>) -> Option<&'t str> {
    cursor.eat("[");
    let name = cursor.name().filter(|_| cursor.eat("("))?;
    let word = cursor
        .name()
        .filter(|word| word.starts_with(char::is_alphabetic));
    (word.is_none() || cursor.token("=")).then_some(name)
}

fn call(cursor: &mut Cursor<'_>, tools: &Tools) -> Option<TextCall> {
    let name = cursor.name().filter(|_| cursor.eat("("))?;
    let arguments = cursor.list(")", |cursor| {
        let key = cursor.name()?;
        cursor.expect("=")?;
        Some((key, literal::value(cursor, Notation::Python)?))
    })?;
    // Llama calls its built-in tools as `brave_search.call(..)`.
    let built_in = name.strip_suffix(".call").filter(|_| !tools.has(name));
    TextCall::new(built_in.unwrap_or(name), literal::object(&arguments))
}

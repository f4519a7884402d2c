//! One reader for each kind of syntax. Each starts after a family's marker.

pub(super) mod json;
pub(super) mod named;
pub(super) mod python;
pub(super) mod tags;

use super::call::TextCall;
use super::cursor::Cursor;
use super::literal::{self, Notation};
use super::tools::Tools;

#[derive(Debug)]
pub(super) enum Syntax {
    /// `{"name": "tide", "arguments": {..}}`, or a list of those.
    Json,
    /// `tide(port='Brest')`, or a list of those.
    Python,
    /// A name, a separator and a JSON object.
    Named(named::Header),
    /// A tag for the call, and one for each argument.
    Tags(tags::Tags),
    /// `call:tide{port:..}`, with strings between two of this marker.
    Gemma(&'static str),
}

impl Syntax {
    /// Reads one call, or one list of calls.
    pub(super) fn read(&self, cursor: &mut Cursor<'_>, tools: &Tools) -> Option<Vec<TextCall>> {
        let call = match self {
            Self::Json => return json::calls(cursor, false),
            Self::Python => return python::calls(cursor, tools),
            Self::Named(header) => header.call(cursor),
            Self::Tags(tags) => tags.call(cursor, tools),
            Self::Gemma(quote) => {
                cursor.expect("call:")?;
                let name = cursor.name()?;
                TextCall::new(name, literal::value(cursor, Notation::Gemma(quote))?)
            }
        };
        Some(vec![call?])
    }

    /// Whether another call follows under the same marker.
    pub(super) fn continues(&self, cursor: &mut Cursor<'_>) -> bool {
        let next = |cursor: &mut Cursor<'_>| match self {
            Self::Json => {
                let _ = cursor.token(";") || cursor.token(",");
                cursor.peek().filter(|next| *next == '{').map(drop)
            }
            Self::Tags(tags) if !tags.call[0].is_empty() => {
                cursor.space();
                cursor.sees(tags.call[0]).then_some(())
            }
            _ => None,
        };
        cursor.attempt(next).is_some()
    }
}

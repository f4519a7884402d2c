//! Calls written as a name, a separator and a JSON object, such as `tide[ARGS]{"port": "Brest"}`.

use crate::text_calls::call::TextCall;
use crate::text_calls::cursor::Cursor;
use crate::text_calls::literal::{self, Notation};

#[derive(Debug)]
pub(in crate::text_calls) struct Header {
    /// What comes before the name.
    pub(in crate::text_calls) prefix: &'static str,
    /// Whether the name ends in the call's number, as in `tide:0`.
    pub(in crate::text_calls) numbered: bool,
    /// What may follow the name, in this order, each with a word that is ignored.
    pub(in crate::text_calls) labels: &'static [&'static str],
    pub(in crate::text_calls) separator: &'static str,
    /// What may follow the arguments.
    pub(in crate::text_calls) suffix: &'static str,
}

impl Header {
    pub(in crate::text_calls) const fn new(prefix: &'static str, separator: &'static str) -> Self {
        Self {
            prefix,
            numbered: false,
            labels: &[],
            separator,
            suffix: "",
        }
    }

    pub(super) fn call(&self, cursor: &mut Cursor<'_>) -> Option<TextCall> {
        cursor.expect(self.prefix)?;
        let mut name = cursor.name()?;
        if self.numbered {
            name = name.rsplit_once(':')?.0;
        }
        for label in self.labels {
            if cursor.token(label) {
                cursor.name();
            }
        }
        cursor.expect(self.separator)?;
        cursor.peek().filter(|next| *next == '{')?;
        let arguments = literal::value(cursor, Notation::Json)?;
        cursor.attempt(|cursor| cursor.expect(self.suffix));
        TextCall::new(name, arguments)
    }
}

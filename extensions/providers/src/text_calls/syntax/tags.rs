//! Calls written with a tag for each argument. They look like XML, but nothing in them is escaped.

use crate::text_calls::call::TextCall;
use crate::text_calls::cursor::Cursor;
use crate::text_calls::literal::{self, Notation};
use crate::text_calls::tools::Tools;

#[derive(Debug)]
pub(in crate::text_calls) struct Tags {
    /// What comes before the tool's name, after it, and after the arguments.
    pub(in crate::text_calls) call: [&'static str; 3],
    /// What comes before a parameter's name, and after it.
    pub(in crate::text_calls) key: [&'static str; 2],
    /// Each way to open a value.
    pub(in crate::text_calls) values: &'static [(&'static str, Content)],
    pub(in crate::text_calls) value_closer: &'static str,
}

/// How a value is written.
#[derive(Debug)]
pub(in crate::text_calls) enum Content {
    /// Without quotes, so that only the schema tells its type.
    Raw,
    /// As `Raw`, on lines of its own.
    RawLines,
    String,
    Json,
}

impl Tags {
    pub(super) fn call(&self, cursor: &mut Cursor<'_>, tools: &Tools) -> Option<TextCall> {
        let [opener, after_name, closer] = self.call;
        cursor.expect(opener)?;
        let name = cursor.name()?;
        cursor.expect(after_name)?;
        if cursor.peek()? == '{' {
            let arguments = literal::value(cursor, Notation::Json)?;
            cursor.attempt(|cursor| cursor.expect(closer));
            return TextCall::new(name, arguments);
        }
        let mut arguments = Vec::new();
        // Only the closer shows that no more arguments were coming.
        while !cursor.token(closer) {
            arguments.push(self.argument(cursor, name, tools)?);
        }
        TextCall::new(name, literal::object(&arguments))
    }

    fn argument<'t>(
        &self,
        cursor: &mut Cursor<'t>,
        tool: &str,
        tools: &Tools,
    ) -> Option<(&'t str, String)> {
        cursor.expect(self.key[0])?;
        let key = cursor.take_while(|next| !"<>\"\n".contains(next)).trim();
        cursor.expect(self.key[1])?;
        let (_, content) = self.values.iter().find(|(tag, _)| cursor.token(tag))?;
        if matches!(content, Content::Json) {
            let value = literal::value(cursor, Notation::Json)?;
            return cursor.expect(self.value_closer).map(|()| (key, value));
        }
        // A value that holds the next argument's tag has most likely lost its own closer.
        let raw = cursor.until(self.value_closer);
        let raw = raw.filter(|raw| !raw.contains(self.key[0]))?;
        let value = match content {
            Content::String => literal::quote(raw),
            Content::RawLines => {
                let raw = raw.strip_prefix('\n').unwrap_or(raw);
                tools.type_value(tool, key, raw.strip_suffix('\n').unwrap_or(raw))
            }
            _ => tools.type_value(tool, key, raw),
        };
        Some((key, value))
    }
}

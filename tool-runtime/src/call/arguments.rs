use std::borrow::Cow;
use std::fmt;

use serde_json::Value;
use tool_schema::validate::RawArguments;

/// A call's arguments, unchecked: JSON text or a [`Value`], owned or borrowed.
///
/// Pass the model's own text where there is one. A `Value` has already lost a repeated key, and the
/// last digits of a very long integer. `Display` gives the arguments as text.
#[derive(Debug, Clone)]
pub struct Arguments<'a>(Form<'a>);

#[derive(Debug, Clone)]
enum Form<'a> {
    Text(Cow<'a, str>),
    Value(Cow<'a, Value>),
}

impl Arguments<'_> {
    pub(crate) fn raw(&self) -> RawArguments<'_> {
        match &self.0 {
            Form::Text(text) => RawArguments::Text(text),
            Form::Value(value) => RawArguments::Value(value),
        }
    }

    pub(super) fn into_owned(self) -> Arguments<'static> {
        match self.0 {
            Form::Text(text) => text.into_owned().into(),
            Form::Value(value) => value.into_owned().into(),
        }
    }
}

impl fmt::Display for Arguments<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.0 {
            Form::Text(text) => f.write_str(text),
            Form::Value(value) => value.fmt(f),
        }
    }
}

impl<'a> From<&'a str> for Arguments<'a> {
    fn from(text: &'a str) -> Self {
        Self(Form::Text(text.into()))
    }
}

impl<'a> From<&'a String> for Arguments<'a> {
    fn from(text: &'a String) -> Self {
        text.as_str().into()
    }
}

impl From<String> for Arguments<'_> {
    fn from(text: String) -> Self {
        Self(Form::Text(text.into()))
    }
}

impl<'a> From<&'a Value> for Arguments<'a> {
    fn from(value: &'a Value) -> Self {
        Self(Form::Value(Cow::Borrowed(value)))
    }
}

impl From<Value> for Arguments<'_> {
    fn from(value: Value) -> Self {
        Self(Form::Value(Cow::Owned(value)))
    }
}

impl<'a> From<&'a Arguments<'_>> for Arguments<'a> {
    fn from(arguments: &'a Arguments<'_>) -> Self {
        match &arguments.0 {
            Form::Text(text) => (&**text).into(),
            Form::Value(value) => (&**value).into(),
        }
    }
}

use std::borrow::Cow;
use std::fmt;

use serde_json::Value;
use tool_schema::validate::RawArguments;

/// A call's arguments before validation: JSON text or a [`Value`], owned or borrowed.
///
/// You seldom name this type, since methods take anything that converts into it. Pass the model's own text if you have
/// it: parsing it into a `Value` loses a repeated key, and the last digits of a very long integer.
///
/// `Display` gives the arguments as text.
///
/// ```
/// # use tool_runtime::{Arguments, serde_json::json};
/// let from_text = Arguments::from(r#"{"seats":2}"#);
/// let from_value = Arguments::from(json!({"seats": 2}));
/// assert_eq!(from_text.to_string(), from_value.to_string());
/// ```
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

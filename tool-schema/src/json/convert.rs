//! To and from `serde_json::Value`.

use serde_json::Value;

use super::error::{DeserializeError, Reason};
use super::number::Number;
use super::parse::ParseError;
use super::path::Segment;
use super::tree::{Json, is_reserved};

/// How many bytes of text a `Value` may still stand for, so that it meets the same limit as text.
pub(crate) struct ByteBudget(pub(crate) usize);

impl ByteBudget {
    fn spend(&mut self, bytes: usize) -> Result<(), ParseError> {
        self.0 = self.0.checked_sub(bytes).ok_or(ParseError::TooLarge)?;
        Ok(())
    }
}

impl<'a> Json<'a> {
    pub(crate) fn borrow(
        value: &'a Value,
        depth: usize,
        budget: &mut ByteBudget,
    ) -> Result<Self, ParseError> {
        budget.spend(match value {
            Value::Null | Value::Bool(_) => 4,
            Value::Number(number) => number.as_i128().map_or(3, |integer| {
                1 + integer.unsigned_abs().checked_ilog10().unwrap_or(0) as usize
            }),
            Value::String(text) => text.len() + 2,
            Value::Array(items) => items.len() + 1,
            Value::Object(members) => members.len() + 1,
        })?;
        Ok(match value {
            Value::Null => Self::Null,
            Value::Bool(value) => Self::Bool(*value),
            Value::Number(number) => {
                Self::Number(Number::from_json(number).ok_or(ParseError::NumberTooLarge)?)
            }
            Value::String(text) => Self::String(text.into()),
            _ if depth == 0 => return Err(ParseError::TooDeep),
            Value::Array(items) => Self::Array(
                items
                    .iter()
                    .map(|item| Self::borrow(item, depth - 1, budget))
                    .collect::<Result<_, _>>()?,
            ),
            Value::Object(members) => {
                let mut borrowed = Vec::with_capacity(members.len());
                for (key, value) in members {
                    budget.spend(key.len() + 3)?;
                    if is_reserved(key) {
                        return Err(ParseError::ReservedKey);
                    }
                    borrowed.push((key.into(), Self::borrow(value, depth - 1, budget)?));
                }
                Self::Object(borrowed)
            }
        })
    }

    /// A copy of a value that the programmer wrote, such as a default or an enum's member.
    pub(crate) fn constant(value: &Value) -> Option<Json<'static>> {
        Json::borrow(value, 128, &mut ByteBudget(usize::MAX))
            .ok()
            .map(Json::into_owned)
    }

    /// Fails rather than round an integer.
    pub fn to_value(&self) -> Result<Value, DeserializeError> {
        Ok(match self {
            Self::Null => Value::Null,
            Self::Bool(value) => Value::Bool(*value),
            Self::Number(number) => Value::Number(number.to_json().ok_or(Reason::Inexact)?),
            Self::String(text) => Value::String(text.to_string()),
            Self::Array(items) => items
                .iter()
                .enumerate()
                .map(|(index, item)| {
                    item.to_value()
                        .map_err(|error| error.under(Segment::Index(index)))
                })
                .collect::<Result<_, _>>()?,
            Self::Object(members) => members
                .iter()
                .map(|(key, value)| match value.to_value() {
                    Ok(value) => Ok((key.to_string(), value)),
                    Err(error) => Err(error.under(Segment::key(key))),
                })
                .collect::<Result<_, _>>()?,
        })
    }
}

//! What a handler gives back to dispatch.

use serde::Serialize;
use tool_schema::json::{SerializeError, serialize};

use crate::error::{ErrorKind, ToolError};
use crate::result::{Body, Output};

/// How a function ended.
pub(crate) type Answer = Result<Returned, ToolError>;

/// Says that a parameter's type refused its value. Dispatch then finds out which, and why.
pub fn unreadable() -> Answer {
    Ok(Returned(None))
}

/// What a function gave back, or `None` if it was never entered: see [`unreadable`].
#[derive(Debug)]
pub struct Returned(pub(crate) Option<Body>);

impl Returned {
    /// Any value.
    pub fn serialized<T: Serialize + ?Sized>(value: &T) -> Answer {
        Self::from_json(serialize(value), None)
    }

    /// A value with text and media beside it.
    pub(crate) fn structured<T: Serialize>(value: &T, output: Output) -> Answer {
        Self::from_json(serialize(value), Some(output))
    }

    fn from_json(json: Result<String, SerializeError>, output: Option<Output>) -> Answer {
        let value = Body::from_json(json.map_err(unsendable)?);
        Ok(Self(Some(match output {
            Some(output) => Body::from_output(Some(value), output),
            None => value,
        })))
    }

    /// Text, media and resources.
    pub(crate) fn output(mut output: Output) -> Answer {
        match output.json.take() {
            Some(value) => Self::structured(&value, output),
            None => Ok(Self(Some(Body::from_output(None, output)))),
        }
    }

    /// `()`.
    pub fn unit() -> Self {
        Self(Some(Body::Unit))
    }
}

fn unsendable(error: SerializeError) -> ToolError {
    const RAN: &str = "The tool did run, but its result cannot be sent";
    let error = match error {
        SerializeError::NotFinite(why) => {
            ToolError::new(ErrorKind::Unknown, format!("{RAN}: {why}."))
        }
        SerializeError::Other(cause) => ToolError::unknown(cause).with_message(format!("{RAN}.")),
    };
    error.with_retryable(false)
}

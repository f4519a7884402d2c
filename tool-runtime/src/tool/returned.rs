//! What a handler gives back to dispatch.

use serde::Serialize;

use crate::error::ToolError;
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
        Self::from_json(serde_json::to_string(value))
    }

    fn from_json(json: serde_json::Result<String>) -> Answer {
        json.map(|json| Self(Some(Body::from_json(json))))
            .map_err(ToolError::unknown)
    }

    /// Text, images and resources.
    pub fn output(output: Output) -> Self {
        Self(Some(Body::Parts(output.0)))
    }

    /// `()`.
    pub fn unit() -> Self {
        Self(Some(Body::Unit))
    }
}

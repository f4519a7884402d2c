//! Turns what a function returned into what the model reads.

use std::sync::OnceLock;

use serde_json::Value;

use crate::call::Shown;
use crate::tool::handler::Body;

pub(super) fn shape(body: Body) -> Shown {
    match body {
        Body::Unit => Shown::new("Done.".into(), None),
        Body::Json(json) => match json
            .starts_with('"')
            .then(|| serde_json::from_str::<String>(&json))
        {
            Some(Ok(text)) => Shown::new(text.clone(), Some(Value::String(text))),
            _ => Shown {
                text: json,
                json: OnceLock::new(),
            },
        },
    }
}

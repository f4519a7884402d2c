//! A server's question for the person, which MCP calls elicitation.

use std::sync::Arc;

use futures_util::FutureExt;
use futures_util::future::BoxFuture;
use serde_json::{Map, Value, json};
use tool_runtime::escape_hidden;

pub(super) const METHOD: &str = "elicitation/create";

pub(super) type Handler = Arc<dyn Fn(Question) -> BoxFuture<'static, Answer> + Send + Sync>;

/// A form that a server wants the person to fill in.
///
/// It comes to the handler that you give to [`ClientBuilder::on_question`](crate::ClientBuilder::on_question).
#[derive(Debug, Clone)]
pub struct Question {
    message: String,
    schema: Value,
    asker: Asker,
}

/// The call that a question belongs to, as far as that is known.
#[derive(Debug, Clone, Default)]
pub(super) struct Asker {
    pub(super) tool: Option<String>,
    pub(super) call_id: Option<String>,
}

impl Question {
    /// What the server asks, with hidden characters spelt out.
    pub fn message(&self) -> &str {
        &self.message
    }

    /// The JSON Schema of the form, as the server wrote it.
    pub fn schema(&self) -> &Value {
        &self.schema
    }

    /// The server's name for the tool that asks. Up to revision 2025-11-25 a server need not say
    /// which call a question is for, so this is `None` if it could be one of several.
    pub fn tool(&self) -> Option<&str> {
        self.asker.tool.as_deref()
    }

    /// The id of that call, if it was given one.
    pub fn call_id(&self) -> Option<&str> {
        self.asker.call_id.as_deref()
    }
}

/// What the person did with a [`Question`].
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub enum Answer {
    /// They sent the form, with these fields.
    Accept(Map<String, Value>),
    /// They said no.
    Decline,
    /// They dismissed it.
    Cancel,
}

impl Answer {
    pub(super) fn into_result(self) -> Value {
        match self {
            Self::Accept(content) => json!({"action": "accept", "content": content}),
            Self::Decline => json!({"action": "decline"}),
            Self::Cancel => json!({"action": "cancel"}),
        }
    }
}

/// The result for a question's `params`. Only a form is asked: a link to open is declined.
pub(super) fn ask(
    handler: Option<&Handler>,
    params: &Value,
    asker: &Asker,
) -> BoxFuture<'static, Value> {
    let schema = &params["requestedSchema"];
    let is_form = schema.is_object() && params["mode"] != "url";
    let (Some(handler), Some(message), true) = (handler, params["message"].as_str(), is_form)
    else {
        return std::future::ready(Answer::Decline.into_result()).boxed();
    };
    let question = Question {
        message: escape_hidden(message),
        schema: schema.clone(),
        asker: asker.clone(),
    };
    let handler = Arc::clone(handler);
    async move { handler(question).await.into_result() }.boxed()
}

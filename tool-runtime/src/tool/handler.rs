//! The type-erased interface between generated code and dispatch.

use std::sync::Arc;

use serde_json::Value;
use tool_schema::json::Json;
use tool_schema::validate::Signature;

use super::returned::{Answer, Returned};
use crate::call::CallInfo;
use crate::platform::BoxFuture;

/// An async function under way.
pub(crate) type Running<'a> = BoxFuture<'a, Answer>;

type SyncHandler<C> = dyn Fn(&C, Input<'_>) -> Answer + Send + Sync;

/// A blocking function with its own copy of the context, ready for another thread.
pub(crate) type Job = Box<dyn FnOnce(Input<'_>) -> Answer + Send>;

/// An async function. It is a trait so that the future can borrow from the handler.
pub(crate) trait AsyncHandler<C>: Send + Sync {
    /// Starts the function.
    fn call<'a>(&'a self, context: &'a C, input: Input<'a>) -> Running<'a>;
}

/// A function, and how to run it.
pub(crate) enum Handler<C> {
    /// Runs on the caller's thread.
    Sync(Box<SyncHandler<C>>),
    Blocking(Box<dyn Fn(&C) -> Job + Send + Sync>),
    /// Runs as part of the caller's future.
    Async(Box<dyn AsyncHandler<C>>),
    /// A tool with `confirm = path`.
    Confirmed {
        tool: Box<Self>,
        prompt: Box<Self>,
    },
}

/// Which of a tool's functions is meant.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Role {
    Tool,
    /// The one that words the question for a person. Without one, the answer is `()`.
    Prompt,
}

pub(crate) enum Started<'a> {
    Ended(Answer),
    Running(Running<'a>),
    /// Waits for a thread.
    Ready(Job),
}

impl<C> Handler<C> {
    /// Runs on a thread of its own.
    pub(crate) fn blocking(function: Box<SyncHandler<C>>) -> Self
    where
        C: Clone + Send + 'static,
    {
        let function: Arc<SyncHandler<C>> = function.into();
        Self::Blocking(Box::new(move |context| {
            let (function, context) = (Arc::clone(&function), context.clone());
            Box::new(move |input| function(&context, input))
        }))
    }

    pub(crate) fn start<'a>(&'a self, role: Role, context: &'a C, input: Input<'a>) -> Started<'a> {
        match (self, role) {
            (Self::Confirmed { tool: function, .. }, Role::Tool)
            | (
                Self::Confirmed {
                    prompt: function, ..
                },
                Role::Prompt,
            ) => function.start(Role::Tool, context, input),
            (_, Role::Prompt) => Started::Ended(Ok(Returned::unit())),
            (Self::Sync(function), _) => Started::Ended(function(context, input)),
            (Self::Blocking(prepare), _) => Started::Ready(prepare(context)),
            (Self::Async(function), _) => Started::Running(function.call(context, input)),
        }
    }
}

/// A checked call, as the function reads it.
#[derive(Clone, Copy)]
pub struct Input<'a> {
    pub(crate) arguments: &'a Json<'a>,
    pub(crate) signature: &'a Signature,
    pub(crate) call: &'a CallInfo,
}

impl<'a> Input<'a> {
    pub(crate) fn whole(self) -> Option<Value> {
        self.arguments.to_value().ok()
    }

    /// What `#[call]` gives.
    pub fn call(self) -> &'a CallInfo {
        self.call
    }
}

//! The seam between generated code and dispatch: arguments in, an answer out, all types erased.

use std::sync::Arc;

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::call::Body;
use crate::declare::spec::Verify;
use crate::error::Stage;
use crate::future::Boxed;
use crate::json::{Json, read, same};
use crate::{CallInfo, ErrorKind, Output, ToolError};

/// How a function ended.
pub(crate) type Answer = Result<Returned, ToolError>;

/// An async function under way.
pub(crate) type Running<'a> = Boxed<'a, Answer>;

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

    pub(crate) fn start<'a>(&'a self, context: &'a C, input: Input<'a>) -> Started<'a> {
        match self {
            Self::Sync(function) => Started::Ended(function(context, input)),
            Self::Blocking(prepare) => Started::Ready(prepare(context)),
            Self::Async(function) => Started::Running(function.call(context, input)),
        }
    }
}

/// Where one Rust parameter is found in the arguments.
#[derive(Debug)]
pub(crate) struct Slot {
    /// Its name, or the names of its fields if it is flattened. None at all: the whole object.
    pub(crate) keys: Vec<String>,
    pub(crate) flatten: bool,
    /// An `Option<Option<T>>`.
    pub(crate) nullable: bool,
    pub(crate) verify: Verify,
}

impl Slot {
    /// The one parameter of a dynamic tool.
    pub(crate) fn whole() -> Self {
        Self {
            keys: Vec::new(),
            flatten: false,
            nullable: false,
            verify: |value| value.to_value().map(drop),
        }
    }

    /// The parameter's own name, unless it is made of several keys.
    #[inline]
    pub(crate) fn name(&self) -> Option<&str> {
        self.keys
            .first()
            .filter(|_| !self.flatten)
            .map(String::as_str)
    }

    /// A flattened parameter's keys are put together in `gathered`.
    #[inline]
    pub(crate) fn value<'v, 'a>(
        &self,
        arguments: &'v Json<'a>,
        gathered: &'v mut Option<Json<'a>>,
    ) -> Option<&'v Json<'a>> {
        match (self.name(), arguments) {
            (Some(name), _) => arguments.get(name),
            (None, Json::Object(members)) if self.flatten => {
                let own = members
                    .iter()
                    .filter(|(key, _)| self.keys.iter().any(|own| own == key));
                Some(gathered.insert(Json::Object(own.cloned().collect())))
            }
            _ => Some(arguments),
        }
    }
}

/// A checked call, as the function reads it.
#[derive(Clone, Copy)]
pub struct Input<'a> {
    pub(crate) arguments: &'a Json<'a>,
    pub(crate) slots: &'a [Slot],
    pub(crate) call: &'a CallInfo,
}

impl<'a> Input<'a> {
    /// Reads the parameter at `index` of `Spec::params`.
    pub(crate) fn read<T: DeserializeOwned>(self, index: usize) -> Option<T> {
        let slot = &self.slots[index];
        let Some(name) = slot.name() else {
            return read(slot.value(self.arguments, &mut None)?, false).ok();
        };
        match self.find(name, index) {
            Some(value) => read(value, slot.nullable).ok(),
            None => read(&Json::Null, false).ok(),
        }
    }

    /// Looks first where the member is if the model kept the declared order.
    #[inline]
    fn find(&self, name: &str, position: usize) -> Option<&'a Json<'a>> {
        match self.arguments {
            Json::Object(members)
                if let Some((key, value)) = members.get(position)
                    && same(key, name) =>
            {
                Some(value)
            }
            arguments => arguments.get(name),
        }
    }

    pub(crate) fn whole(self) -> Option<Value> {
        self.arguments.to_value().ok()
    }

    /// What `#[call]` gives.
    pub fn call(self) -> &'a CallInfo {
        self.call
    }
}

/// Only a signal: dispatch then goes over all the parameters, and words the refusal.
#[cold]
pub fn unreadable() -> Answer {
    Err(ToolError::bare(ErrorKind::InvalidArguments).at(Stage::Unreadable))
}

/// What a function gave back.
#[derive(Debug)]
pub struct Returned(pub(crate) Body);

impl Returned {
    /// Any value.
    pub fn serialized<T: Serialize + ?Sized>(value: &T) -> Answer {
        Self::from_json(serde_json::to_string(value))
    }

    #[inline]
    fn from_json(json: serde_json::Result<String>) -> Answer {
        json.map(|json| Self(Body::from_json(json)))
            .map_err(ToolError::unknown)
    }

    /// Text, images and resources.
    pub fn output(output: Output) -> Self {
        Self(Body::Parts(output.0))
    }

    /// `()`.
    pub fn unit() -> Self {
        Self(Body::Unit)
    }
}

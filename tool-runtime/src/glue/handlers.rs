//! Wraps generated closures as tools. They arrive as function pointers, so that this code is
//! compiled once for each context and tool set, not once for each tool.

use std::sync::Arc;
use std::task::{Context, Poll, Waker};

use super::prompt::Timing;
use crate::tool::{Answer, AsyncHandler, Handler, Input, Running, Spec, Tool, Tools};

type Function<C> = fn(&C, Input<'_>) -> Answer;
type AsyncFunction<C> = for<'a> fn(&'a C, Input<'a>) -> Running<'a>;
type Method<S, C> = fn(&S, &C, Input<'_>) -> Answer;
type AsyncMethod<S, C> = for<'a> fn(&'a S, &'a C, Input<'a>) -> Running<'a>;

/// The tool of a sync function.
pub fn sync<C: Send + Sync + 'static>(spec: Spec, run: Function<C>) -> Tool<C> {
    Tool::from_spec(spec, Handler::Sync(Box::new(run)))
}

/// The tool of a `blocking` function.
pub fn blocking<C: Clone + Send + Sync + 'static>(spec: Spec, run: Function<C>) -> Tool<C> {
    Tool::from_spec(spec, Handler::blocking(Box::new(run)))
}

/// The tool of an async function.
pub fn asynchronous<C: Send + Sync + 'static>(spec: Spec, run: AsyncFunction<C>) -> Tool<C> {
    Tool::from_spec(spec, Handler::Async(Box::new(Free(run))))
}

struct Free<C>(AsyncFunction<C>);

impl<C> AsyncHandler<C> for Free<C> {
    fn call<'a>(&'a self, context: &'a C, input: Input<'a>) -> Running<'a> {
        (self.0)(context, input)
    }
}

struct Bound<S, C>(Arc<S>, AsyncMethod<S, C>);

impl<S: Send + Sync, C> AsyncHandler<C> for Bound<S, C> {
    fn call<'a>(&'a self, context: &'a C, input: Input<'a>) -> Running<'a> {
        (self.1)(&self.0, context, input)
    }
}

/// The function in `confirm = path`.
pub struct Prompt<C>(Handler<C>);

impl<C: Send + Sync + 'static> Prompt<C> {
    /// That of a free function.
    pub fn new(run: AsyncFunction<C>) -> Self {
        Self(Handler::Async(Box::new(Free(run))))
    }

    /// Gives a sync function a thread, as its `blocking` tool has.
    pub fn blocking<const SYNC: bool>(self, _: Timing<SYNC>) -> Self
    where
        C: Clone,
    {
        let function = match self.0 {
            Handler::Async(function) if SYNC => function,
            other => return Self(other),
        };
        Self(Handler::blocking(Box::new(move |context, input| {
            let task = &mut Context::from_waker(Waker::noop());
            match function.call(context, input).as_mut().poll(task) {
                Poll::Ready(answer) => answer,
                Poll::Pending => unreachable!("a sync function has nothing to wait for"),
            }
        })))
    }

    /// Gives it to its tool.
    pub fn attach(self, mut tool: Tool<C>) -> Tool<C> {
        tool.handler = self.beside(tool.handler);
        tool
    }

    /// Gives it to the method that was added last.
    pub fn attach_to_last<S>(self, set: &mut Toolset<S, C>) {
        let last = set.tools.handlers.pop();
        set.tools.handlers.extend(last.map(|it| self.beside(it)));
    }

    fn beside(self, tool: Handler<C>) -> Handler<C> {
        let (tool, prompt) = (Box::new(tool), Box::new(self.0));
        Handler::Confirmed { tool, prompt }
    }
}

/// The value of a `#[toolset]`, and the tools made of its methods so far.
pub struct Toolset<S, C> {
    owner: Arc<S>,
    tools: Tools<C>,
}

impl<S: Send + Sync + 'static, C: Send + Sync + 'static> Toolset<S, C> {
    /// Takes the value.
    pub fn new(owner: S) -> Self {
        Self::shared(&Arc::new(owner))
    }

    /// Shares the value.
    pub fn shared(owner: &Arc<S>) -> Self {
        Self {
            owner: Arc::clone(owner),
            tools: Tools::default(),
        }
    }

    /// Adds a sync method.
    pub fn sync(&mut self, spec: Spec, run: Method<S, C>) {
        self.add(spec, Handler::Sync(Box::new(self.bind(run))));
    }

    /// Adds a `blocking` method.
    pub fn blocking(&mut self, spec: Spec, run: Method<S, C>)
    where
        C: Clone,
    {
        self.add(spec, Handler::blocking(Box::new(self.bind(run))));
    }

    /// Adds an async method.
    pub fn asynchronous(&mut self, spec: Spec, run: AsyncMethod<S, C>) {
        let bound = Bound(Arc::clone(&self.owner), run);
        self.add(spec, Handler::Async(Box::new(bound)));
    }

    /// The `confirm` function of a method.
    pub fn prompt(&self, run: AsyncMethod<S, C>) -> Prompt<C> {
        let bound = Bound(Arc::clone(&self.owner), run);
        Prompt(Handler::Async(Box::new(bound)))
    }

    /// The tools, in source order.
    pub fn finish(self) -> Tools<C> {
        self.tools
    }

    fn bind(&self, run: Method<S, C>) -> impl Fn(&C, Input<'_>) -> Answer + use<S, C> {
        let owner = Arc::clone(&self.owner);
        move |context, input| run(&owner, context, input)
    }

    fn add(&mut self, spec: Spec, handler: Handler<C>) {
        self.tools.push(Tool::from_spec(spec, handler));
    }
}

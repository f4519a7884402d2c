//! Races, joins and panic catching for futures, on `std` alone so that any executor will do.

use std::any::Any;
use std::future::poll_fn;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::pin::{Pin, pin};
use std::task::{Context, Poll};

use crate::error::ToolError;
use crate::platform::BoxFuture;

/// Whichever ends first; `first` if both have.
pub(crate) async fn race<T>(first: impl Future<Output = T>, second: impl Future<Output = T>) -> T {
    let (mut first, mut second) = (pin!(first), pin!(second));
    poll_fn(|context| match first.as_mut().poll(context) {
        Poll::Pending => second.as_mut().poll(context),
        ready => ready,
    })
    .await
}

/// Runs up to `limit` futures at a time, and gives their outputs in order.
pub(crate) async fn join<F: Future>(futures: Vec<F>, limit: usize) -> Vec<F::Output> {
    let mut outputs: Vec<_> = futures.iter().map(|_| None).collect();
    let mut waiting = futures.into_iter().enumerate();
    let mut running = Vec::new();
    poll_fn(|context| {
        loop {
            running.extend(
                waiting
                    .by_ref()
                    .take(limit - running.len())
                    .map(|(index, future)| (index, Box::pin(future))),
            );
            running.retain_mut(|(index, future)| match future.as_mut().poll(context) {
                Poll::Ready(output) => outputs[*index].replace(output).is_some(),
                Poll::Pending => true,
            });
            if running.len() == limit || waiting.len() == 0 {
                return if running.is_empty() {
                    Poll::Ready(())
                } else {
                    Poll::Pending
                };
            }
        }
    })
    .await;
    outputs.into_iter().flatten().collect()
}

/// Runs the application's code, and turns its panic into a hidden error.
pub(crate) fn catch_panic<T>(work: impl FnOnce() -> T) -> Result<T, ToolError> {
    catch_unwind(AssertUnwindSafe(work)).map_err(|panic| panic_error(&*panic))
}

fn panic_error(panic: &(dyn Any + Send)) -> ToolError {
    let message = panic
        .downcast_ref::<&str>()
        .copied()
        .or(panic.downcast_ref::<String>().map(String::as_str));
    ToolError::unknown(format!("panicked: {}", message.unwrap_or("no message")))
}

/// As [`catch_panic`], for a future. It is `None` only while it is dropped.
pub(crate) struct CatchUnwind<'a, T>(pub(crate) Option<BoxFuture<'a, T>>);

impl<T> Future for CatchUnwind<'_, T> {
    type Output = Result<T, ToolError>;

    fn poll(mut self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<Self::Output> {
        let Some(future) = &mut self.0 else {
            return Poll::Pending;
        };
        catch_panic(|| future.as_mut().poll(context))?.map(Ok)
    }
}

impl<T> Drop for CatchUnwind<'_, T> {
    fn drop(&mut self) {
        // The call already has its answer, so a panic in a destructor has nobody to tell.
        let _ = catch_panic(|| drop(self.0.take()));
    }
}

/// As [`catch_panic`], from the making of a future to its dropping.
pub(crate) async fn catch_async<'a, T>(
    start: impl FnOnce() -> BoxFuture<'a, T>,
) -> Result<T, ToolError> {
    CatchUnwind(Some(catch_panic(start)?)).await
}

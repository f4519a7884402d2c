use std::sync::Arc;

/// A context that can lend a `T` to tools that ask for `#[context] x: &T`.
///
/// Every type provides itself, `Arc<T>` provides `T`, and
/// [`#[derive(ToolContext)]`](derive@crate::ToolContext) provides each field of a struct.
#[diagnostic::on_unimplemented(
    message = "the context `{Self}` does not provide `{T}`",
    label = "this tool asks for `#[context] &{T}`",
    note = "give the context a field of type `{T}` and `#[derive(ToolContext)]` on it",
    note = "an `Arc<App>` provides only `App` itself: make it a `Registry::<App>`, which takes `&arc` as well"
)]
pub trait Provides<T: ?Sized> {
    /// Lends the value.
    fn provide(&self) -> &T;
}

#[diagnostic::do_not_recommend]
impl<T: ?Sized> Provides<T> for T {
    fn provide(&self) -> &T {
        self
    }
}

#[diagnostic::do_not_recommend]
impl<T: ?Sized> Provides<T> for Arc<T> {
    fn provide(&self) -> &T {
        self
    }
}

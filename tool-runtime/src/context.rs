use std::sync::Arc;

/// A context that can lend a `T` to tools that ask for `#[context] x: &T`.
///
/// Every type provides itself, `Arc<T>` provides `T`, and [`#[derive(ToolContext)]`](derive@crate::ToolContext)
/// provides each field of a struct. Implement it yourself for anything else, such as a field of a field:
///
/// ```
/// use tool_runtime::{Provides, Registry, tool, tools};
///
/// struct User(String);
/// struct Session {
///     user: User,
/// }
/// struct Request {
///     session: Session,
/// }
///
/// impl Provides<User> for Request {
///     fn provide(&self) -> &User {
///         &self.session.user
///     }
/// }
///
/// /// Give the name of the signed-in user.
/// #[tool(read_only)]
/// fn who_am_i(#[context] user: &User) -> &str {
///     &user.0
/// }
///
/// # pollster::block_on(async {
/// let registry: Registry<Request> = Registry::new(tools![who_am_i])?;
/// let request = Request { session: Session { user: User("Ada".into()) } };
/// assert_eq!(registry.call(&request, "who_am_i", "{}").await.text(), "Ada");
/// # Ok::<(), tool_runtime::BuildError>(()) }).unwrap();
/// ```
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

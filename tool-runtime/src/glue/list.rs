//! From the names of functions to their tools.

use crate::tool::{Tool, Tools};

#[cfg_attr(not(doctest), doc = concat!(include_str!("../../docs/rustdoc-links.md"), include_str!("../../docs/macros/tools.md")))]
#[macro_export]
macro_rules! tools {
    ($($entries:tt)*) => {
        $crate::__private::list_tools!($crate, $($entries)*)
    };
}

/// Implemented by a function's marker struct, for each context that has what the function asks for.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a tool",
    label = "expected a function marked `#[tool]`",
    note = "the methods of a `#[toolset]` come from `value.into_tools()`"
)]
pub trait Declare<C> {
    /// Makes the tool.
    fn tool() -> Tool<C>;
}

/// Stands in for the marker struct of a function that has no `#[tool]`.
#[derive(Debug)]
pub struct PlainFunction;

/// Never implemented: it only carries the message. As a bound on `Self`, rustc would show `Declare`'s
/// instead.
#[diagnostic::on_unimplemented(
    message = "this function is not a tool",
    label = "put `#[tool]` on its definition"
)]
pub trait MarkedAsTool<C> {}

impl<C> Declare<C> for PlainFunction
where
    (): MarkedAsTool<C>,
{
    fn tool() -> Tool<C> {
        absent()
    }
}

/// Makes each tool.
pub fn collect<C: Send + Sync + 'static>(tools: &[fn() -> Tool<C>]) -> Tools<C> {
    let mut all = Tools::default();
    for make in tools {
        all.push(make());
    }
    all
}

/// A value of any type, for code that is checked and never run.
pub fn absent<T>() -> T {
    unreachable!("generated only to be type-checked")
}

//! The macros of `tool-runtime`. Depend on that crate, which re-exports them and has the guide.

mod cfg;
mod context;
mod errors;
mod function;
mod list;
mod options;
mod paths;
mod syntax;
#[cfg(test)]
mod tests;
mod tool;
mod tool_error;
mod toolset;

use proc_macro::TokenStream;
use syn::parse_macro_input;

/// This macro is documented in `tool-runtime`, which re-exports it.
#[proc_macro_attribute]
pub fn tool(options: TokenStream, item: TokenStream) -> TokenStream {
    tool::expand(options.into(), item.into()).into()
}

/// This macro is documented in `tool-runtime`, which re-exports it.
#[proc_macro_attribute]
pub fn toolset(options: TokenStream, item: TokenStream) -> TokenStream {
    toolset::expand(options.into(), item.into()).into()
}

/// This macro is documented in `tool-runtime`, which re-exports it.
#[proc_macro_derive(ToolError, attributes(tool_error))]
pub fn derive_tool_error(item: TokenStream) -> TokenStream {
    tool_error::expand(&parse_macro_input!(item)).into()
}

/// This macro is documented in `tool-runtime`, which re-exports it.
#[proc_macro_derive(ToolContext, attributes(context))]
pub fn derive_tool_context(item: TokenStream) -> TokenStream {
    context::expand(&parse_macro_input!(item)).into()
}

/// The body of `tools![..]`, which passes `$crate` first.
#[doc(hidden)]
#[proc_macro]
pub fn list_tools(input: TokenStream) -> TokenStream {
    list::expand(input.into()).into()
}

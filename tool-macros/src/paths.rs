//! Paths, variables and spans for generated code, chosen so that they cannot clash with the user's.

use proc_macro2::{Ident, Span, TokenStream};
use quote::{ToTokens, quote};
use syn::Path;

/// The runtime's hidden module, through which generated code reaches everything.
pub(crate) fn glue(krate: Option<&Path>) -> TokenStream {
    match krate {
        Some(path) => quote!(#path::__private),
        None => quote!(::tool_runtime::__private),
    }
}

/// A variable that the user's expressions cannot see. The underscores prevent a clash with
/// constants, which hygiene does not cover.
pub(crate) fn local(name: &str) -> Ident {
    Ident::new(&format!("__{name}"), Span::mixed_site())
}

/// A span that makes errors point at `tokens`, while lints still treat the code as generated.
pub(crate) fn error_span(tokens: impl ToTokens) -> Span {
    let first = tokens.into_token_stream().into_iter().next();
    Span::mixed_site().located_at(first.map_or_else(Span::call_site, |token| token.span()))
}

/// The same variable as [`local`], but errors about it point at `tokens`.
pub(crate) fn local_at(name: &str, tokens: impl ToTokens) -> Ident {
    Ident::new(&local(name).to_string(), error_span(tokens))
}

/// `Some(value)` or `None`, by their full paths, since the user's module may shadow them.
pub(crate) fn option(value: Option<impl ToTokens>) -> TokenStream {
    match value {
        Some(value) => quote!(::core::option::Option::Some(#value)),
        None => quote!(::core::option::Option::None),
    }
}

/// An expression that converts a variable of any type to a `ToolError`. `autoref_specialization` must be in scope.
pub(crate) fn to_tool_error(glue: &TokenStream, error: &Ident) -> TokenStream {
    quote!((&&&&&&&&#glue::returned_error(&#error)).__failure(#error).into_error())
}

//! The names that generated code uses, chosen so that they cannot meet the user's.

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

/// A variable that the user's expressions cannot see. The underscores keep it apart from
/// constants, which hygiene does not cover.
pub(crate) fn local(name: &str) -> Ident {
    Ident::new(&format!("__{name}"), Span::mixed_site())
}

/// A span that errors show on `tokens`, while lints still know that the code is generated.
pub(crate) fn shown_at(tokens: impl ToTokens) -> Span {
    let first = tokens.into_token_stream().into_iter().next();
    Span::mixed_site().located_at(first.map_or_else(Span::call_site, |token| token.span()))
}

/// The same variable, with errors about it shown on `tokens`.
pub(crate) fn local_at(name: &str, tokens: impl ToTokens) -> Ident {
    let mut ident = local(name);
    ident.set_span(shown_at(tokens));
    ident
}

/// `Some(value)` or `None`, whatever the user's module calls by those names.
pub(crate) fn option(value: Option<impl ToTokens>) -> TokenStream {
    match value {
        Some(value) => quote!(::core::option::Option::Some(#value)),
        None => quote!(::core::option::Option::None),
    }
}

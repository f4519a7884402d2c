//! `tools![..]`.

use proc_macro2::{Ident, Span, TokenStream};
use quote::quote;
use syn::parse::{ParseStream, Parser};
use syn::{Attribute, Path};

use crate::errors::Errors;
use crate::paths::error_span;
use crate::syntax::split_commas;

const EXPECTED: &str = "expected the name of a `#[tool]` function, as in `tools![search, orders::cancel]`; \
    the methods of a `#[toolset]` come from `value.into_tools()`";

pub(crate) fn expand(input: TokenStream) -> TokenStream {
    let mut parts = split_commas(input).into_iter();
    let krate = parts.next();
    let glue = quote!(#krate::__private);
    let mut errors = Errors::default();
    let mut entries = Vec::new();
    for part in parts {
        match entry.parse2(part.clone()) {
            Ok((attrs, path)) => entries.push(declare(&glue, &attrs, &path)),
            Err(_) => errors.at(part, EXPECTED),
        }
    }
    quote!({
        #errors
        #glue::collect(&[#(#entries),*])
    })
}

fn entry(input: ParseStream<'_>) -> syn::Result<(Vec<Attribute>, Path)> {
    let attrs = input.call(Attribute::parse_outer)?;
    Ok((attrs, input.call(Path::parse_mod_style)?))
}

/// The import shadows the alias only if the path also names a type, the tool's marker struct. For a
/// plain function the alias stays, which gives our error message instead of "expected type".
fn declare(glue: &TokenStream, attrs: &[Attribute], path: &Path) -> TokenStream {
    let at = Span::call_site().located_at(error_span(path.segments.last()));
    let marker = Ident::new("__Tool", at);
    quote!(#(#attrs)* {
        #[allow(dead_code)]
        type #marker = #glue::PlainFunction;
        {
            #[allow(deprecated)]
            use #path as #marker;
            <#marker as #glue::Declare<_>>::tool
        }
    })
}

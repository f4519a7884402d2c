//! Generates the `ParamSpec` of one parameter.

use proc_macro2::{Literal, TokenStream};
use quote::{ToTokens, quote, quote_spanned};
use syn::{Expr, Lit, RangeLimits};

use super::arg::DefaultValue;
use super::lend::{Lent, Scalar};
use super::param::Argument;
use crate::paths::shown_at;
use crate::syntax::{integer, literal, peel_expr, string_literal};

pub(super) fn param_spec(glue: &TokenStream, argument: &Argument) -> TokenStream {
    let Argument {
        ident,
        docs,
        ty,
        options,
        ..
    } = argument;
    let owned = ty.owned();
    let mut spec = quote!(<#owned as #glue::Argument>::spec(#ident, #docs));
    if let Some(name) = &options.rename {
        spec.extend(quote!(.with_name(#name)));
    }
    if let Some(default) = &options.default {
        let value = match default {
            DefaultValue::Given(expr) => value(glue, ty, expr),
            DefaultValue::OfType(key) => {
                let default = quote_spanned!(shown_at(key)=> ::core::default::Default::default());
                quote!(<#owned as #glue::Shown>::json(#default))
            }
        };
        spec.extend(quote!(.with_default(#value)));
    }
    for example in &options.examples {
        let value = value(glue, ty, example);
        spec.extend(quote!(.with_example(#value)));
    }
    if let Some(range) = &options.range {
        spec.extend(self::range(glue, range));
    }
    if let Some(length) = &options.length {
        spec.extend(quote!(.with_length(#length)));
    }
    if let Some(pattern) = &options.pattern {
        spec.extend(quote!(.with_pattern(#pattern)));
    }
    if options.exact {
        spec.extend(quote!(.exactly()));
    }
    if options.flatten.is_some() {
        spec.extend(quote!(.flattened()));
    }
    spec
}

/// A default or an example, as JSON.
fn value(glue: &TokenStream, ty: &Lent, expr: &Expr) -> TokenStream {
    // A string literal is what the model would send, so it serves for dates, ids and enums too.
    // The runtime checks it against the type at build.
    if string_literal(expr).is_some() && matches!(ty.scalar(), None | Some(Scalar::Text)) {
        return quote!(<&str as #glue::Shown>::json(#expr));
    }
    let unnamed = ty.unnamed();
    if ty.is_option() && !is_some(expr) {
        let expr = quote_spanned!(shown_at(expr)=> ::core::convert::From::from(#expr));
        return quote!(<#unnamed as #glue::Shown>::json(#expr));
    }
    quote!(<#unnamed as #glue::Shown>::json(#expr))
}

fn is_some(expr: &Expr) -> bool {
    matches!(peel_expr(expr), Expr::Call(call) if call.func.to_token_stream().to_string() == "Some")
}

/// The ends go separately where they can, so that `0..=0.5` needs no common type.
fn range(glue: &TokenStream, range: &Expr) -> TokenStream {
    let Expr::Range(range) = range else {
        return quote!(.with_range(#range));
    };
    let bound = |end: Option<&Expr>, kind| match end.map(widen) {
        Some(end) => quote!(::core::ops::Bound::#kind(#glue::number(#end))),
        None => quote!(::core::ops::Bound::Unbounded),
    };
    let start = bound(range.start.as_deref(), quote!(Included));
    let end = match range.limits {
        RangeLimits::Closed(_) => bound(range.end.as_deref(), quote!(Included)),
        RangeLimits::HalfOpen(_) => bound(range.end.as_deref(), quote!(Excluded)),
    };
    quote!(.with_ends(#start, #end))
}

/// Keeps a bare integer from being taken for an `i32`.
fn widen(end: &Expr) -> TokenStream {
    let suffixed = matches!(literal(end), Some(Lit::Int(it)) if !it.suffix().is_empty());
    match integer(end) {
        Some(value) if !suffixed => Literal::i128_suffixed(value).into_token_stream(),
        _ => end.to_token_stream(),
    }
}

//! Generates the call that adds one parameter to a `Spec`.

use proc_macro2::{Literal, TokenStream};
use quote::{ToTokens, quote, quote_spanned};
use syn::{Expr, Lit, RangeLimits};

use super::arg::DefaultValue;
use super::lend::{Lent, Scalar};
use super::param::Argument;
use crate::paths::{local, shown_at};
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
    let whole = local("spec");
    let mut spec = quote!(<#owned as #glue::Argument>::add(&mut #whole, #ident, #docs));
    if let Some(name) = &options.rename {
        spec.extend(quote!(.rename(#name)));
    }
    if let Some(default) = &options.default {
        let value = match default {
            DefaultValue::Given(expr) => value(glue, ty, expr),
            DefaultValue::OfType(key) => {
                let default = quote_spanned!(shown_at(key)=> ::core::default::Default::default());
                quote!(<#owned as #glue::Shown>::json(#default))
            }
        };
        spec.extend(quote!(.default(#value)));
    }
    for example in &options.examples {
        let value = value(glue, ty, example);
        spec.extend(quote!(.example(#value)));
    }
    if let Some(range) = &options.range {
        spec.extend(self::range(range));
    }
    if let Some(length) = &options.length {
        spec.extend(quote!(.length(#length)));
    }
    if let Some(pattern) = &options.pattern {
        spec.extend(quote!(.pattern(#pattern)));
    }
    if options.exact {
        spec.extend(quote!(.exact()));
    }
    if options.flatten.is_some() {
        spec.extend(quote!(.flatten()));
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
fn range(range: &Expr) -> TokenStream {
    let Expr::Range(range) = range else {
        return quote!(.range(#range));
    };
    let start = range.start.as_deref().map(widen).into_iter();
    let end = range.end.as_deref().map(widen).into_iter();
    let method = match range.limits {
        RangeLimits::Closed(_) => quote!(at_most),
        RangeLimits::HalfOpen(_) => quote!(below),
    };
    quote!(#(.at_least(#start))* #(.#method(#end))*)
}

/// Keeps a bare integer from being taken for an `i32`.
fn widen(end: &Expr) -> TokenStream {
    let suffixed = matches!(literal(end), Some(Lit::Int(it)) if !it.suffix().is_empty());
    match integer(end) {
        Some(value) if !suffixed => Literal::i128_suffixed(value).into_token_stream(),
        _ => end.to_token_stream(),
    }
}

//! Generates the call that adds one parameter to a `Spec`.

use proc_macro2::{Literal, TokenStream};
use quote::{ToTokens, quote, quote_spanned};
use syn::{Expr, Lit, RangeLimits};

use super::arg::DefaultValue;
use super::borrowed::{ParamType, Scalar};
use super::param::Argument;
use crate::paths::{error_span, local};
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
    let tool_spec = local("spec");
    let mut spec = quote!(<#owned as #glue::Argument>::add(&mut #tool_spec, #ident, #docs));
    if let Some(name) = &options.rename {
        spec.extend(quote!(.rename(#name)));
    }
    for alias in &options.aliases {
        spec.extend(quote!(.alias(#alias)));
    }
    if let Some(default) = &options.default {
        let is_computed = options.computes_default(ty);
        let method = if is_computed {
            quote!(kept)
        } else {
            quote!(json)
        };
        let value = match default {
            DefaultValue::Given(expr) => value(glue, ty, expr, &method),
            DefaultValue::OfType(key) => {
                let default = quote_spanned!(error_span(key)=> ::core::default::Default::default());
                quote!(<#owned as #glue::Shown>::#method(#default))
            }
        };
        spec.extend(if is_computed {
            quote!(.computed_default(|| #value))
        } else {
            quote!(.default(#value))
        });
    }
    for example in &options.examples {
        let value = value(glue, ty, example, &quote!(json));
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
    if options.flatten {
        spec.extend(quote!(.flatten()));
    }
    spec
}

/// A default or an example, passed to a `method` of `Shown`.
fn value(glue: &TokenStream, ty: &ParamType, expr: &Expr, method: &TokenStream) -> TokenStream {
    // A string literal is what the model would send, so it serves for dates, ids and enums too.
    // The runtime checks it against the type when the registry is built.
    if string_literal(expr).is_some() && matches!(ty.scalar(), None | Some(Scalar::Text)) {
        return quote!(<&str as #glue::Shown>::json(#expr));
    }
    let declared = ty.without_lifetime();
    if ty.is_option() && !is_some(expr) {
        let expr = quote_spanned!(error_span(expr)=> ::core::convert::From::from(#expr));
        return quote!(<#declared as #glue::Shown>::#method(#expr));
    }
    quote!(<#declared as #glue::Shown>::#method(#expr))
}

fn is_some(expr: &Expr) -> bool {
    matches!(peel_expr(expr), Expr::Call(call) if call.func.to_token_stream().to_string() == "Some")
}

/// Passes the two ends separately where possible, so that `0..=0.5` needs no common type.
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

/// Adds an `i128` suffix to an integer literal that has none, which would be inferred as `i32`.
fn widen(end: &Expr) -> TokenStream {
    let suffixed = matches!(literal(end), Some(Lit::Int(it)) if !it.suffix().is_empty());
    match integer(end) {
        Some(value) if !suffixed => Literal::i128_suffixed(value).into_token_stream(),
        _ => end.to_token_stream(),
    }
}

//! Generates the conversion to `ToolError`, and the list of cases for declarations.

use std::collections::BTreeMap;

use proc_macro2::{Ident, Span, TokenStream};
use quote::quote;
use syn::{DeriveInput, Generics, parse_quote};

use super::model::{Action, Case, Mapped, Model};
use super::template::{Template, variable, variable_name};
use crate::paths::{self, local, option, to_tool_error};

pub(super) fn impls(input: &DeriveInput, model: &Model<'_>) -> TokenStream {
    let glue = paths::glue(model.krate.as_ref());
    let (name, error, specs) = (&input.ident, local("error"), local("specs"));
    let generics = generics_with_bounds(input, model);
    let (parameters, arguments, where_clause) = generics.split_for_impl();
    let ty = quote!(#name #arguments);

    let probe = match input.generics.lifetimes().next() {
        None => quote!(cause),
        Some(_) => quote!(borrowing_cause),
    };
    let arms = model.cases.iter().map(|case| arm(&glue, &ty, case));
    let mut body = quote!(match #error { #(#arms)* });
    if mapped(model).next().is_some() {
        let details = local("details");
        body = quote! {
            let #details = #body;
            #details.into_error((&&&&&&&&#glue::#probe(&#error)).__failure(#error))
        };
    }
    let listed = model.cases.iter().map(|case| match &case.action {
        Action::Map(mapped) => {
            let spec = spec(&glue, mapped);
            quote!(#specs.push(#spec);)
        }
        Action::Transparent(_, ty) => {
            quote!(#specs.append(&mut (&#glue::Probe::<#ty>::NEW).__errors());)
        }
    });
    quote! {
        #[automatically_derived]
        #[allow(deprecated)]
        impl #parameters ::core::convert::From<#ty> for #glue::ToolError #where_clause {
            fn from(#error: #ty) -> Self {
                use #glue::autoref_specialization::*;
                #body
            }
        }

        #[automatically_derived]
        #[allow(deprecated)]
        impl #parameters #glue::Mapped for #ty #where_clause {
            fn list(#specs: &mut ::std::vec::Vec<#glue::ErrorSpec>) {
                use #glue::autoref_specialization::*;
                #(#listed)*
            }
        }
    }
}

/// Keeps `?` and `.into()` compiling while the attributes have an error.
pub(super) fn fallback(input: &DeriveInput, model: &Model<'_>) -> TokenStream {
    let (glue, name) = (paths::glue(model.krate.as_ref()), &input.ident);
    let (parameters, arguments, where_clause) = input.generics.split_for_impl();
    quote! {
        #[automatically_derived]
        impl #parameters ::core::convert::From<#name #arguments> for #glue::ToolError #where_clause {
            fn from(_: #name #arguments) -> Self {
                #glue::absent()
            }
        }
    }
}

fn mapped<'a>(model: &'a Model<'_>) -> impl Iterator<Item = &'a Mapped<'a>> {
    model.cases.iter().filter_map(|case| match &case.action {
        Action::Map(mapped) => Some(&**mapped),
        Action::Transparent(..) => None,
    })
}

/// The type's generics, with the bounds that the conversion needs.
fn generics_with_bounds(input: &DeriveInput, model: &Model<'_>) -> Generics {
    let mut generics = input.generics.clone();
    let (name, (_, arguments, _)) = (&input.ident, input.generics.split_for_impl());
    let predicates = &mut generics.make_where_clause().predicates;
    for parameter in input.generics.type_params() {
        let parameter = &parameter.ident;
        predicates.push(parse_quote!(#parameter: 'static));
    }
    if input.generics.type_params().next().is_some() && mapped(model).any(Mapped::uses_display) {
        predicates.push(parse_quote!(#name #arguments: ::core::fmt::Display));
    }
    generics
}

fn arm(glue: &TokenStream, ty: &TokenStream, case: &Case<'_>) -> TokenStream {
    let path = &case.path;
    let mapped = match &case.action {
        Action::Map(mapped) => mapped,
        Action::Transparent(member, _) => {
            let inner = local("inner");
            let converted = to_tool_error(glue, &inner);
            return quote!(#path { #member: #inner } => return #converted,);
        }
    };

    let error = local("error");
    let spec = spec(glue, mapped);
    let message = if mapped.uses_display() {
        option(Some(quote!(<#ty as #glue::Message>::text(&#error))))
    } else {
        option(mapped.message.as_ref().map(Template::format))
    };
    let hint = option(mapped.hint.as_ref().map(Template::format));
    let mut details = quote!(#glue::Details::new(#spec, #message, #hint));
    if let Some((member, ty)) = &mapped.did_you_mean {
        let field = variable(member);
        details.extend(quote!(.did_you_mean(<#ty as #glue::Suggestions>::list(#field))));
    }
    if let Some((member, ty)) = &mapped.retry_after {
        let field = variable(member);
        details.extend(quote!(.retry_after(<#ty as #glue::Delay>::delay(#field))));
    }

    let templates = mapped.message.iter().chain(&mapped.hint);
    let marked = mapped.did_you_mean.iter().chain(&mapped.retry_after);
    let used: BTreeMap<_, _> = (templates.flat_map(|it| &it.members))
        .chain(marked.map(|(member, _)| member))
        .map(|member| (variable_name(member), member))
        .collect();
    let (members, variables) = (used.values(), used.values().map(|it| variable(it)));
    quote!(#path { #(#members: ref #variables,)* .. } => #details,)
}

fn spec(glue: &TokenStream, mapped: &Mapped<'_>) -> TokenStream {
    let words = mapped.kind.split('_');
    let kind: String = words.map(|it| it[..1].to_uppercase() + &it[1..]).collect();
    let kind = Ident::new(&kind, Span::call_site());
    let mapping = &mapped.mapping;
    let (code, hint) = (option(mapping.code.as_ref()), option(mapping.hint.as_ref()));
    let use_instead = option(mapping.use_instead.as_ref());
    let retryable = option(mapping.retryable);
    quote! {
        #glue::ErrorSpec {
            kind: #glue::ErrorKind::#kind,
            code: #code,
            hint: #hint,
            use_instead: #use_instead,
            retryable: #retryable,
        }
    }
}

//! `#[derive(ToolContext)]`.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use syn::{Data, DeriveInput, Generics, Member, Type};

use crate::errors::Errors;
use crate::options::Grammar;
use crate::paths;
use crate::syntax::{mentions, peel, wrapped};

const ON_STRUCT: Grammar = Grammar::new(
    "in `#[context(..)]` on a struct",
    &["crate = path::to::runtime"],
);

const ON_FIELD: Grammar = Grammar::new("in `#[context(..)]` on a field", &["skip"]);

/// A type that tools can ask for, and the field that holds it.
struct Provided<'a> {
    ty: &'a Type,
    member: Member,
}

pub(crate) fn expand(input: &DeriveInput) -> TokenStream {
    let mut errors = Errors::default();
    let options = ON_STRUCT.read_attributes("context", &input.attrs, &mut errors);
    let krate = options.first().and_then(|entry| entry.path(&mut errors));
    let glue = paths::glue(krate.as_ref());

    let name = &input.ident;
    let (generics, arguments, where_clause) = input.generics.split_for_impl();
    let provided = provided(input, &mut errors);
    let impls = provided.iter().map(|Provided { ty, member }| {
        quote! {
            #[automatically_derived]
            #[allow(deprecated)]
            impl #generics #glue::Provides<#ty> for #name #arguments #where_clause {
                fn provide(&self) -> &#glue::Same<#ty> {
                    <_ as #glue::Provides<#ty>>::provide(&self.#member)
                }
            }
        }
    });
    quote!(#errors #(#impls)*)
}

fn provided<'a>(input: &'a DeriveInput, errors: &mut Errors) -> Vec<Provided<'a>> {
    let Data::Struct(data) = &input.data else {
        let message = "`ToolContext` provides the fields of a struct; \
            any other type already provides itself, so remove the derive";
        errors.at(&input.ident, message);
        return Vec::new();
    };
    let mut provided: Vec<Provided<'_>> = Vec::new();
    for (field, member) in data.fields.iter().zip(data.fields.members()) {
        let options = ON_FIELD.read_attributes("context", &field.attrs, errors);
        if let Some(skip) = options.first() {
            skip.flag_key(errors);
            continue;
        }
        let types = [Some(peel(&field.ty)), wrapped(&field.ty, "Arc")];
        let types = types.into_iter().flatten();
        let clash = types.clone().find_map(|ty| {
            let mut earlier = provided.iter();
            earlier.find_map(|other| clash(ty, other, &input.generics))
        });
        if let Some(clash) = clash {
            let fix = "wrap one in a type of its own, or mark one `#[context(skip)]`";
            let message = format!("{clash}, and a tool asks for context by type; {fix}");
            errors.at(&field.ty, message);
            continue;
        }
        provided.extend(types.map(|ty| Provided {
            ty,
            member: member.clone(),
        }));
    }
    provided
}

/// Why the two `Provides` impls would overlap, if the types as written show that they do.
fn clash(ty: &Type, other: &Provided<'_>, generics: &Generics) -> Option<String> {
    let text = |ty: &Type| ty.to_token_stream().to_string();
    let could_be = |parameter: &Type, ty: &Type| {
        let name = text(parameter);
        generics.type_params().any(|it| it.ident == name) && !mentions(ty, &name)
    };
    let field = other.member.to_token_stream();
    if text(ty) == text(other.ty) {
        Some(format!("the field `{field}` already provides this type"))
    } else if could_be(ty, other.ty) || could_be(other.ty, ty) {
        Some(format!(
            "this could be the same type as the field `{field}`"
        ))
    } else {
        None
    }
}

//! One parameter of a tool's function, which comes from the model, the context or the call.

use std::mem;

use proc_macro2::Ident;
use syn::spanned::Spanned;
use syn::{Attribute, FnArg, LitStr, Meta, Pat, PatType, Type};

use super::arg::ArgOptions;
use super::borrowed::{ParamType, context_type};
use super::docs::Docs;
use crate::errors::{Errors, nearest};
use crate::function::attrs_of;
use crate::syntax::{peel, unraw_literal};

pub(super) enum Param {
    Argument(Box<Argument>),
    /// `#[context]`, with the type behind the reference.
    Context(Box<Type>),
    /// `#[call]`, with the type as written.
    Call(Box<Type>),
}

/// A parameter that the model gives.
pub(super) struct Argument {
    /// The name in Rust; empty for a pattern.
    pub(super) ident: LitStr,
    pub(super) docs: Docs,
    pub(super) ty: ParamType,
    pub(super) options: ArgOptions,
    /// Whether it parsed without an error. If not, it may have been meant as `#[context]` or `#[call]`.
    pub(super) valid: bool,
}

impl Argument {
    pub(super) fn name(&self) -> &LitStr {
        self.options.rename.as_ref().unwrap_or(&self.ident)
    }
}

impl Param {
    /// Reads a parameter, and removes the attributes that the compiler would refuse.
    pub(super) fn take(input: &mut FnArg, errors: &mut Errors) -> Option<Self> {
        let before = errors.count();
        let attrs = take_attrs(attrs_of(input), errors);
        let FnArg::Typed(input) = input else {
            for attr in attrs.iter().filter(|attr| !attr.path().is_ident("doc")) {
                errors.at(
                    attr,
                    "`self` is the tool set's own value; remove this attribute",
                );
            }
            return None;
        };
        Some(match marker(&attrs, errors) {
            Some("context") => Self::Context(Box::new(context_type(&input.ty, errors))),
            Some(_) => {
                if !matches!(peel(&input.ty), Type::Reference(it) if it.mutability.is_none()) {
                    errors.at(&input.ty, "a `#[call]` parameter has the type `&CallInfo`");
                }
                Self::Call(input.ty.clone())
            }
            None => {
                let mut argument = argument(input, &attrs, errors);
                argument.valid = errors.count() == before;
                Self::Argument(Box::new(argument))
            }
        })
    }
}

/// A parameter's name in Rust, unless its pattern is more than a name.
pub(super) fn ident_of(pattern: &Pat) -> Option<LitStr> {
    match pattern {
        Pat::Ident(pattern) => Some(unraw_literal(&pattern.ident)),
        _ => None,
    }
}

fn argument(input: &PatType, attrs: &[Attribute], errors: &mut Errors) -> Argument {
    let ident = ident_of(&input.pat);
    let ty = ParamType::read(&input.ty, errors);
    let options = ArgOptions::read(attrs, &ty, errors);
    if ident.is_none() && options.rename.is_none() && !options.flatten {
        let message = "the model needs a name for this parameter; \
            use a plain name, add `#[arg(rename = \"..\")]`, \
            or take a struct of parameters as `#[arg(flatten)] name: Type`";
        errors.at(&input.pat, message);
    }
    Argument {
        ident: ident.unwrap_or_else(|| LitStr::new("", input.pat.span())),
        docs: Docs::of(attrs),
        ty,
        options,
        valid: true,
    }
}

/// Removes our attributes, and returns them with any misspelling corrected.
fn take_attrs(attrs: &mut Vec<Attribute>, errors: &mut Errors) -> Vec<Attribute> {
    let mut ours = Vec::new();
    for mut attr in mem::take(attrs) {
        let word = attr.path().get_ident().map(Ident::to_string);
        let word = word.unwrap_or_default();
        if ["serde", "schemars", "tool"].contains(&word.as_str()) {
            let message = format!("a parameter takes its options in `#[arg(..)]`, not `#[{word}]`");
            errors.at(attr.path(), message);
        } else if let Some(name) = nearest(&word, ["doc", "arg", "context", "call"]) {
            if name != word {
                let message = format!("unknown attribute `{word}`; did you mean `{name}`?");
                errors.at(attr.path(), message);
                let (Meta::Path(path)
                | Meta::List(syn::MetaList { path, .. })
                | Meta::NameValue(syn::MetaNameValue { path, .. })) = &mut attr.meta;
                *path = Ident::new(name, path.span()).into();
            }
            ours.push(attr);
        } else {
            attrs.push(attr);
        }
    }
    ours
}

/// `context` or `call`, if the parameter is marked as one.
fn marker(attrs: &[Attribute], errors: &mut Errors) -> Option<&'static str> {
    let (first, name) = attrs.iter().enumerate().find_map(|(index, attr)| {
        let mut names = ["context", "call"].into_iter();
        Some((index, names.find(|name| attr.path().is_ident(name))?))
    })?;
    for (index, attr) in attrs.iter().enumerate() {
        if index == first {
            if !matches!(attr.meta, Meta::Path(_)) {
                errors.at(attr, format!("`#[{name}]` takes no options on a parameter"));
            }
        } else if !attr.path().is_ident("doc") {
            let message = format!("a `#[{name}]` parameter takes no other attribute; remove one");
            errors.at(attr, message);
        }
    }
    Some(name)
}

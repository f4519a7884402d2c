//! Resolves `cfg` and `cfg_attr` on methods and parameters.
//!
//! A macro sees them unevaluated, and cannot copy them to all that it generates: a `where` clause
//! takes no attributes, and parameters are read by position. So the item is emitted twice, with
//! its first condition true and false, and the compiler expands the copy that applies.

use std::mem;

use proc_macro2::TokenStream;
use quote::quote;
use syn::{Attribute, Meta};

use crate::function::{Function, attrs_of};
use crate::syntax::split_commas;

/// The predicate of a `cfg` or `cfg_attr`.
pub(crate) struct Condition(TokenStream);

impl Condition {
    pub(crate) fn first_in(function: &mut Function) -> Option<Self> {
        let inputs = function.sig.inputs.iter_mut();
        let on_inputs = inputs.flat_map(|input| attrs_of(input).iter());
        let mut attrs = function.attrs.iter().chain(on_inputs);
        attrs.find_map(|attr| Some(Self(split(&attr.meta)?.0)))
    }

    /// Both copies of an item, each of which must invoke the macro again.
    pub(crate) fn branch(&self, item: impl Fn(bool) -> TokenStream) -> TokenStream {
        let (predicate, with, without) = (&self.0, item(true), item(false));
        quote!(#[cfg(#predicate)] #with #[cfg(not(#predicate))] #without)
    }

    /// The function with this condition resolved to `holds`, or `None` if that removes it.
    pub(crate) fn apply(&self, holds: bool, function: &Function) -> Option<Function> {
        let mut function = function.clone();
        for mut input in mem::take(&mut function.sig.inputs) {
            if self.resolve(holds, attrs_of(&mut input)) {
                function.sig.inputs.push(input);
            }
        }
        self.resolve(holds, &mut function.attrs).then_some(function)
    }

    /// Rewrites the attributes that test this condition, and returns whether their item is kept.
    fn resolve(&self, holds: bool, attrs: &mut Vec<Attribute>) -> bool {
        let ours = self.0.to_string();
        for attr in mem::take(attrs) {
            match split(&attr.meta).filter(|(predicate, _)| predicate.to_string() == ours) {
                None => attrs.push(attr),
                Some((_, metas)) if holds => {
                    let unwrap = |meta| Attribute {
                        meta,
                        ..attr.clone()
                    };
                    attrs.extend(metas.into_iter().map(unwrap));
                }
                Some(_) if attr.path().is_ident("cfg") => return false,
                Some(_) => {}
            }
        }
        true
    }
}

/// Whether an attribute passes `test`, or is a `cfg_attr` around one that does.
pub(crate) fn any_nested(meta: &Meta, test: fn(&Meta) -> bool) -> bool {
    test(meta) || split(meta).is_some_and(|(_, metas)| metas.iter().any(|it| any_nested(it, test)))
}

/// The predicate and the attributes that it guards. Malformed ones are left for the compiler.
fn split(meta: &Meta) -> Option<(TokenStream, Vec<Meta>)> {
    let list = meta.require_list().ok()?;
    if !list.path.is_ident("cfg") && !list.path.is_ident("cfg_attr") {
        return None;
    }
    let mut parts = split_commas(list.tokens.clone()).into_iter();
    let predicate = parts.next()?;
    let metas: Vec<_> = parts.map(syn::parse2).collect::<Result<_, _>>().ok()?;
    (metas.is_empty() || list.path.is_ident("cfg_attr")).then_some((predicate, metas))
}

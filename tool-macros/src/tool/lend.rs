//! Parameter types: the owned type to read, and how to lend it to the function.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use syn::visit_mut::{self, VisitMut};
use syn::{Lifetime, Type, TypeImplTrait, TypeReference, parse_quote};

use crate::errors::Errors;
use crate::syntax::{peel, type_name, wrapped};

const OWN_IT: &str = "only `&str`, `&[T]` and an `Option` of either can be borrowed from the model";

/// The type of a parameter that the model gives.
pub(super) struct Lent {
    pub(super) written: Type,
    /// `str` or `[T]`, if the function borrows.
    borrowed: Option<Type>,
}

/// A standard type, recognised by its name.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Scalar {
    Text,
    Number,
    Bool,
}

impl Lent {
    pub(super) fn read(ty: &Type, errors: &mut Errors) -> Self {
        let written = peel(ty).clone();
        let borrowed = match wrapped(ty, "Option").unwrap_or(&written) {
            Type::Reference(reference) => borrow(reference, errors),
            _ => None,
        };
        let lent = Self { written, borrowed };
        match &lent.borrowed {
            Some(borrowed) => require_owned(borrowed, errors),
            None if matches!(lent.inner(), Type::Reference(_)) => {}
            None => require_owned(&lent.written, errors),
        }
        lent
    }

    pub(super) fn is_option(&self) -> bool {
        wrapped(&self.written, "Option").is_some()
    }

    fn inner(&self) -> &Type {
        wrapped(&self.written, "Option").unwrap_or(&self.written)
    }

    pub(super) fn scalar(&self) -> Option<Scalar> {
        let Type::Path(ty) = self.borrowed.as_ref().unwrap_or_else(|| self.inner()) else {
            return None;
        };
        match ty.path.get_ident()?.to_string().as_str() {
            "str" | "String" => Some(Scalar::Text),
            "bool" => Some(Scalar::Bool),
            "u8" | "u16" | "u32" | "u64" | "u128" | "usize" | "i8" | "i16" | "i32" | "i64"
            | "i128" | "isize" | "f32" | "f64" => Some(Scalar::Number),
            _ => None,
        }
    }

    /// The type that is deserialized.
    pub(super) fn owned(&self) -> TokenStream {
        match &self.borrowed {
            None => self.written.to_token_stream(),
            Some(Type::Slice(slice)) => {
                // Errors about the type then point at the element, which is what must change.
                let element = &slice.elem;
                let at = crate::paths::shown_at(element);
                self.rewrap(quote::quote_spanned!(at=> ::std::vec::Vec<#element>))
            }
            Some(_) => self.rewrap(quote!(::std::string::String)),
        }
    }

    /// The type as written, less any lifetime that only the function can name.
    pub(super) fn unnamed(&self) -> TokenStream {
        match &self.borrowed {
            None => self.written.to_token_stream(),
            Some(borrowed) => self.rewrap(quote!(&#borrowed)),
        }
    }

    fn rewrap(&self, inner: TokenStream) -> TokenStream {
        if self.is_option() {
            let at = crate::paths::shown_at(&self.written);
            quote::quote_spanned!(at=> ::core::option::Option<#inner>)
        } else {
            inner
        }
    }

    /// The argument for the function, given a variable of the owned type.
    pub(super) fn lend(&self, owned: impl ToTokens) -> TokenStream {
        match self.borrowed {
            None => quote!(#owned),
            Some(_) if self.is_option() => quote!(::core::option::Option::as_deref(&#owned)),
            Some(_) => quote!(&#owned),
        }
    }
}

fn borrow(reference: &TypeReference, errors: &mut Errors) -> Option<Type> {
    let target = peel(&reference.elem);
    let name = type_name(target);
    let message = match name.as_deref() {
        Some("CallInfo") => "mark this parameter `#[call]`; it does not come from the model",
        Some("String") => "write `&str` or `String` here",
        Some("Vec") => "write `&[T]` or `Vec<T>` here",
        name if name != Some("str") && !matches!(target, Type::Slice(_)) => &format!(
            "{OWN_IT}; take this by value, or mark it `#[context]` if the application provides it"
        ),
        _ if reference.mutability.is_some() => {
            "an argument cannot be borrowed mutably; take a `String` or a `Vec` by value"
        }
        _ if reference.lifetime.as_ref().is_some_and(is_static) => {
            "an argument lives only as long as the call; remove `'static`"
        }
        _ => return Some(target.clone()),
    };
    errors.at(reference, message);
    None
}

fn is_static(lifetime: &Lifetime) -> bool {
    lifetime.ident == "static"
}

fn require_owned(ty: &Type, errors: &mut Errors) {
    match Unnameable::first_in(ty, true) {
        Some(Unnameable::Borrow(tokens)) => {
            let message = format!("{OWN_IT}; use an owned type here, such as `String`");
            errors.at(tokens, message);
        }
        Some(Unnameable::Impl(tokens)) => {
            let message = "a parameter needs one schema, so it cannot be `impl Trait`; name a type";
            errors.at(tokens, message);
        }
        None => {}
    }
}

/// The `T` of a `#[context]` parameter, which must be a `&T`.
pub(super) fn context_type(ty: &Type, errors: &mut Errors) -> Type {
    let Type::Reference(reference) = peel(ty) else {
        errors.at(ty, "context is borrowed; put `&` before this type");
        return parse_quote!(());
    };
    if let Some(mutability) = &reference.mutability {
        let message = "calls share the context, so it cannot be `&mut`; \
            keep what changes behind a `Mutex`";
        errors.at(mutability, message);
    } else if let Some(lifetime) = reference.lifetime.as_ref().filter(|it| is_static(it)) {
        errors.at(
            lifetime,
            "context is lent only for the call; remove `'static`",
        );
    }
    match Unnameable::first_in(&reference.elem, false) {
        Some(Unnameable::Borrow(tokens)) => {
            errors.at(
                tokens,
                "a context type cannot borrow; use `'static` or an owned type",
            );
        }
        Some(Unnameable::Impl(tokens)) => {
            errors.at(
                tokens,
                "context is found by its type; write `dyn` in place of `impl`",
            );
        }
        None => {}
    }
    peel(&reference.elem).clone()
}

/// A part of a type that means nothing outside the function's signature.
enum Unnameable {
    Borrow(TokenStream),
    Impl(TokenStream),
}

impl Unnameable {
    fn first_in(ty: &Type, deserialized: bool) -> Option<Self> {
        let mut search = Search {
            found: None,
            deserialized,
        };
        search.visit_type_mut(&mut ty.clone());
        search.found
    }
}

struct Search {
    found: Option<Unnameable>,
    /// Even a `&'static` cannot be deserialized.
    deserialized: bool,
}

impl VisitMut for Search {
    fn visit_type_reference_mut(&mut self, ty: &mut TypeReference) {
        if self.deserialized {
            let borrow = Unnameable::Borrow(ty.to_token_stream());
            self.found.get_or_insert(borrow);
        }
        visit_mut::visit_type_reference_mut(self, ty);
    }

    fn visit_lifetime_mut(&mut self, lifetime: &mut Lifetime) {
        if !is_static(lifetime) {
            let borrow = Unnameable::Borrow(lifetime.to_token_stream());
            self.found.get_or_insert(borrow);
        }
    }

    fn visit_type_impl_trait_mut(&mut self, ty: &mut TypeImplTrait) {
        let found = Unnameable::Impl(ty.to_token_stream());
        self.found.get_or_insert(found);
    }

    // A `for<'a>` binds its own lifetimes.
    fn visit_trait_bound_mut(&mut self, bound: &mut syn::TraitBound) {
        if bound.lifetimes.is_none() {
            visit_mut::visit_trait_bound_mut(self, bound);
        }
    }
}

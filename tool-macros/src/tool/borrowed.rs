//! Parameter types: the owned type to deserialize, and how the function borrows from it.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote, quote_spanned};
use syn::visit_mut::{self, VisitMut};
use syn::{Lifetime, Type, TypeImplTrait, TypeReference, parse_quote};

use crate::errors::Errors;
use crate::paths::error_span;
use crate::syntax::{peel, type_name, wrapped};

const BORROWABLE: &str =
    "only `&str`, `&[T]` and an `Option` of either can be borrowed from the model";

/// The type of a parameter that the model gives.
pub(super) struct ParamType {
    written: Type,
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

impl ParamType {
    pub(super) fn read(ty: &Type, errors: &mut Errors) -> Self {
        let written = peel(ty).clone();
        let borrowed = match wrapped(ty, "Option").unwrap_or(&written) {
            Type::Reference(reference) => borrow(reference, errors),
            _ => None,
        };
        let this = Self { written, borrowed };
        match &this.borrowed {
            Some(borrowed) => require_owned(borrowed, errors),
            None if matches!(this.inner(), Type::Reference(_)) => {}
            None => require_owned(&this.written, errors),
        }
        this
    }

    pub(super) fn is_option(&self) -> bool {
        wrapped(&self.written, "Option").is_some()
    }

    pub(super) fn is_borrowed(&self) -> bool {
        self.borrowed.is_some()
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
                let at = error_span(element);
                self.wrap_if_option(quote_spanned!(at=> ::std::vec::Vec<#element>))
            }
            Some(_) => self.wrap_if_option(quote!(::std::string::String)),
        }
    }

    /// The type as written, without any lifetime that only the function can name.
    pub(super) fn without_lifetime(&self) -> TokenStream {
        match &self.borrowed {
            None => self.written.to_token_stream(),
            Some(borrowed) => self.wrap_if_option(quote!(&#borrowed)),
        }
    }

    fn wrap_if_option(&self, inner: TokenStream) -> TokenStream {
        if self.is_option() {
            let at = error_span(&self.written);
            quote_spanned!(at=> ::core::option::Option<#inner>)
        } else {
            inner
        }
    }

    /// Whether the function gets a `&String` or a `&Vec`, which only a direct call would coerce.
    pub(super) fn needs_deref(&self) -> bool {
        self.borrowed.is_some() && !self.is_option()
    }

    /// The argument for the function, given a variable of the owned type.
    pub(super) fn as_argument(&self, owned: impl ToTokens) -> TokenStream {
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
            "{BORROWABLE}; take this by value, or mark it `#[context]` if the application provides it"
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
    let check = NameableCheck {
        errors: Some(errors),
        deserialized: true,
        borrow_message: &format!("{BORROWABLE}; use an owned type here, such as `String`"),
        impl_message: "a parameter needs one schema, so it cannot be `impl Trait`; name a type",
    };
    check.run(ty);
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
    let check = NameableCheck {
        errors: Some(errors),
        deserialized: false,
        borrow_message: "a context type cannot borrow; use `'static` or an owned type",
        impl_message: "context is found by its type; write `dyn` in place of `impl`",
    };
    check.run(&reference.elem);
    peel(&reference.elem).clone()
}

/// Reports the first borrow or `impl Trait` in a type, since neither can be named outside the
/// function's signature.
struct NameableCheck<'a> {
    /// Taken by the first error.
    errors: Option<&'a mut Errors>,
    /// Whether the type is deserialized, which rules out even a `&'static`.
    deserialized: bool,
    borrow_message: &'a str,
    impl_message: &'a str,
}

impl NameableCheck<'_> {
    fn run(mut self, ty: &Type) {
        self.visit_type_mut(&mut ty.clone());
    }

    fn report(&mut self, tokens: impl ToTokens, message: &str) {
        if let Some(errors) = self.errors.take() {
            errors.at(tokens, message);
        }
    }
}

impl VisitMut for NameableCheck<'_> {
    fn visit_type_reference_mut(&mut self, ty: &mut TypeReference) {
        if self.deserialized {
            self.report(&ty, self.borrow_message);
        }
        visit_mut::visit_type_reference_mut(self, ty);
    }

    fn visit_lifetime_mut(&mut self, lifetime: &mut Lifetime) {
        if !is_static(lifetime) {
            self.report(lifetime, self.borrow_message);
        }
    }

    fn visit_type_impl_trait_mut(&mut self, ty: &mut TypeImplTrait) {
        self.report(ty, self.impl_message);
    }

    // A `for<'a>` binds its own lifetimes.
    fn visit_trait_bound_mut(&mut self, bound: &mut syn::TraitBound) {
        if bound.lifetimes.is_none() {
            visit_mut::visit_trait_bound_mut(self, bound);
        }
    }
}

//! `#[derive(ToolError)]`.

mod generate;
mod mapping;
mod model;
mod template;

use proc_macro2::TokenStream;
use quote::quote;
use syn::DeriveInput;

use self::model::Model;
use crate::errors::Errors;

pub(crate) fn expand(input: &DeriveInput) -> TokenStream {
    let mut errors = Errors::default();
    let model = Model::read(input, &mut errors);
    if errors.count() == 0 {
        return generate::impls(input, &model);
    }
    let fallback = generate::fallback(input, &model);
    quote!(#errors #fallback)
}

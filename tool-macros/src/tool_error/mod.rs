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

pub(crate) use self::generate::convert;

pub(crate) fn expand(item: TokenStream) -> TokenStream {
    let input: DeriveInput = match syn::parse2(item) {
        Ok(input) => input,
        Err(error) => return error.into_compile_error(),
    };
    let mut errors = Errors::default();
    let model = Model::read(&input, &mut errors);
    if errors.count() == 0 {
        return generate::impls(&input, &model);
    }
    let stand_in = generate::stand_in(&input, &model);
    quote!(#errors #stand_in)
}

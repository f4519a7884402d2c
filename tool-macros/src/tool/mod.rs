//! `#[tool]`: parses the function, validates it, and generates its marker struct.

mod allow;
mod arg;
mod borrowed;
mod docs;
mod generate;
pub(crate) mod model;
mod options;
mod outline;
mod param;
mod param_spec;
mod prompt;
mod validate;

use proc_macro2::{Ident, Span, TokenStream, TokenTree};
use quote::quote;
use syn::{Visibility, parse_quote};

use self::docs::Docs;
use self::model::{Owner, Tool};
use self::options::Options;
use self::param::Param;
use self::validate::validate;
use crate::cfg::Condition;
use crate::errors::Errors;
use crate::function::Function;
use crate::paths;
use crate::syntax::is_tool;

pub(crate) const REPEATED: &str = "`#[tool]` is given twice; put all the options in one";

/// The option that makes `#[tool]` do nothing. `#[toolset]` puts it on the methods it expanded.
pub(crate) fn inert() -> Ident {
    Ident::new("__inert", Span::call_site())
}

pub(crate) fn expand(options: TokenStream, item: TokenStream) -> TokenStream {
    if inert() == options.to_string() {
        return item;
    }
    let mut errors = Errors::default();
    let Ok(mut function) = syn::parse2::<Function>(item.clone()) else {
        return expand_unparsed(options, &item);
    };
    if let Some(condition) = Condition::first_in(&mut function) {
        let glue = glue_from(options.clone());
        return condition.branch(|holds| {
            let function = condition.apply(holds, &function);
            quote!(#[#glue::tool(#options)] #function)
        });
    }
    for repeated in function.attrs.extract_if(.., |attr| is_tool(&attr.meta)) {
        errors.at(repeated, REPEATED);
    }

    let tool = read(options, &mut function, Owner::Module, &mut errors);
    if let Some(receiver) = function.sig.receiver() {
        let message = "a method can be a tool only in a `#[toolset]`; put that attribute on \
            the `impl` block, and write the method in it directly, not through a macro";
        errors.at(receiver, message);
        return quote!(#function #errors);
    }
    let glue = paths::glue(tool.options.krate.as_ref());
    let valid = (errors.count() == 0).then_some(&tool);
    let marker = marker_struct(&glue, &function.vis, &function.sig.ident, valid);
    quote!(#function #marker #errors)
}

/// The expansion for an item that is not a function, or whose signature is still being typed.
fn expand_unparsed(options: TokenStream, item: &TokenStream) -> TokenStream {
    let mut errors = Errors::default();
    let message = "`#[tool]` goes on a function; for an `impl` block, use `#[toolset]`";
    errors.at(TokenStream::new(), message);
    let tokens = item.clone().into_iter();
    let marker = match tokens.skip_while(|it| it.to_string() != "fn").nth(1) {
        Some(TokenTree::Ident(name)) => {
            marker_struct(&glue_from(options), &parse_quote!(pub), &name, None)
        }
        _ => TokenStream::new(),
    };
    quote!(#item #marker #errors)
}

fn glue_from(options: TokenStream) -> TokenStream {
    let options = Options::read(options, &mut Errors::default());
    paths::glue(options.krate.as_ref())
}

/// A struct with the function's name, so that every `use` of the function imports it too. It is
/// generated for an invalid tool as well, so that `tools![..]` adds no second error.
fn marker_struct(
    glue: &TokenStream,
    vis: &Visibility,
    name: &Ident,
    tool: Option<&Tool>,
) -> TokenStream {
    let bounds = tool.map(|tool| tool.bounds(glue));
    let body = tool.map_or_else(|| quote!(#glue::absent()), |tool| tool.construct(glue));
    quote! {
        #[doc(hidden)]
        #[allow(dead_code, non_camel_case_types, unreachable_pub)]
        #[allow(missing_copy_implementations, missing_debug_implementations)]
        #vis struct #name {}

        #[automatically_derived]
        #[allow(deprecated)]
        impl<__C> #glue::Declare<__C> for #name
        where
            __C: ::core::marker::Send + ::core::marker::Sync + 'static,
            #bounds
        {
            fn tool() -> #glue::Tool<__C> {
                #body
            }
        }
    }
}

/// Parses and validates a tool, and removes the parameter attributes that rustc would refuse.
pub(crate) fn read(
    options: TokenStream,
    function: &mut Function,
    owner: Owner,
    errors: &mut Errors,
) -> Tool {
    let options = Options::read(options, errors);
    let inputs = function.sig.inputs.iter_mut();
    let params = inputs.filter_map(|it| Param::take(it, errors)).collect();
    let tool = Tool {
        owner,
        options,
        docs: Docs::of(&function.attrs),
        sig: function.sig.clone(),
        params,
    };
    validate(&tool, errors);
    // The parameters are the tool's interface, so the usual advice to group them is wrong.
    let allow = parse_quote!(#[allow(clippy::too_many_arguments)]);
    function.attrs.push(allow);
    tool
}

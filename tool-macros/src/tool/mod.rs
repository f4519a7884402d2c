//! `#[tool]`: read the function, check it, then generate.

mod allow;
mod arg;
mod check;
mod docs;
mod generate;
mod lend;
mod options;
mod param;
mod values;

use proc_macro2::{Ident, Span, TokenStream, TokenTree};
use quote::quote;
use syn::ext::IdentExt;
use syn::{LitStr, Signature, Visibility, parse_quote};

use self::docs::Docs;
use self::options::Options;
use self::param::{Argument, Param};
use crate::cfg::Condition;
use crate::errors::Errors;
use crate::function::Function;
use crate::paths;
use crate::toolset::is_tool;

pub(crate) use self::check::is_tool_name;

pub(crate) const REPEATED: &str = "`#[tool]` is given twice; put all the options in one";

/// The option with which `#[toolset]` says that it has dealt with a method.
pub(crate) fn inert() -> Ident {
    Ident::new("__inert", Span::call_site())
}

/// Where a tool's function is written.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Owner {
    Module,
    Toolset,
}

/// All that was written about one tool.
pub(crate) struct Tool {
    owner: Owner,
    options: Options,
    docs: Docs,
    sig: Signature,
    params: Vec<Param>,
}

pub(crate) fn expand(options: TokenStream, item: TokenStream) -> TokenStream {
    if inert() == options.to_string() {
        return item;
    }
    let mut errors = Errors::default();
    let Ok(mut function) = syn::parse2::<Function>(item.clone()) else {
        return unparsed(options, &item);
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

    let tool = Tool::read(options, &mut function, Owner::Module, &mut errors);
    if let Some(receiver) = function.sig.receiver() {
        let message = "a method can be a tool only in a `#[toolset]`; put that attribute on \
            the `impl` block, and write the method in it directly, not through a macro";
        errors.at(receiver, message);
        return quote!(#function #errors);
    }
    let glue = paths::glue(tool.options.krate.as_ref());
    let valid = (errors.count() == 0).then_some(&tool);
    let twin = twin(&glue, &function.vis, &function.sig.ident, valid);
    quote!(#function #twin #errors)
}

/// For an item that is no function, or whose signature is still being typed.
fn unparsed(options: TokenStream, item: &TokenStream) -> TokenStream {
    let mut errors = Errors::default();
    let message = "`#[tool]` goes on a function; for an `impl` block, use `#[toolset]`";
    errors.at(TokenStream::new(), message);
    let tokens = item.clone().into_iter();
    let twin = match tokens.skip_while(|it| it.to_string() != "fn").nth(1) {
        Some(TokenTree::Ident(name)) => twin(&glue_from(options), &parse_quote!(pub), &name, None),
        _ => TokenStream::new(),
    };
    quote!(#item #twin #errors)
}

fn glue_from(options: TokenStream) -> TokenStream {
    let options = Options::read(options, &mut Errors::default());
    paths::glue(options.krate.as_ref())
}

/// A type with the function's name, which follows it through every `use`. Without a valid tool it
/// is a stand-in, so that `tools![..]` adds no second error.
fn twin(glue: &TokenStream, vis: &Visibility, name: &Ident, tool: Option<&Tool>) -> TokenStream {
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

impl Tool {
    /// Reads and checks a tool, and takes from the function what the compiler would refuse.
    pub(crate) fn read(
        options: TokenStream,
        function: &mut Function,
        owner: Owner,
        errors: &mut Errors,
    ) -> Self {
        let options = Options::read(options, errors);
        let inputs = function.sig.inputs.iter_mut();
        let params = inputs.filter_map(|it| Param::take(it, errors)).collect();
        let tool = Self {
            owner,
            options,
            docs: Docs::of(&function.attrs),
            sig: function.sig.clone(),
            params,
        };
        check::check(&tool, errors);
        // The parameters are the tool's interface, so the usual advice to group them is wrong.
        let allow = parse_quote!(#[allow(clippy::too_many_arguments)]);
        function.attrs.push(allow);
        tool
    }

    pub(crate) fn name(&self) -> LitStr {
        let name = self.options.name.clone();
        name.unwrap_or_else(|| spelling(&self.sig.ident))
    }

    /// The parameters that the model gives.
    fn arguments(&self) -> impl Iterator<Item = &Argument> {
        self.params.iter().filter_map(|param| match param {
            Param::Argument(argument) => Some(&**argument),
            _ => None,
        })
    }

    /// The parameter with this declared name or, failing that, this name in Rust.
    fn argument(&self, name: &str) -> Option<&Argument> {
        let declared = self.arguments().find(|it| it.name().value() == name);
        declared.or_else(|| self.arguments().find(|it| it.ident.value() == name))
    }

    /// Whether there may be parameters that only the runtime can see.
    fn flattens(&self) -> bool {
        self.arguments().any(|it| it.options.flatten.is_some())
    }
}

/// An identifier as the model sees it, without `r#`.
fn spelling(ident: &Ident) -> LitStr {
    LitStr::new(&ident.unraw().to_string(), ident.span())
}

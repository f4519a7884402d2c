//! Generates the code for `confirm = path`, whose function words the question for a person.

use proc_macro2::TokenStream;
use quote::{format_ident, quote, quote_spanned};
use syn::ExprPath;

use super::model::{Owner, Tool};
use super::param::Param;
use crate::paths::{error_span, local, local_at, to_tool_error};

impl Tool {
    /// Adds the function, if there is one, to the expression that constructs the tool.
    pub(super) fn with_prompt(&self, glue: &TokenStream, tool: TokenStream) -> TokenStream {
        let Some(path) = &self.options.prompt else {
            return tool;
        };
        let (this, context, input) = (local("this"), local("context"), local("input"));
        let (owner, body) = (local("owner"), self.prompt_body(glue, path));
        let mut prompt = match self.owner {
            Owner::Module => quote!(#glue::Prompt::<__C>::new(|#context, #input| #body)),
            Owner::Toolset => quote!(#owner.prompt(|#this, #context, #input| #body)),
        };
        if self.options.blocking.is_some() {
            let absent = self.sig.inputs.iter().map(|_| quote!(#glue::absent()));
            let call = call(path, absent.collect());
            prompt.extend(quote!(.blocking((&#glue::returned(|| #call)).__timing())));
        }
        let caller = caller(path, self.sig.inputs.len());
        match self.owner {
            Owner::Module => quote!(#caller #prompt.attach(#tool)),
            Owner::Toolset => quote!(#caller #tool; #prompt.attach_to_last(&mut #owner)),
        }
    }

    /// A boxed future that reads the arguments, calls the function and evaluates to an `Answer`.
    fn prompt_body(&self, glue: &TokenStream, path: &ExprPath) -> TokenStream {
        let (reads, mut passed) = self.inputs(glue);
        for (param, passed) in self.params.iter().rev().zip(passed.iter_mut().rev()) {
            if matches!(param, Param::Argument(argument) if argument.ty.needs_deref()) {
                *passed = quote!(::core::ops::Deref::deref(#passed));
            }
        }
        let call = call(path, passed);
        let (result, error, answer) = (local("result"), local("error"), local("answer"));
        let (text, converted) = (local_at("text", path), to_tool_error(glue, &error));
        // The result has a block of its own, so that the future does not hold it and need it `Send`.
        let body = quote! {
            #(#reads)*
            let #answer = {
                let #result = #call;
                (&#glue::probe(&#result)).__timing().then(#result, |#result| {
                    match (&#glue::probe(&#result)).__split(#result) {
                        ::core::result::Result::Ok(#text) => #glue::PromptText::answer(#text),
                        ::core::result::Result::Err(#error) => ::core::result::Result::Err(#converted),
                    }
                })
            };
            #answer.await
        };
        quote_spanned!(error_span(path)=> ::std::boxed::Box::pin(async move { #body }))
    }
}

/// A function that calls its last argument with the others. A mismatch is then one error at the
/// path, with both signatures, where a direct call would blame the parameters of the tool.
fn caller(path: &ExprPath, count: usize) -> TokenStream {
    let types: Vec<_> = (0..count).map(|it| format_ident!("__A{it}")).collect();
    let values: Vec<_> = (0..count).map(|it| local(&format!("value{it}"))).collect();
    let function = local("function");
    quote_spanned! {error_span(path)=>
        fn __confirm_takes_the_parameters_of_the_tool<#(#types,)* __R>(
            (#(#values,)*): (#(#types,)*),
            #function: impl ::core::ops::FnOnce(#(#types),*) -> __R,
        ) -> __R {
            #function(#(#values),*)
        }
    }
}

fn call(path: &ExprPath, passed: Vec<TokenStream>) -> TokenStream {
    quote_spanned! {error_span(path)=>
        __confirm_takes_the_parameters_of_the_tool((#(#passed,)*), #path)
    }
}

//! Generates the expression that constructs a tool: its `Spec`, and a closure that calls it.

use proc_macro2::{Ident, Literal, Span, TokenStream};
use quote::{ToTokens, quote, quote_spanned};
use syn::{LitStr, ReturnType};

use super::model::{Owner, Tool};
use super::param::Param;
use super::param_spec::param_spec;
use crate::options::Keyed;
use crate::paths::{error_span, local, local_at, option, to_tool_error};
use crate::syntax::{unraw_literal, wrapped};

impl Tool {
    /// The `where` predicates that the tool needs on the context `__C`, each followed by a comma.
    pub(crate) fn bounds(&self, glue: &TokenStream) -> TokenStream {
        let mut bounds = TokenStream::new();
        for param in &self.params {
            if let Param::Context(ty) = param {
                let at = Span::call_site().located_at(error_span(ty));
                let glue = respan(glue, at);
                bounds.extend(quote_spanned!(at=> __C: #glue::Provides<#ty>,));
            }
        }
        if let Some(blocking) = &self.options.blocking {
            let at = Span::call_site().located_at(blocking.span());
            bounds.extend(quote_spanned!(at=> __C: ::core::clone::Clone,));
        }
        bounds
    }

    /// An expression that returns a `Tool<__C>` or, for a method, adds one to the `Toolset` in scope.
    pub(crate) fn construct(&self, glue: &TokenStream) -> TokenStream {
        let (this, context, input) = (local("this"), local("context"), local("input"));
        let (spec, mut body) = (self.spec(glue), self.body(glue));
        let kind = if self.sig.asyncness.is_some() {
            let at = error_span(&self.sig.ident);
            body = quote_spanned!(at=> ::std::boxed::Box::pin(async move #body));
            quote!(asynchronous)
        } else if self.options.blocking.is_some() {
            quote!(blocking)
        } else {
            quote!(sync)
        };
        let run = match self.owner {
            Owner::Module => quote!(#glue::#kind(#spec, |#context, #input| #body)),
            Owner::Toolset => {
                let owner = local("owner");
                quote!(#owner.#kind(#spec, |#this, #context, #input| #body))
            }
        };
        let run = self.with_prompt(glue, run);
        quote!({
            use #glue::autoref_specialization::*;
            #run
        })
    }

    fn spec(&self, glue: &TokenStream) -> TokenStream {
        let options = &self.options;
        let (name, ident, docs) = (self.name(), unraw_literal(&self.sig.ident), &self.docs);
        let spec = local("spec");
        let mut fields = quote!(#spec.name = #name; #spec.ident = #ident; #spec.doc = #docs;);
        let mut set = |field: &str, value: Option<TokenStream>| {
            let field = Ident::new(field, Span::call_site());
            fields.extend(value.map(|value| quote!(#spec.#field = #value;)));
        };
        let effect = options.effect.map(|it| Ident::new(it, Span::call_site()));
        set("title", some(options.title.as_ref()));
        set("description", some(options.description.as_ref()));
        set("effect", some(effect.map(|it| quote!(#glue::Effect::#it))));
        set("idempotent", flag(options.idempotent));
        set("closed_world", flag(options.closed_world));
        set("tags", slice(&options.tags));
        set("exactly_one_of", self.groups(&options.exactly_one_of));
        set("at_least_one_of", self.groups(&options.at_least_one_of));
        set("examples", slice(&options.examples));
        set("allow_missing_docs", flag(options.allow_missing_docs));
        set("allow", slice(&options.allow));
        set("timeout", duration(options.timeout_ms.as_ref()));
        set("empty", some(options.empty.as_ref()));
        set("max_output", some(options.max_output.as_ref()));
        set("fields", selection(options.fields.as_ref()));
        set("compact", selection(options.compact.as_ref()));
        set("items", some(options.items.as_ref()));
        set("confirm", flag(options.confirm));
        set("once", duration(options.once_ms.as_ref()));

        let params = self.arguments().map(|it| param_spec(glue, it));
        let rest = self.result_spec(glue);
        quote!({ let mut #spec = #rest; #fields #(#params;)* #spec })
    }

    fn groups(&self, groups: &[Vec<LitStr>]) -> Option<TokenStream> {
        let groups = groups.iter().filter_map(|members| {
            let declared = |name| {
                let argument = self.argument(&LitStr::value(name));
                argument.map_or(name, |argument| argument.name())
            };
            slice(&members.iter().map(declared).collect::<Vec<_>>())
        });
        slice(&groups.collect::<Vec<_>>())
    }

    /// A `Spec` with only the output schema and the errors. The return type comes from a call that
    /// is never made, since one that borrows or holds an `impl Trait` cannot be written here.
    fn result_spec(&self, glue: &TokenStream) -> TokenStream {
        if let ReturnType::Default = self.sig.output {
            return quote!(<#glue::Spec as ::core::default::Default>::default());
        }
        let (function, parts) = (self.path(), local("parts"));
        let absent = self.sig.inputs.iter().map(|_| quote!(#glue::absent()));
        let probe = match self.sig.asyncness {
            Some(_) => quote!(awaited),
            None => quote!(returned),
        };
        quote!({
            let #parts = (&#glue::#probe(|| #function(#(#absent),*))).__parts();
            #glue::Spec::returning((&&#parts.0).__output(), (&#parts.1).__errors())
        })
    }

    fn path(&self) -> TokenStream {
        let ident = &self.sig.ident;
        match self.owner {
            Owner::Module => quote!(#ident),
            Owner::Toolset => quote!(Self::#ident),
        }
    }

    /// The statements that read the model's arguments, and an expression for each parameter.
    pub(super) fn inputs(&self, glue: &TokenStream) -> (Vec<TokenStream>, Vec<TokenStream>) {
        let (context, input) = (local("context"), local("input"));
        let mut reads = Vec::new();
        let mut passed = Vec::new();
        if self.owner == Owner::Toolset {
            passed.push(local("this").into_token_stream());
        }
        for param in &self.params {
            passed.push(match param {
                Param::Argument(argument) => {
                    let index = Literal::usize_unsuffixed(reads.len());
                    let variable = local_at(&format!("argument{index}"), &argument.ident);
                    let owned = argument.ty.owned();
                    let method = if argument.options.computes_default(&argument.ty) {
                        quote!(read_or_default)
                    } else {
                        quote!(read)
                    };
                    let read = quote!(<#owned as #glue::Argument>::#method(#input, #index));
                    reads.push(quote! {
                        let ::core::option::Option::Some(#variable) = #read else {
                            return #glue::unreadable();
                        };
                    });
                    argument.ty.as_argument(variable)
                }
                Param::Context(ty) => quote!(<__C as #glue::Provides<#ty>>::provide(#context)),
                Param::Call(ty) => {
                    let input = local_at("input", ty);
                    quote_spanned!(error_span(ty)=> #input.call())
                }
            });
        }
        (reads, passed)
    }

    /// A block that reads the arguments, calls the function and evaluates to an `Answer`.
    fn body(&self, glue: &TokenStream) -> TokenStream {
        let (reads, passed) = self.inputs(glue);
        let (function, result) = (self.path(), local("result"));
        let wait = self.sig.asyncness.map(|_| quote!(.await));
        let call = quote!(#function(#(#passed),*) #wait);
        let ReturnType::Type(_, returned) = &self.sig.output else {
            return quote_spanned!(error_span(&self.sig.ident)=> { #(#reads)* #call; #glue::done() });
        };

        let value = local_at("value", wrapped(returned, "Result").unwrap_or(returned));
        let error = local("error");
        let converted = to_tool_error(glue, &error);
        let answer = quote! {
            let #result = #call;
            match (&#glue::probe(&#result)).__split(#result) {
                ::core::result::Result::Ok(#value) => {
                    (&#glue::probe(&#value)).__reply().answer(#value)
                }
                ::core::result::Result::Err(#error) => ::core::result::Result::Err(#converted),
            }
        };
        quote_spanned!(error_span(&self.sig.ident)=> { #(#reads)* #answer })
    }
}

/// Moves the path's span, so that an error about a bound points only at the user's type.
fn respan(path: &TokenStream, at: Span) -> TokenStream {
    let tokens = path.clone().into_iter().map(|mut token| {
        token.set_span(token.span().located_at(at));
        token
    });
    tokens.collect()
}

fn some(value: Option<impl ToTokens>) -> Option<TokenStream> {
    value.is_some().then(|| option(value))
}

fn flag(on: bool) -> Option<TokenStream> {
    on.then(|| quote!(true))
}

fn slice(items: &[impl ToTokens]) -> Option<TokenStream> {
    (!items.is_empty()).then(|| quote!(&[#(#items),*]))
}

fn selection(selection: Option<&Keyed<Vec<LitStr>>>) -> Option<TokenStream> {
    let names = &selection?.value;
    some(Some(quote!(&[#(#names),*])))
}

fn duration(millis: Option<&Keyed<u64>>) -> Option<TokenStream> {
    let millis = Literal::u64_unsuffixed(millis?.value);
    some(Some(quote!(::core::time::Duration::from_millis(#millis))))
}

//! `#[toolset]`.

use proc_macro2::{Delimiter, Group, Ident, Span, TokenStream, TokenTree};
use quote::{ToTokens, quote, quote_spanned};
use syn::parse::{ParseStream, Parser};
use syn::{Attribute, ItemImpl, Meta, Token, parse_quote};

use crate::cfg::{self, Condition};
use crate::errors::Errors;
use crate::function::Function;
use crate::options::Grammar;
use crate::paths::{self, error_span, local};
use crate::syntax::is_tool;
use crate::tool;
use crate::tool::model::{Owner, Tool};

const OPTIONS: Grammar = Grammar {
    advice: |word| {
        Some(format!(
            "unknown option `{word}` in `#[toolset(..)]`; it takes a name for the method, \
            as in `#[toolset(admin_tools)]`, and `crate = path`"
        ))
    },
    ..Grammar::new("in `#[toolset(..)]`", &["crate = path::to::runtime"])
};

/// The first option when the macro invokes itself. An empty block is then allowed, since `cfg` may
/// have removed every tool.
const RECURSIVE: &str = "__recursive";

/// An `impl` block, parsed only as far as its tools' signatures.
struct Block {
    /// The block with no items.
    header: ItemImpl,
    header_tokens: TokenStream,
    braces: Span,
    parts: Vec<Part>,
}

enum Part {
    Method(Box<Function>),
    Other(TokenTree),
}

pub(crate) fn expand(options: TokenStream, item: TokenStream) -> TokenStream {
    let mut options = options.into_iter().peekable();
    let recursive = options.next_if(|it| it.to_string() == RECURSIVE).is_some();
    let options: TokenStream = options.collect();

    let mut errors = Errors::default();
    let (name, rest) = take_name(options.clone(), &mut errors);
    let entries = OPTIONS.read(rest, &mut errors);
    let krate = entries.first().and_then(|entry| entry.path(&mut errors));
    let glue = paths::glue(krate.as_ref());
    let Some(mut block) = Block::parse(item.clone()) else {
        let message = "`#[toolset]` goes on an `impl` block; a free function needs only `#[tool]`";
        errors.at(TokenStream::new(), message);
        return quote!(#item #errors);
    };

    let condition = block.methods().find_map(Condition::first_in);
    if let Some(condition) = condition {
        let recursive = Ident::new(RECURSIVE, Span::call_site());
        return condition.branch(|holds| {
            let block = block.emit(|method| condition.apply(holds, method), None);
            quote!(#[#glue::toolset(#recursive #options)] #block)
        });
    }

    if let Some((path, _)) = &block.header.trait_ {
        let message = "`#[toolset]` cannot go on a trait's `impl`; \
            put the tools in a plain `impl Type { .. }` block, and call the trait from them";
        errors.at(path, message);
    } else if !recursive && block.methods().next().is_none() {
        let message = "this `#[toolset]` has no tools; mark a method `#[tool]` \
            (methods written by a macro inside the block cannot be seen)";
        errors.at(&block.header.self_ty, message);
    }
    let tools = read_tools(&mut block, &mut errors);
    let into_tools = block.header.trait_.is_none();
    let into_tools = into_tools.then(|| self::into_tools(&glue, name, &block.header, &tools));
    let block = block.emit(|method| Some(method.clone()), into_tools);
    quote!(#block #errors)
}

/// Splits the method's name, which is a bare word, from the other options.
fn take_name(options: TokenStream, errors: &mut Errors) -> (Option<Ident>, TokenStream) {
    let tokens: Vec<_> = options.into_iter().collect();
    let (mut name, mut rest) = (None, TokenStream::new());
    for option in tokens.split(|it| matches!(it, TokenTree::Punct(it) if it.as_char() == ',')) {
        match syn::parse2::<Ident>(quote!(#(#option)*)) {
            Ok(second) if name.is_some() => {
                let message = "a block makes one method; for two sets of tools, write two blocks";
                errors.at(second, message);
            }
            Ok(first) => name = Some(first),
            Err(_) => rest.extend(quote!(#(#option)*,)),
        }
    }
    (name, rest)
}

/// Parses the block's tools, and returns the valid ones.
fn read_tools(block: &mut Block, errors: &mut Errors) -> Vec<Tool> {
    let mut tools: Vec<Tool> = Vec::new();
    for method in block.methods() {
        let before = errors.count();
        let Some(options) = take_options(method, errors) else {
            continue;
        };
        let tool = tool::read(options, method, Owner::Toolset, errors);
        let name = tool.name();
        if tools.iter().any(|it| it.name().value() == name.value()) {
            let message = format!(
                "another tool in this block is named `{}`; give one a different `name = \"..\"`",
                name.value()
            );
            errors.at(name, message);
        }
        if errors.count() == before {
            tools.push(tool);
        }
    }
    tools
}

/// Takes a method's options. An inert `#[tool]` stays, or the user's import of it would be unused.
fn take_options(method: &mut Function, errors: &mut Errors) -> Option<TokenStream> {
    let mut options = None;
    for attr in method.attrs.iter_mut().filter(|it| is_tool(&it.meta)) {
        match &attr.meta {
            _ if options.is_some() => errors.at(&attr, tool::REPEATED),
            Meta::List(list) => options = Some(list.tokens.clone()),
            Meta::Path(_) => options = Some(TokenStream::new()),
            Meta::NameValue(_) => {
                errors.at(
                    &attr,
                    "options go in parentheses, as in `#[tool(read_only)]`",
                );
                options = Some(TokenStream::new());
            }
        }
        let (path, inert) = (attr.path(), tool::inert());
        attr.meta = parse_quote!(#path(#inert));
    }
    options
}

fn into_tools(
    glue: &TokenStream,
    name: Option<Ident>,
    header: &ItemImpl,
    tools: &[Tool],
) -> TokenStream {
    let owner = local("owner");
    let bounds = tools.iter().map(|tool| tool.bounds(glue));
    let tools = tools.iter().map(|tool| tool.construct(glue));
    let shared = quote_spanned! {error_span(&header.self_ty)=>
        Self: ::core::marker::Send + ::core::marker::Sync + 'static
    };
    let (doc, signature, constructor) = match name {
        Some(name) => (
            quote!(#[doc = " The `#[tool]` methods of this block as tools, which share this value."]),
            quote!(#name<__C>(self: &::std::sync::Arc<Self>)),
            quote!(shared),
        ),
        None => (
            quote!(#[doc = " The `#[tool]` methods as tools, which own this value and share it."]),
            quote!(into_tools<__C>(self)),
            quote!(new),
        ),
    };
    quote! {
        #doc
        #[must_use]
        #[allow(deprecated, private_bounds, unreachable_pub)]
        pub fn #signature -> #glue::Tools<__C>
        where
            #shared,
            __C: ::core::marker::Send + ::core::marker::Sync + 'static,
            #(#bounds)*
        {
            let mut #owner = #glue::Toolset::#constructor(self);
            #(#tools;)*
            #owner.finish()
        }
    }
}

impl Block {
    fn parse(item: TokenStream) -> Option<Self> {
        let mut tokens: Vec<_> = item.into_iter().collect();
        let TokenTree::Group(body) = tokens.pop()? else {
            return None;
        };
        let header_tokens: TokenStream = tokens.into_iter().collect();
        Some(Self {
            header: syn::parse2(quote!(#header_tokens {})).ok()?,
            header_tokens,
            braces: body.span(),
            parts: parts.parse2(body.stream()).ok()?,
        })
    }

    fn methods(&mut self) -> impl Iterator<Item = &mut Function> {
        self.parts.iter_mut().filter_map(|part| match part {
            Part::Method(method) => Some(&mut **method),
            Part::Other(_) => None,
        })
    }

    fn emit(
        &self,
        edit: impl Fn(&Function) -> Option<Function>,
        extra: Option<TokenStream>,
    ) -> TokenStream {
        let parts = self.parts.iter().map(|part| match part {
            Part::Method(method) => edit(method).into_token_stream(),
            Part::Other(token) => token.into_token_stream(),
        });
        let mut body = Group::new(Delimiter::Brace, quote!(#(#parts)* #extra));
        body.set_span(self.braces);
        let header = &self.header_tokens;
        quote!(#header #body)
    }
}

fn parts(input: ParseStream<'_>) -> syn::Result<Vec<Part>> {
    let mut parts = Vec::new();
    while !input.is_empty() {
        parts.push(if starts_tool(input) {
            Part::Method(input.parse()?)
        } else {
            Part::Other(input.parse()?)
        });
    }
    Ok(parts)
}

fn starts_tool(input: ParseStream<'_>) -> bool {
    let marked = |attrs: Vec<Attribute>| attrs.iter().any(|it| cfg::any_nested(&it.meta, is_tool));
    input.peek(Token![#])
        && input.fork().call(Attribute::parse_outer).is_ok_and(marked)
        && input.fork().parse::<Function>().is_ok()
}

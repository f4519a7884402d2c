//! Parses the `a, b = value, c(..)` inside any of our attributes, and continues after an error.

use proc_macro2::{Ident, TokenStream, TokenTree};
use syn::ext::IdentExt;
use syn::parse::{ParseStream, Parser};
use syn::punctuated::Punctuated;
use syn::{Attribute, Expr, Lit, LitStr, Meta, Path, Token};

use crate::errors::{Errors, choices, nearest};
use crate::syntax::{literal, peel_expr, string_literal, unraw_literal};

/// The options that one attribute takes in one position.
pub(crate) struct Grammar {
    /// The position, as error messages describe it.
    pub(crate) place: &'static str,
    /// An example of each option; the leading word is its name.
    pub(crate) usages: &'static [&'static str],
    pub(crate) repeatable: &'static [&'static str],
    /// The error message for a name that is not a typo, such as an option of another attribute.
    pub(crate) advice: fn(&str) -> Option<String>,
}

/// One known option, as it was written.
pub(crate) struct Entry {
    pub(crate) key: Ident,
    pub(crate) name: &'static str,
    usage: &'static str,
    value: Value,
}

/// An option's parsed value, with the key that errors about it point at.
pub(crate) struct Keyed<T> {
    pub(crate) key: Ident,
    pub(crate) value: T,
}

enum Value {
    Absent,
    Expr(Box<Expr>),
    List(TokenStream),
    Malformed,
}

impl Grammar {
    pub(crate) const fn new(place: &'static str, usages: &'static [&'static str]) -> Self {
        Self {
            place,
            usages,
            repeatable: &[],
            advice: |_| None,
        }
    }

    /// The options of every attribute called `name`.
    pub(crate) fn read_attributes(
        &self,
        name: &str,
        attrs: &[Attribute],
        errors: &mut Errors,
    ) -> Vec<Entry> {
        let mut entries = Vec::new();
        for attr in attrs.iter().filter(|attr| attr.path().is_ident(name)) {
            if let Meta::List(list) = &attr.meta {
                self.read_into(&mut entries, list.tokens.clone(), errors);
            } else {
                let usage = self.usages[0];
                let message = format!("options go in parentheses, as in `#[{name}({usage})]`");
                errors.at(attr, message);
            }
        }
        entries
    }

    pub(crate) fn read(&self, tokens: TokenStream, errors: &mut Errors) -> Vec<Entry> {
        let mut entries = Vec::new();
        self.read_into(&mut entries, tokens, errors);
        entries
    }

    fn read_into(&self, entries: &mut Vec<Entry>, tokens: TokenStream, errors: &mut Errors) {
        let parser = |input: ParseStream<'_>| {
            while !input.is_empty() {
                if !input.peek(Ident::peek_any) {
                    let stray = until_comma(input)?;
                    if !stray.is_empty() {
                        let usage = self.usages[0];
                        errors.at(stray, format!("expected an option, such as `{usage}`"));
                    }
                } else if let Some(entry) = self.entry(input, errors)? {
                    let seen = entries.iter().any(|other| other.name == entry.name);
                    if seen && !self.repeatable.contains(&entry.name) {
                        let message = format!("`{}` is given twice; remove one", entry.name);
                        errors.at(entry.key, message);
                    } else {
                        entries.push(entry);
                    }
                }
                input.parse::<Option<Token![,]>>()?;
            }
            Ok(())
        };
        if let Err(error) = parser.parse2(tokens.clone()) {
            errors.at(tokens, error);
        }
    }

    fn entry(&self, input: ParseStream<'_>, errors: &mut Errors) -> syn::Result<Option<Entry>> {
        let key = Ident::parse_any(input)?;
        let mut value = value(input)?;
        if input.peek(Ident::peek_any) && !matches!(value, Value::Malformed) {
            let next = Ident::parse_any(&input.fork())?;
            errors.at(&next, format!("put a comma before `{next}`"));
        } else if !until_comma(input)?.is_empty() {
            value = Value::Malformed;
        }

        let word = key.to_string();
        let names: Vec<_> = self.usages.iter().map(|usage| name_of(usage)).collect();
        if !names.contains(&word.as_str()) {
            if let Some(advice) = (self.advice)(&word) {
                errors.at(key, advice);
                return Ok(None);
            }
            let (place, choices) = (self.place, choices(&word, "options", &names));
            errors.at(&key, format!("unknown option `{word}` {place}; {choices}"));
        }
        // A misspelt option still counts, so that its absence causes no second error.
        let name = nearest(&word, names);
        let usage = self.usages.iter().find(|it| Some(name_of(it)) == name);
        Ok(usage.map(|usage| Entry {
            key,
            name: name_of(usage),
            usage,
            value,
        }))
    }
}

fn name_of(usage: &'static str) -> &'static str {
    usage.split([' ', '(']).next().unwrap_or(usage)
}

fn value(input: ParseStream<'_>) -> syn::Result<Value> {
    if input.peek(syn::token::Paren) {
        let list;
        syn::parenthesized!(list in input);
        return list.parse().map(Value::List);
    }
    if input.parse::<Option<Token![=]>>()?.is_none() {
        return Ok(Value::Absent);
    }
    if input.fork().parse::<Expr>().is_err() {
        return Ok(Value::Malformed);
    }
    input.parse().map(Value::Expr)
}

fn until_comma(input: ParseStream<'_>) -> syn::Result<TokenStream> {
    let mut tokens = TokenStream::new();
    while !input.is_empty() && !input.peek(Token![,]) {
        tokens.extend([input.parse::<TokenTree>()?]);
    }
    Ok(tokens)
}

impl Entry {
    pub(crate) fn is_bare(&self) -> bool {
        matches!(self.value, Value::Absent)
    }

    /// Checks that the option has no value, and returns its key.
    pub(crate) fn flag_key(&self, errors: &mut Errors) -> Ident {
        if !self.is_bare() {
            let message = format!("`{}` takes no value; write it alone", self.name);
            errors.at(&self.key, message);
        }
        self.key.clone()
    }

    /// Checks that the option has no value, and returns `true`.
    pub(crate) fn flag(&self, errors: &mut Errors) -> bool {
        self.flag_key(errors);
        true
    }

    pub(crate) fn keyed<T>(&self, value: T) -> Keyed<T> {
        let key = self.key.clone();
        Keyed { key, value }
    }

    pub(crate) fn expr(&self, errors: &mut Errors) -> Option<Expr> {
        self.value_as(errors, |expr| Some(expr.clone()))
    }

    /// A string literal, or an expression that may be a constant string.
    pub(crate) fn string_expr(&self, errors: &mut Errors) -> Option<Expr> {
        self.value_as(errors, |expr| {
            matches!(literal(expr), None | Some(Lit::Str(_))).then(|| expr.clone())
        })
    }

    pub(crate) fn string(&self, errors: &mut Errors) -> Option<LitStr> {
        self.value_as(errors, |expr| string_literal(expr).cloned())
    }

    pub(crate) fn boolean(&self, errors: &mut Errors) -> Option<bool> {
        self.value_as(errors, |expr| match literal(expr)? {
            Lit::Bool(value) => Some(value.value),
            _ => None,
        })
    }

    pub(crate) fn path(&self, errors: &mut Errors) -> Option<Path> {
        self.value_as(errors, |expr| match peel_expr(expr) {
            Expr::Path(expr) => Some(expr.path.clone()),
            _ => None,
        })
    }

    /// The value after `=`, if `accept` takes it.
    pub(crate) fn value_as<T>(
        &self,
        errors: &mut Errors,
        accept: impl FnOnce(&Expr) -> Option<T>,
    ) -> Option<T> {
        let Value::Expr(expr) = &self.value else {
            errors.at(&self.key, self.expected());
            return None;
        };
        let value = accept(expr);
        if value.is_none() {
            errors.at(expr, self.expected());
        }
        value
    }

    /// The items in the parentheses, of which there must be at least one.
    pub(crate) fn list<T>(
        &self,
        errors: &mut Errors,
        item: fn(ParseStream<'_>) -> syn::Result<T>,
    ) -> Vec<T> {
        let parser =
            |input: ParseStream<'_>| Punctuated::<T, Token![,]>::parse_terminated_with(input, item);
        if let Value::List(tokens) = &self.value
            && let Ok(items) = parser.parse2(tokens.clone())
            && !items.is_empty()
        {
            return items.into_iter().collect();
        }
        errors.at(&self.key, self.expected());
        Vec::new()
    }

    fn expected(&self) -> String {
        format!("write `{}` like this: `{}`", self.name, self.usage)
    }
}

/// A name in a list: an identifier, or a string for a name that Rust cannot spell.
pub(crate) fn name(input: ParseStream<'_>) -> syn::Result<LitStr> {
    if input.peek(LitStr) {
        return input.parse();
    }
    Ok(unraw_literal(&Ident::parse_any(input)?))
}

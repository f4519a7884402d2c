//! Collects compile errors, so that independent ones are reported in one compile.

use std::borrow::Borrow;
use std::fmt::Display;

use proc_macro2::TokenStream;
use quote::ToTokens;

/// The errors found so far. Each expands to one `compile_error!`.
#[derive(Default)]
pub(crate) struct Errors(Vec<syn::Error>);

impl Errors {
    pub(crate) fn at(&mut self, tokens: impl ToTokens, message: impl Display) {
        self.0.push(syn::Error::new_spanned(tokens, message));
    }

    pub(crate) fn count(&self) -> usize {
        self.0.len()
    }
}

impl ToTokens for Errors {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        tokens.extend(self.0.iter().map(syn::Error::to_compile_error));
    }
}

/// The candidate that `word` is most likely a misspelling of.
pub(crate) fn nearest<'a>(
    word: &str,
    candidates: impl IntoIterator<Item = &'a str>,
) -> Option<&'a str> {
    let word = word.to_lowercase();
    candidates
        .into_iter()
        .map(|name| (strsim::osa_distance(&word, &name.to_lowercase()), name))
        .filter(|(distance, name)| *distance <= (name.len() / 3).max(1))
        .min_by_key(|(distance, _)| *distance)
        .map(|(_, name)| name)
}

/// The end of a message about a name that does not exist: the nearest one, or else all of them.
pub(crate) fn choices(word: &str, plural: &str, names: &[impl Borrow<str>]) -> String {
    match nearest(word, names.iter().map(Borrow::borrow)) {
        Some(name) => format!("did you mean `{name}`?"),
        None if names.is_empty() => format!("there are no {plural}"),
        None if names.len() == 1 => format!("the only one is `{}`", names[0].borrow()),
        None => format!("the {plural} are `{}`", names.join("`, `")),
    }
}

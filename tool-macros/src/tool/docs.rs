//! Doc attributes.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use syn::{Attribute, Expr, LitStr, Meta};

use super::outline::{Item, Outline};
use crate::syntax::string_literal;

/// The values of an item's `#[doc = ..]` attributes. They expand to a `&[&str]`.
pub(super) struct Docs(Vec<Expr>);

impl ToTokens for Docs {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        let values = &self.0;
        tokens.extend(quote!(&[#(#values),*]));
    }
}

impl Docs {
    pub(super) fn of(attrs: &[Attribute]) -> Self {
        let values = attrs.iter().filter_map(|attr| match &attr.meta {
            Meta::NameValue(doc) if doc.path.is_ident("doc") => Some(doc.value.clone()),
            _ => None,
        });
        Self(values.collect())
    }

    pub(super) fn is_blank(&self) -> bool {
        let blank = |doc| string_literal(doc).is_some_and(|it| it.value().trim().is_empty());
        self.0.iter().all(blank)
    }

    /// Scans the text. Returns `None` if some of the text is not a literal.
    pub(super) fn outline(&self) -> Option<Outline> {
        let texts = self
            .0
            .iter()
            .map(|it| string_literal(it).map(LitStr::value));
        Some(Outline::of(&texts.collect::<Option<Vec<_>>>()?))
    }

    /// The attribute that holds an item of the outline.
    pub(super) fn holding(&self, item: &Item) -> &Expr {
        &self.0[item.attribute]
    }
}

#[cfg(test)]
mod tests {
    use syn::parse_quote;

    use super::Docs;

    fn scan(text: &str) -> (bool, Vec<String>) {
        let docs = Docs::of(&[parse_quote!(#[doc = #text])]);
        let outline = docs.outline().unwrap();
        let names = outline.arguments.into_iter().map(|item| item.name);
        (outline.has_description, names.collect())
    }

    #[test]
    fn items_are_read_in_the_usual_styles() {
        let text =
            "Go.\n# Arguments\n* `a` - x\n- b: x\n+ **c** (u32): x\n1. `r#in` — x\n   * d: x";
        assert_eq!(scan(text).1, ["a", "b", "c", "in"]);
    }

    #[test]
    fn an_item_too_shallow_to_be_nested_need_not_name_a_parameter() {
        let docs = Docs::of(&[parse_quote!(#[doc = "# Arguments\n1. a: x\n  * b: x"])]);
        let items = docs.outline().unwrap().arguments;
        let items: Vec<_> = items.iter().map(|it| (&*it.name, it.must_match)).collect();
        assert_eq!(items, [("a", true), ("b", false)]);
    }

    #[test]
    fn headings_in_code_are_code() {
        let text = "````\n```\n# Arguments\n* `a` - x\n````";
        assert_eq!(scan(text), (false, vec![]));
    }

    #[test]
    fn hidden_sections_end_at_a_heading_of_their_level() {
        assert!(!scan("# Panics\nNever.\n## Really\nNever.").0);
        assert!(scan("# Panics\nNever.\n# Returns\nA number.").0);
    }

    #[test]
    fn a_block_comment_loses_its_stars() {
        let text = "\n * Go.\n *\n * # Arguments\n * * `a` - x\n ";
        assert_eq!(scan(text), (true, vec!["a".to_owned()]));
    }
}

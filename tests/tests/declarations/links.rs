//! Rustdoc links in descriptions.

use schemars::JsonSchema;
use serde::Deserialize;
use tool_runtime::{Registry, Tools, tool, tools};
use tool_tests::reviewed;

use crate::support::{description, parameter};

/// Brew coffee.
#[tool(name = "make_coffee")]
fn brew() {}

/// Like [brew](crate::cafe::brew), but cold; sizes[0] is the default.
#[tool]
fn chill() {}

/// See [`brew`], [brew], [`brew()`], [`fn@super::brew`], [`Self::chill`] and [that tool][t].
///
/// [t]: crate::brew
#[tool]
fn spellings() {}

/// See [`crate::Cup`], [Cup], [the guide](https://example.com/guide), <https://example.com>,
/// [`std::iter::chill`] and [`Vec<u8>`], but not [optional], [1, 2], a[Cup] or `[brew]`.
#[tool]
fn other_links() {}

#[derive(Deserialize, JsonSchema)]
enum Cup {
    /// For [`brew`]; see [`crate::Saucer`].
    Mug,
}

/// Wash a cup.
#[tool]
fn wash(
    /// From [`chill`].
    #[arg(rename = "cup")]
    _cup: Cup,
) {
}

fn cafe() -> Tools {
    tools![brew, chill, spellings, other_links, wash]
}

#[test]
fn a_link_to_a_tool_becomes_its_registered_name() {
    let registry = reviewed("links", cafe().prefix("cafe_"));
    assert_eq!(
        description(&registry, "cafe_spellings"),
        "See cafe_make_coffee, cafe_make_coffee, cafe_make_coffee, cafe_make_coffee, cafe_chill and cafe_make_coffee."
    );
}

#[test]
fn a_link_to_no_tool_keeps_its_text_and_loses_its_path() {
    let registry = Registry::new(tools![chill]).unwrap();
    assert_eq!(
        description(&registry, "chill"),
        "Like brew, but cold; sizes[0] is the default."
    );
}

#[test]
fn brackets_that_are_no_link_are_left_alone() {
    let registry = Registry::new(cafe().prefix("cafe_")).unwrap();
    assert_eq!(
        description(&registry, "cafe_other_links"),
        "See Cup, Cup, the guide, https://example.com, chill and Vec<u8>, but not [optional], [1, 2], a[Cup] or `[brew]`."
    );
}

#[test]
fn links_resolve_in_parameters_and_nested_types() {
    let registry = Registry::new(cafe().prefix("cafe.")).unwrap();
    assert_eq!(
        parameter(&registry, "cafe.wash", "cup")["description"],
        "From cafe.chill. Mug: For cafe.make_coffee; see Saucer."
    );
}

#[test]
fn each_copy_of_a_set_links_within_itself() {
    let copies = || [cafe().prefix("a_"), cafe().prefix("b_")];
    let [a, b] = copies();
    let apart = Registry::builder().tools(a).tools(b).build().unwrap();
    let collected = Registry::new(Tools::from_iter(copies())).unwrap();
    for registry in [apart, collected] {
        assert!(description(&registry, "a_chill").starts_with("Like a_make_coffee,"));
        assert!(description(&registry, "b_chill").starts_with("Like b_make_coffee,"));
    }
}

#[test]
fn a_link_reaches_another_set_unless_that_is_ambiguous() {
    let one = || {
        let builder = Registry::builder().tools(tools![chill]);
        builder.tools(tools![brew].prefix("a_"))
    };
    let two = one().tools(tools![brew].prefix("b_"));
    assert!(description(&one().build().unwrap(), "chill").starts_with("Like a_make_coffee,"));
    assert!(description(&two.build().unwrap(), "chill").starts_with("Like brew,"));
}

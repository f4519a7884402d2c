use tool_runtime::{Registry, tool, tools};

use crate::support::reviewed;

#[test]
fn descriptions_need_not_be_literals() {
    const HELP: &str = "Pour a cup.";

    #[doc = include_str!("brew.md")]
    #[tool]
    fn brew(cups: u8) -> u8 {
        cups
    }

    /// Only for programmers.
    #[tool(description = HELP)]
    fn pour(#[doc = concat!("With ", "milk?")] milk: bool) -> bool {
        milk
    }

    #[tool(description = concat!("Stir ", 3, " times."))]
    fn stir() {}

    let registry = reviewed::<()>("docs/brew", tools![brew, pour, stir]);
    let descriptions: Vec<_> = registry
        .declarations()
        .iter()
        .map(|it| it.description())
        .collect();
    assert_eq!(descriptions, ["Brew a pot of tea.", HELP, "Stir 3 times."]);
}

#[test]
fn an_arguments_list_describes_parameters() {
    /// Steep the leaves.
    ///
    /// # Arguments
    ///
    /// * `kettle` - Never shown.
    /// * `minutes` - How long,
    ///   at most.
    /// * leaf: Which tea.
    #[tool]
    fn steep(#[context] kettle: &u8, minutes: u8, #[arg(rename = "tea")] leaf: &str) -> String {
        format!("{kettle} {minutes} {leaf}")
    }

    let registry = reviewed::<u8>("docs/steep", tools![steep]);
    let properties = &registry.declarations()[0].input_schema()["properties"];
    assert_eq!(properties["minutes"]["description"], "How long, at most.");
    assert_eq!(properties["tea"]["description"], "Which tea.");
}

#[test]
fn a_gap_in_a_doc_that_the_macro_cannot_read_is_found_at_build() {
    #[doc = concat!("Warm ", "the pot.")]
    #[tool]
    fn warm(seconds: u8) -> u8 {
        seconds
    }

    let error = Registry::<()>::new(tools![warm]).err().unwrap().to_string();
    assert!(
        error.contains("warm") && error.contains("seconds"),
        "{error}"
    );
}

#[test]
fn missing_docs_can_be_allowed() {
    #[tool(allow(missing_docs))]
    fn sip(gulps: u8) -> u8 {
        gulps
    }

    let registry = reviewed::<()>("docs/sip", tools![sip]);
    assert_eq!(registry.declarations()[0].description(), "");
}

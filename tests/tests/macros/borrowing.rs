use tool_runtime::{tool, tools};

use crate::support::{reviewed, text};

#[test]
fn borrowed_arguments_are_lent_across_an_await() {
    /// Label a jar.
    #[tool(read_only)]
    async fn label(
        /// The words.
        words: &str,
        /// The font.
        font: Option<&str>,
        /// The sizes.
        sizes: &[u8],
        /// The colours.
        colours: Option<&[String]>,
    ) -> String {
        std::future::ready(()).await;
        format!("{words} {font:?} {sizes:?} {colours:?}")
    }

    let registry = reviewed("borrowing/label", tools![label]);
    let all = r#"{"words": "a\n", "font": "serif", "sizes": [1], "colours": ["red"]}"#;
    assert_eq!(
        text(&registry, "label", all),
        "a\n Some(\"serif\") [1] Some([\"red\"])"
    );
    let few = r#"{"words": "jam", "sizes": []}"#;
    assert_eq!(text(&registry, "label", few), "jam None [] None");
    assert_eq!(
        pollster::block_on(label("b", None, &[], None)),
        "b None [] None"
    );
}

#[test]
fn a_result_may_borrow_from_an_argument() {
    /// Pick the longer word.
    #[tool(read_only)]
    async fn longer<'a>(
        /// One word.
        one: &'a str,
        /// The other.
        #[arg(default = "other")]
        other: &'a str,
    ) -> Result<&'a str, &'a str> {
        Ok(if one.len() > other.len() { one } else { other })
    }

    let registry = reviewed("borrowing/longer", tools![longer]);
    assert_eq!(text(&registry, "longer", r#"{"one": "a"}"#), "other");
}

#[test]
fn aliases_are_seen_through() {
    type Note = Option<String>;
    type Patch = Option<Option<u8>>;

    /// Edit a jar.
    #[tool(writes)]
    fn edit(
        /// A note.
        note: Note,
        /// The shelf; null clears it.
        shelf: Patch,
    ) -> String {
        format!("{note:?} {shelf:?}")
    }

    let registry = reviewed("borrowing/edit", tools![edit]);
    assert_eq!(text(&registry, "edit", "{}"), "None None");
    assert_eq!(
        text(&registry, "edit", r#"{"shelf": null}"#),
        "None Some(None)"
    );
}

#[test]
fn patterns_and_mut_bindings_work() {
    /// Measure a span.
    #[tool(read_only)]
    fn span(
        /// Both ends.
        #[arg(rename = "ends")]
        (from, to): (u8, u8),
        /// What to add.
        mut extra: u8,
    ) -> u8 {
        extra += to - from;
        extra
    }

    let registry = reviewed("borrowing/span", tools![span]);
    assert_eq!(
        text(&registry, "span", r#"{"ends": [2, 5], "extra": 1}"#),
        "4"
    );
}

//! The macro's scan of a doc comment and the runtime's Markdown parser agree.

#[allow(dead_code)]
#[path = "../../../tool-macros/src/tool/outline.rs"]
mod outline;

use tool_runtime::__private::{Argument, Spec, done, sync};
use tool_runtime::{Registry, tool, tools};

use self::outline::Outline;

/// Whether the tool has a description, and whether its parameter `cups` has one.
type Reading = [bool; 2];

fn attributes(doc: &str) -> Vec<String> {
    doc.lines().map(|line| format!(" {line}")).collect()
}

/// `None` if the macro leaves the verdict to the runtime.
fn by_macro(doc: &str) -> Option<Reading> {
    let outline = Outline::of(&attributes(doc));
    let listed = outline.arguments.iter().any(|item| item.name == "cups");
    (!outline.incomplete).then_some([outline.has_description, listed])
}

fn by_runtime(doc: &str) -> Reading {
    let lines = attributes(doc).into_iter().map(|line| &*line.leak());
    let mut spec = Spec {
        name: "brew",
        doc: lines.collect::<Vec<_>>().leak(),
        allow_missing_docs: true,
        ..Spec::default()
    };
    <u8 as Argument>::add(&mut spec, "cups", &[]);
    let registry = Registry::<()>::new(sync(spec, |_, _| done())).unwrap();
    let declaration = &registry.declarations()[0];
    let cups = &declaration.input_schema()["properties"]["cups"];
    [
        !declaration.description().is_empty(),
        cups.get("description").is_some(),
    ]
}

/// Each of `words`, in every pairing of these marks, with colons inside and outside them.
fn headings(words: &[&str]) -> Vec<String> {
    let marks = ["", "*", "**", "***", "_", "__", "`", "** "];
    let colons = ["", ":", "：", " :"];
    let mut all = Vec::new();
    for word in words {
        for (open, close) in marks.iter().flat_map(|a| marks.map(|b| (a, b))) {
            for (inner, outer) in colons.iter().flat_map(|a| colons.map(|b| (a, b))) {
                all.push(format!("# {open}{word}{inner}{close}{outer}"));
            }
        }
    }
    all
}

#[test]
fn both_read_a_heading_alike_or_the_macro_abstains() {
    let mut headings = headings(&["Arguments", "PANICS"]);
    let others = [
        "## arguments ##",
        "# Arguments#",
        "#\tArguments",
        "#Arguments",
        "####### Arguments",
        "# [Arguments]",
        "# [Arguments](https://example.com)",
        "# Argument&#115;",
        "# Arguments <!-- all -->",
        "# Arguments\\:",
        "# Implementation：",
        "Arguments\n=",
        "Arguments\n-",
        "    # Panics",
        "# Panics\n#",
        "# Arguments\n## Required",
        "<!--\n# Panics\n-->",
    ];
    headings.extend(others.map(String::from));
    for heading in headings {
        let doc = format!("{heading}\n* `cups` - How many.");
        if let Some(reading) = by_macro(&doc) {
            assert_eq!(reading, by_runtime(&doc), "{doc}");
        }
    }
}

#[test]
fn both_know_the_usual_headings() {
    for title in [
        "Arguments",
        "ARGUMENTS:",
        "Arguments：",
        "**Arguments**:",
        "**Arguments：**",
        "*Arguments*",
        "_Arguments_：",
        "Arguments #",
    ] {
        let doc = format!("# {title}\n* `cups` - How many.");
        assert_eq!(
            (by_macro(&doc), by_runtime(&doc)),
            (Some([false, true]), [false, true]),
            "{doc}"
        );
    }
}

#[test]
fn the_macro_misses_no_item_or_prose_that_the_runtime_finds() {
    let leads = [
        "",
        "These:\n",
        "* `pot` - Which.\n",
        "1. `pot` - Which.\n",
        "*   `pot` - Which.\n",
        "* `pot` - Which.\n\n Prose.\n\n",
        "* `pot` - Which.\n\nMore:\n\n",
        "```text\nShown.\n```\n",
    ];
    let markers = [
        "* ", "- ", "+\t", "1. ", "1) ", " * ", "  * ", "   * ", "> * ",
    ];
    let names = [
        "cups",
        "`cups`",
        "`r#cups`",
        "**cups**",
        "*cups*",
        "_cups_",
        "**`cups`**",
        "[`cups`]",
    ];
    for (lead, marker) in leads.iter().flat_map(|a| markers.map(|b| (a, b))) {
        for name in names {
            for separator in [" - ", ": ", "：", " — ", " (u8): ", " "] {
                let doc = format!("# Arguments\n{lead}{marker}{name}{separator}How many.");
                if let Some(reading) = by_macro(&doc) {
                    let mut pairs = reading.into_iter().zip(by_runtime(&doc));
                    assert!(pairs.all(|(scanned, parsed)| scanned || !parsed), "{doc}");
                }
            }
        }
    }
}

#[test]
fn decorated_headings_compile() {
    /// Brew tea.
    ///
    /// # Arguments：
    ///
    /// * `cups` - How many.
    /// * `kettle` - No longer a parameter.
    #[tool]
    fn brew(cups: u8) -> u8 {
        cups
    }

    /// Pour tea.
    ///
    /// # **Arguments**:
    ///
    /// * _cups_ - How many.
    #[tool]
    fn pour(cups: u8) -> u8 {
        cups
    }

    let registry = Registry::<()>::new(tools![brew, pour]).unwrap();
    for declaration in registry.declarations() {
        let cups = &declaration.input_schema()["properties"]["cups"];
        assert_eq!(cups["description"], "How many.");
    }
}

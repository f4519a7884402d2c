//! The README shows what the library really says.

use serde_json::{Value, json};
use tool_runtime::{Registry, tool, tools};
use tool_tests::reviewed;

const README: &str = include_str!("../../../README.md");

/// Split a bill evenly. Gives each guest's share in cents, rounded up.
#[tool(read_only, closed_world)]
fn split_bill(
    /// The whole bill, in cents.
    total: u32,
    /// How many people pay.
    #[arg(default = 2, range = 1..=20)]
    guests: u8,
) -> u32 {
    total.div_ceil(guests.into())
}

/// The first fenced block in `language`.
fn block(language: &str) -> &'static str {
    let (_, rest) = README.split_once(&format!("```{language}\n")).unwrap();
    rest.split_once("```").unwrap().0
}

#[test]
fn its_tool_is_the_one_in_this_file() {
    let tool = &block("rust")[block("rust").find("///").unwrap()..];
    let tool = &tool[..tool.find("\n}\n").unwrap()];
    assert!(include_str!("readme.rs").contains(tool));
}

#[test]
fn its_json_is_the_real_declaration() {
    let registry: Registry = reviewed("readme", tools![split_bill]);
    let shown: Value = serde_json::from_str(block("json")).unwrap();
    assert_eq!(shown, json!(registry.declarations()[0]));
}

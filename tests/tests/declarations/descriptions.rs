//! From doc comments to the text that a model reads.

use schemars::JsonSchema;
use serde::Deserialize;
use tool_runtime::{tool, tools};
use tool_tests::reviewed;

use crate::support::{description, parameter};

/// Find orders by
/// *email* address, **newest** first.
///
/// # When not to use
/// For refunds.
///
/// # Arguments
/// * `email` - The whole address,
///   in any case.
/// * `r#type`: The kind of order.
///
/// # Panics
/// If the pool is closed.
///
/// ## In tests
/// Never.
///
/// # Examples
/// ```
/// assert!(true);
/// ```
///
/// # Implementation
/// A table scan.
///
/// # Returns
/// The orders.
#[tool]
fn sections(
    email: &str,
    /// Exact.
    #[arg(rename = "kind")]
    r#type: &str,
) -> usize {
    email.len() + r#type.len()
}

/// Sort by one of:
/// * price, lowest
///   first
/// * date
///   - placed
///   - shipped
///
/// Then:
///
/// 1. Read.
/// 2. Reply.
///
/// | Code | Means |
/// |---|---|
/// | `a` | All |
#[tool]
fn lists() {}

/// Run a query. For example:
///
/// ```no_run
/// secret();
/// ```
///
/// It takes SQL:
///
/// ```sql
/// SELECT *
///   FROM t
/// ```
///
/// It may be called from Rust:
///
/// ```rust
/// secret();
/// ```
#[tool]
fn code() {}

/// Give <id> as a `Vec<String>`: 2*3*4 & a_b_c, "quoted" -- not __init__.<!-- private -->
#[tool]
fn literal_text() {}

/**
 * Pour a
 * cup.
 *
 * * Hot.
 * * Fresh.
 */
#[tool]
fn starred_block() {}

/** Pour a
    cup.

    # Returns
    The cup.
*/
#[tool]
#[rustfmt::skip]
fn bare_block() {}

#[doc = include_str!("brew_crlf.md")]
#[tool]
fn crlf_file(cups: u8) -> u8 {
    cups
}

#[doc = " Wipe the\r"]
#[doc = " table.\r"]
#[doc = "\r"]
#[doc = " Twice.\r"]
#[tool]
fn crlf_lines() {}

/// 注文を
/// 検索します。
///
/// Ищет
/// заказы. يبحث عن
/// الطلبات. 주문을
/// 찾습니다 🦀
///
/// # 戻り値
/// 一覧。
#[tool]
fn scripts() {}

/// # Cup
/// Holds a
/// drink.
///
/// # Examples
/// ```
/// secret();
/// ```
#[derive(Deserialize, JsonSchema)]
struct Cup {
    /**
     * In
     * millilitres.
     */
    size: u8,
    /// One of:
    /// - clay
    /// - glass
    material: String,
}

/// Fill a cup.
#[tool]
fn nested(
    /// The cup.
    cup: Cup,
    /// Seconds. Default: 1.5 for tea.
    #[arg(default = 1)]
    wait: u8,
    /// Spoons. Default: 2.
    #[arg(default = 2)]
    sugar: u8,
) -> String {
    format!("{} {} {wait} {sugar}", cup.size, cup.material)
}

fn registry() -> tool_runtime::Registry {
    let tools = tools![
        sections,
        lists,
        code,
        literal_text,
        starred_block,
        bare_block,
        crlf_file,
        crlf_lines,
        scripts,
        nested
    ];
    reviewed("descriptions", tools)
}

#[track_caller]
fn assert_described(tool: &str, expected: &str) {
    assert_eq!(description(&registry(), tool), expected);
}

#[test]
fn sections_for_the_rust_caller_are_left_out() {
    assert_described(
        "sections",
        "Find orders by email address, newest first.\n\nWhen not to use:\nFor refunds.\n\nReturns:\nThe orders.",
    );
}

#[test]
fn an_arguments_list_moves_into_the_schema() {
    let registry = registry();
    let described = |name| &parameter(&registry, "sections", name)["description"];
    assert_eq!(described("email"), "The whole address, in any case.");
    assert_eq!(described("kind"), "Exact. The kind of order.");
}

#[test]
fn lists_and_tables_keep_their_lines() {
    assert_described(
        "lists",
        "Sort by one of:\n- price, lowest first\n- date\n  - placed\n  - shipped\n\n\
         Then:\n1. Read.\n2. Reply.\n\nCode | Means\n`a` | All",
    );
}

#[test]
fn rust_code_goes_without_a_trace_and_other_code_stays() {
    assert_described(
        "code",
        "Run a query.\n\nIt takes SQL:\nSELECT *\n  FROM t\n\nIt may be called from Rust.",
    );
}

#[test]
fn text_that_only_looks_like_markup_is_kept() {
    assert_described(
        "literal_text",
        "Give <id> as a `Vec<String>`: 2*3*4 & a_b_c, \"quoted\" -- not __init__.",
    );
}

#[test]
fn block_comments_lose_their_margin() {
    assert_described("starred_block", "Pour a cup.\n\n- Hot.\n- Fresh.");
    assert_described("bare_block", "Pour a cup.\n\nReturns:\nThe cup.");
}

#[test]
fn carriage_returns_and_a_byte_order_mark_are_dropped() {
    assert!(include_str!("brew_crlf.md").contains("\r\n"));
    assert_described(
        "crlf_file",
        "Brew a pot of tea.\n\nReturns:\n- The pot.\n- The time.",
    );
    assert_described("crlf_lines", "Wipe the table.\n\nTwice.");
    let registry = registry();
    let cups = parameter(&registry, "crlf_file", "cups");
    assert_eq!(cups["description"], "How many cups.");
}

#[test]
fn wrapped_lines_get_a_space_only_in_scripts_that_use_one() {
    assert_described(
        "scripts",
        "注文を検索します。\n\nИщет заказы. يبحث عن الطلبات. 주문을 찾습니다 🦀\n\n戻り値:\n一覧。",
    );
}

#[test]
fn the_docs_of_nested_types_are_plain_text_too() {
    let registry = registry();
    let cup = parameter(&registry, "nested", "cup");
    assert_eq!(cup["description"], "The cup.\nCup:\nHolds a drink.");
    let field = |name| &cup["properties"][name]["description"];
    assert_eq!(field("size"), "In millilitres.");
    assert_eq!(field("material"), "One of:\n- clay\n- glass");
}

#[test]
fn a_default_is_stated_once() {
    let registry = registry();
    let described = |name| &parameter(&registry, "nested", name)["description"];
    assert_eq!(described("sugar"), "Spoons. Default: 2.");
    assert_eq!(
        described("wait"),
        "Seconds. Default: 1.5 for tea. Default: 1."
    );
}

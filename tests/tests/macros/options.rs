use std::ops::RangeInclusive;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::json;
use tool_runtime::{Effect, Registry, tool, tools};

use crate::support::{error, reviewed, text};

#[derive(Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Speed {
    #[default]
    Slow,
    Fast,
}

#[test]
fn tool_options_reach_the_declaration() {
    const TAG: &str = "billing";

    /// Find an invoice.
    #[tool(
        writes,
        idempotent,
        closed_world,
        name = "invoice.find",
        title = "Find"
    )]
    fn find() {}

    /// Send an invoice.
    #[tool(
        tags("mail", TAG),
        exactly_one_of(user_id, email),
        example = r#"{"userId": 7}"#,
        example = r#"{"email": "a@example.com"}"#
    )]
    fn send(
        /// The user.
        #[arg(rename = "userId")]
        user_id: Option<u32>,
        /// The address.
        email: Option<String>,
    ) -> bool {
        user_id.is_some() != email.is_some()
    }

    let registry = reviewed("options/invoice.find", tools![find, send]);
    let [find, send] = registry.declarations() else {
        panic!("expected two tools");
    };
    assert_eq!(
        (find.name(), find.effect()),
        ("invoice.find", Effect::Writes)
    );
    assert_eq!(send.tags().collect::<Vec<_>>(), ["mail", "billing"]);
    assert_eq!(text(&registry, "send", r#"{"userId": 7}"#), "true");
    assert!(
        error(&registry, "send", "{}")
            .to_string()
            .contains("userId")
    );
}

#[test]
fn defaults_and_examples_take_the_parameters_type() {
    const CITY: &str = "Oslo";

    /// Book a trip.
    #[tool(allow(missing_docs))]
    fn book(
        #[arg(default)] out: Speed,
        #[arg(default = Speed::Fast, example = "slow")] back: Speed,
        #[arg(default = CITY)] from: &str,
        #[arg(default = "Rome")] to: String,
        #[arg(default = "2030-01-02")] day: chrono::NaiveDate,
        #[arg(default = 0.1)] tip: f32,
        #[arg(default = 5_000_000_000)] budget: u64,
        #[arg(default = 2, example = Some(3), example = 4)] seats: Option<u8>,
    ) -> String {
        format!("{out:?} {back:?} {from} {to} {day} {tip} {budget} {seats:?}")
    }

    let registry = reviewed("options/book", tools![book]);
    let expected = "Slow Fast Oslo Rome 2030-01-02 0.1 5000000000 Some(2)";
    assert_eq!(text(&registry, "book", "{}"), expected);
}

#[test]
fn bounds_come_from_literals_and_constants() {
    const MOST: u16 = 300;
    const HOURS: RangeInclusive<u8> = 1..=12;
    const CODE: &str = "^[A-Z]+$";

    /// Set the oven.
    #[tool(allow(missing_docs))]
    fn bake(
        #[arg(range = 50..=MOST)] heat: Option<u16>,
        #[arg(range = HOURS)] hours: Option<u8>,
        #[arg(range = 0..0.5)] steam: Option<f64>,
        #[arg(range = -5_000_000_000..)] offset: Option<i64>,
        #[arg(length = 3, pattern = CODE, exact)] code: Option<&str>,
    ) -> serde_json::Value {
        json!([heat, hours, steam, offset, code])
    }

    let registry = reviewed("options/bake", tools![bake]);
    let good = r#"{"heat": 300, "hours": 1, "steam": 0.25, "offset": -1, "code": "ABC"}"#;
    assert_eq!(text(&registry, "bake", good), r#"[300,1,0.25,-1,"ABC"]"#);
    let bad = r#"{"heat": 301, "hours": 0, "steam": 0.5, "offset": -5000000001, "code": "abc"}"#;
    assert_eq!(error(&registry, "bake", bad).problems().len(), 5);
}

#[test]
fn a_constant_pattern_is_checked_at_build() {
    const BROKEN: &str = "(";

    /// Match.
    #[tool(allow(missing_docs))]
    fn grep(#[arg(pattern = BROKEN)] line: String) -> String {
        line
    }

    let error = Registry::<()>::new(tools![grep]).err().unwrap().to_string();
    assert!(error.contains("grep"), "{error}");
}

#[test]
fn flattened_fields_need_no_doc_and_can_be_grouped() {
    #[derive(Deserialize, JsonSchema)]
    struct Paging {
        /// The page.
        page: Option<u8>,
        /// Where to go on.
        cursor: Option<String>,
    }

    /// List the invoices.
    #[tool(read_only, exactly_one_of(page, cursor))]
    fn list(#[arg(flatten)] Paging { page, cursor }: Paging) -> String {
        format!("{page:?} {cursor:?}")
    }

    let registry = reviewed("options/list", tools![list]);
    assert_eq!(text(&registry, "list", r#"{"page": 2}"#), "Some(2) None");
}

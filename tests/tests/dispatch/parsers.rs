//! Values that fit the schema, and that the type's own parser refuses.

use std::collections::BTreeMap;

use chrono::{DateTime, NaiveDate, Utc};
use schemars::JsonSchema;
use serde::Deserialize;
use tool_runtime::{Registry, Tools, tool, tools};
use uuid::Uuid;

use crate::support::{problems, refuses};

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(tag = "kind", rename_all = "snake_case")]
#[expect(dead_code, reason = "only deserialized")]
enum Filter {
    Owner { id: Uuid },
    Between { days: Vec<NaiveDate> },
    Top { count: u8 },
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(try_from = "String")]
struct Ticket;

impl TryFrom<String> for Ticket {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        assert_ne!(text, "boom");
        text.starts_with("T-")
            .then_some(Self)
            .ok_or("a ticket starts with T-")
    }
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(try_from = "(NaiveDate, NaiveDate)")]
struct Stay;

impl TryFrom<(NaiveDate, NaiveDate)> for Stay {
    type Error = &'static str;

    fn try_from((first, last): (NaiveDate, NaiveDate)) -> Result<Self, Self::Error> {
        (first <= last)
            .then_some(Self)
            .ok_or("a stay cannot end before it starts")
    }
}

/// Book a room.
#[tool(writes, allow(missing_docs))]
fn book(stay: Stay) -> String {
    format!("{stay:?}")
}

/// Look for events.
#[tool(read_only, allow(missing_docs))]
fn events(
    id: Option<Uuid>,
    after: Option<DateTime<Utc>>,
    filters: Option<Vec<Filter>>,
    ticket: Option<Ticket>,
    by_year: Option<BTreeMap<u8, String>>,
    by_day: Option<BTreeMap<NaiveDate, u8>>,
    limit: Option<u8>,
) -> String {
    format!("{id:?} {after:?} {filters:?} {ticket:?} {by_year:?} {by_day:?} {limit:?}")
}

fn tools() -> Tools {
    tools![events, book]
}

fn registry() -> Registry {
    Registry::new(tools()).unwrap()
}

const UUID: &str = r#"is not a UUID, such as "123e4567-e89b-12d3-a456-426614174000"."#;
const DATE: &str = r#"is not a date as YYYY-MM-DD, such as "2025-03-31"."#;

#[test]
fn declarations() {
    tool_tests::reviewed("parsers", tools());
}

#[test]
fn a_bad_uuid_or_time_is_named_with_its_form() {
    refuses(
        &registry(),
        "events",
        &[
            (r#"{"id":"17"}"#, &format!(r#"id: "17" {UUID}"#)),
            (
                r#"{"after":"2025-01-01"}"#,
                r#"after: "2025-01-01" is not an RFC 3339 date and time with an offset, such as "2025-03-31T14:30:00Z"."#,
            ),
        ],
    );
}

#[test]
fn a_bad_value_is_found_inside_a_tagged_enum() {
    refuses(
        &registry(),
        "events",
        &[
            (
                r#"{"filters":[{"kind":"top","count":1},{"kind":"owner","id":"me"}]}"#,
                &format!(r#"filters[1].id: "me" {UUID}"#),
            ),
            (
                r#"{"filters":[{"kind":"between","days":["2024-02-29","2023-02-29","2020-01-01"]}]}"#,
                &format!(r#"filters[0].days[1]: "2023-02-29" {DATE}"#),
            ),
        ],
    );
}

#[test]
fn a_parsers_refusal_is_told_beside_the_schemas() {
    refuses(
        &registry(),
        "events",
        &[(
            r#"{"id":"123e4567e89b12d3a45642661417400-0","limit":256}"#,
            &format!(
                "limit: 256 is above the maximum, 255.\nid: \"123e4567e89b12d3a45642661417400-0\" {UUID}"
            ),
        )],
    );
}

#[test]
fn a_sound_parameter_is_not_blamed_beside_a_bad_one() {
    refuses(
        &registry(),
        "events",
        &[(
            r#"{"filters":[{"kind":"top","count":5.0}],"limit":256}"#,
            "limit: 256 is above the maximum, 255.",
        )],
    );
}

#[test]
fn an_authors_parser_speaks_in_its_own_words() {
    refuses(
        &registry(),
        "events",
        &[(
            r#"{"ticket":"9"}"#,
            r#"ticket: "9" was not accepted: a ticket starts with T-."#,
        )],
    );
}

#[test]
fn a_parser_that_panics_has_refused() {
    let error = registry()
        .check("events", r#"{"ticket":"boom"}"#)
        .unwrap_err();
    assert_eq!(error.problems()[0].path(), "ticket");
}

#[test]
fn a_bad_map_key_is_blamed_and_not_its_value() {
    refuses(
        &registry(),
        "events",
        &[
            (
                r#"{"by_year":{"300":"a"}}"#,
                r#"by_year.300: the key "300" must be an integer within range, in plain digits with no leading zero."#,
            ),
            (
                r#"{"by_day":{"monday":5}}"#,
                r#"by_day.monday: the key "monday" is not a date as YYYY-MM-DD, such as "2025-03-31"."#,
            ),
        ],
    );
}

#[test]
fn every_bad_string_of_one_parameter_is_told_at_once() {
    let arguments = r#"{"filters":[{"kind":"between","days":["today","2020-01-01","1/2/2020"]},{"kind":"owner","id":"me"}]}"#;
    assert_eq!(
        problems(&registry(), "events", arguments),
        [
            format!(r#"filters[0].days[0]: "today" {DATE}"#),
            format!(r#"filters[0].days[2]: "1/2/2020" {DATE}"#),
            format!(r#"filters[1].id: "me" {UUID}"#),
        ]
    );
}

#[test]
fn a_good_date_that_breaks_the_authors_rule_is_not_called_malformed() {
    refuses(
        &registry(),
        "book",
        &[
            (
                r#"{"stay":["2030-01-01","2020-01-01"]}"#,
                r#"stay[0]: "2030-01-01" was not accepted: a stay cannot end before it starts. Give a date as YYYY-MM-DD, such as "2025-03-31"."#,
            ),
            (
                r#"{"stay":["soon","2020-01-01"]}"#,
                &format!(r#"stay[0]: "soon" {DATE}"#),
            ),
        ],
    );
}

#[test]
fn a_date_that_only_a_lenient_parser_would_take_is_refused() {
    for date in ["01-02-03", "2030-1-1", "+2030-01-01", " 2030-01-01"] {
        let arguments = format!(r#"{{"stay":["{date}","2031-01-01"]}}"#);
        refuses(
            &registry(),
            "book",
            &[(&arguments, &format!(r#"stay[0]: "{date}" {DATE}"#))],
        );
    }
}

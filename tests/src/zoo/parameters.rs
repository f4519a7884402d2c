//! Tools whose parameter lists are the awkward part. Each returns its arguments as one object.

use std::num::{NonZeroI8, NonZeroU32};

use chrono::{DateTime, NaiveDate, NaiveDateTime, NaiveTime, Utc};
use serde_json::{Value, json};
use tool_runtime::{Tools, tool, tools};
use uuid::Uuid;

use super::enums::{Change, Command, Filter, Payment, Roast, Versioned};
use super::shared::Menu;
use super::structs::{Airport, Bill, Search, Seats};

/// Take nothing.
#[tool(read_only)]
fn no_parameters() -> Value {
    json!({})
}

/// Take parameters that are named as schema keywords are.
#[tool(read_only)]
fn keyword_parameters(
    /// A title.
    title: &str,
    /// A type.
    r#type: &str,
    /// A format.
    format: u8,
    /// A description.
    description: Option<&str>,
) -> Value {
    json!({"title": title, "type": r#type, "format": format, "description": description})
}

/// Take optional parameters.
#[tool(read_only)]
fn optional_parameters(
    /// A folder.
    folder: Option<String>,
    /// Some tags.
    tags: Option<Vec<String>>,
    /// A roast.
    roast: Option<Roast>,
    /// A menu.
    menu: Option<Menu>,
) -> Value {
    json!({"folder": folder, "tags": tags, "roast": roast, "menu": menu})
}

/// Tell null from omitted.
#[tool(read_only)]
fn nullable_parameters(
    /// Null clears it.
    #[arg(length = 1..=20)]
    note: Option<Option<String>>,
    /// Null clears it.
    roast: Option<Option<Roast>>,
) -> Value {
    let given = [
        ("note", note.map(|note| json!(note))),
        ("roast", roast.map(|roast| json!(roast))),
    ];
    given
        .into_iter()
        .filter_map(|(name, value)| Some((name, value?)))
        .collect()
}

/// Take numbers of several widths.
#[tool(read_only)]
fn numbers(
    /// A share.
    #[arg(default = 0.1, range = 0.0..0.7)]
    share: f32,
    /// A large count.
    large: u64,
    /// A signed count.
    signed: i64,
    /// Not zero.
    count: NonZeroU32,
    /// Not zero, either way.
    step: NonZeroI8,
) -> Value {
    // `json!` would widen the `f32`, digits and all.
    let share: Value = share.to_string().parse().unwrap_or_default();
    json!({"share": share, "large": large, "signed": signed, "count": count, "step": step})
}

/// Take newtypes with further limits.
#[tool(read_only)]
fn newtypes(
    /// Where from.
    #[arg(pattern = "^L", example = "LHR")]
    from: Airport,
    /// How many.
    #[arg(range = 1..10)]
    seats: Option<Seats>,
) -> Value {
    json!({"from": from, "seats": seats})
}

/// Take strings that have a format.
#[tool(read_only)]
fn formats(
    /// An id.
    id: Uuid,
    /// A day.
    #[arg(default = "2030-01-01")]
    day: NaiveDate,
    /// An instant.
    at: DateTime<Utc>,
    /// A time on a wall clock.
    time: NaiveTime,
    /// A local date and time.
    local: NaiveDateTime,
) -> Value {
    json!({"id": id, "day": day, "at": at, "time": time, "local": local})
}

/// Take one name for a customer, and some way to reach them.
#[tool(read_only, exactly_one_of(id, email), at_least_one_of(email, phone))]
fn either_or(
    /// Their number.
    id: Option<u32>,
    /// Their address.
    email: Option<&str>,
    /// Their telephone.
    phone: Option<&str>,
) -> Value {
    json!({"id": id, "email": email, "phone": phone})
}

/// Take a struct's fields as parameters.
#[tool(read_only)]
fn lifted_struct(#[arg(flatten)] search: Search) -> Search {
    search
}

/// Take a recursive struct's fields as parameters.
#[tool(read_only)]
fn lifted_recursive_struct(#[arg(flatten)] menu: Menu) -> Menu {
    menu
}

/// Take a tagged enum's fields as parameters.
#[tool(read_only)]
fn lifted_enum(#[arg(flatten)] payment: Payment) -> Payment {
    payment
}

/// Take an adjacently tagged enum's fields as parameters.
#[tool(read_only)]
fn lifted_adjacent_enum(
    /// What to do.
    #[arg(flatten)]
    command: Command,
) -> Command {
    command
}

/// Take a recursive enum's fields as parameters.
#[tool(read_only)]
fn lifted_recursive_enum(#[arg(flatten)] filter: Filter) -> Filter {
    filter
}

/// Take the fields of a struct that flattens an enum as parameters.
#[tool(read_only)]
fn lifted_struct_with_enum(#[arg(flatten)] bill: Bill) -> Bill {
    bill
}

/// Take as parameters the fields that an enum's variants share.
#[tool(read_only)]
fn lifted_enum_with_shared_fields(#[arg(flatten)] change: Change) -> Change {
    change
}

/// Take the fields of an enum with one variant as parameters.
#[tool(read_only)]
fn lifted_enum_of_one(#[arg(flatten)] versioned: Versioned) -> Versioned {
    versioned
}

pub(super) fn tools() -> Tools {
    tools![
        no_parameters,
        keyword_parameters,
        optional_parameters,
        nullable_parameters,
        numbers,
        newtypes,
        formats,
        either_or,
        lifted_struct,
        lifted_recursive_struct,
        lifted_enum,
        lifted_adjacent_enum,
        lifted_recursive_enum,
        lifted_struct_with_enum,
        lifted_enum_with_shared_fields,
        lifted_enum_of_one,
    ]
}

#[rustfmt::skip]
pub(super) fn calls() -> Vec<(&'static str, Value)> {
    let menu = json!({"label": "File", "entries": [{"label": "Open", "entries": []}]});
    vec![
        ("no_parameters", json!({})),
        ("keyword_parameters", json!({"title": "a", "type": "b", "format": 1, "description": "c"})),
        ("optional_parameters", json!({"folder": "a", "tags": ["b"], "roast": "dark", "menu": menu})),
        ("nullable_parameters", json!({"note": null})),
        ("nullable_parameters", json!({"note": "a", "roast": null})),
        ("numbers", json!({"share": 0.3, "large": u64::MAX, "signed": i64::MIN, "count": 1, "step": -1})),
        ("newtypes", json!({"from": "LIS", "seats": 9})),
        ("formats", json!({
            "id": "67e55044-10b1-426f-9247-bb680e5fe0c8", "day": "2031-02-03", "at": "2031-02-03T04:05:06Z",
            "time": "04:05:06", "local": "2031-02-03T04:05:06",
        })),
        ("either_or", json!({"id": 7, "phone": "555"})),
        ("lifted_struct", json!({"query": "tea", "offset": 5, "priority": "low"})),
        ("lifted_recursive_struct", menu),
        ("lifted_enum", json!({"method": "cash"})),
        ("lifted_enum", json!({"method": "card", "last4": "1234", "parts": 3})),
        ("lifted_enum", json!({"method": "invoice", "city": "Brest"})),
        ("lifted_adjacent_enum", json!({"op": "stop"})),
        ("lifted_adjacent_enum", json!({"op": "say", "with": "hi"})),
        ("lifted_adjacent_enum", json!({"op": "move", "with": {"x": 1, "y": -1}})),
        ("lifted_recursive_enum", json!({"op": "not", "of": {"op": "equals", "field": "a"}})),
        ("lifted_recursive_enum", json!({"op": "all", "of": [{"op": "equals", "field": "a"}]})),
        ("lifted_struct_with_enum", json!({"cents": 5, "method": "card", "last4": "1234", "parts": 2})),
        ("lifted_enum_with_shared_fields", json!({"action": "rename", "path": "a"})),
        ("lifted_enum_with_shared_fields", json!({"action": "copy", "path": "a", "to": "b"})),
        ("lifted_enum_of_one", json!({"version": "v1", "text": "a"})),
    ]
}

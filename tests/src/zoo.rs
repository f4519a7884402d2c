//! A tool for each awkward shape of Rust type. Every one returns what it was given.

mod enums;
mod parameters;
mod shared;
mod structs;

use std::collections::{BTreeMap, BTreeSet};
use std::net::IpAddr;
use std::ops::Range;
use std::time::Duration;

use serde_json::{Map, Value, json};
use tool_runtime::{Tools, tool, tools};
use uuid::Uuid;

use enums::*;
use shared::Menu;
use structs::*;

/// Every tool of the zoo.
pub fn tools() -> Tools {
    [echoes(), parameters::tools()].into_iter().collect()
}

/// At least one valid call of each tool, as its name and its arguments.
///
/// A tool with a parameter named `value` returns that; any other returns all its arguments.
pub fn calls() -> Vec<(&'static str, Value)> {
    [echo_calls(), parameters::calls()].concat()
}

/// For each `name: Type = [samples];`, a tool that takes one `value` of the type and returns it.
macro_rules! echoes {
    ($($name:ident: $type:ty = [$($sample:tt),+];)*) => {
        $(
            /// Return the value.
            #[tool(read_only)]
            fn $name(
                /// What to return.
                value: $type,
            ) -> $type {
                value
            }
        )*

        fn echoes() -> Tools {
            tools![$($name),*]
        }

        fn echo_calls() -> Vec<(&'static str, Value)> {
            vec![$($((stringify!($name), json!({"value": $sample}))),+),*]
        }
    };
}

echoes! {
    documented_enum: Roast = ["dark"];
    partly_documented_enum: Priority = ["urgent", "low"];
    renamed_enum: Shipping = ["NEXT-DAY", "2-day", "über"];
    enum_with_equal_docs: Signal = ["red"];
    external_enum: Shape = ["point", {"circle": 1}, {"line": [1, 2]}, {"rectangle": {"width": 1, "height": 2}}];
    internal_enum: Payment = [
        {"method": "cash"}, {"method": "card", "last4": "1234", "parts": 2}, {"method": "invoice", "city": "Brest"}
    ];
    internal_newtype_enum: Attachment = [
        {"kind": "counts", "tea": 1},
        {"kind": "menu", "label": "a", "entries": [{"label": "b", "entries": []}]},
        {"kind": "payment", "method": "cash"}
    ];
    adjacent_enum: Command = [
        {"op": "stop"}, {"op": "say", "with": "hi"}, {"op": "escalate", "with": "low"},
        {"op": "move", "with": {"x": 1, "y": 2}}
    ];
    untagged_enum: Recipient = [7, "a@example.com", ["a", "b"], {"city": "Brest"}, null];
    partly_untagged_enum: Size = ["small", 330];
    recursive_enum: Filter = [{"op": "all", "of": [{"op": "not", "of": {"op": "equals", "field": "a"}}]}];
    recursive_untagged_enum: Nest = [1, [1, [2, []]]];

    nested_struct: Vec<Parcel> = [[{"shipTo": {"city": "Brest", "zip": "29200"}, "giftNote": "hi", "priority": "low"}]];
    recursive_struct: Menu = [{"label": "a", "entries": [{"label": "b", "entries": []}]}];
    mutually_recursive_structs: Team = [{"lead": {"priority": "low", "team": {"lead": {"priority": "high"}}}}];
    generic_recursive_struct: Chain<Priority> = [{"item": "low", "next": {"item": "high"}}];
    empty_struct: Empty = [{}];
    keyword_fields: Keywords = [{"title": "a", "properties": 1, "required": true, "default": false, "$ref": "#/a", "$schema": "b"}];
    serde_defaults: Recipe = [{"ratio": 0.3, "roast": "light", "steps": ["grind"], "note": "a", "day": "2030-01-01"}];
    flattened_struct: Search = [{"query": "tea", "offset": 1, "priority": "high"}];
    flattened_enum: Bill = [{"cents": 1, "method": "cash"}, {"cents": 1, "method": "invoice", "city": "Brest"}];
    flattened_optional_enum: Tab = [{"table": 1}, {"table": 1, "method": "cash"}];
    flattened_external_enum: Sticker = [{"colour": "red", "circle": 1}, {"colour": "red", "point": null}];
    flattened_map: Event = [{"name": "a", "b": [1], "c": {"d": true}}];
    flattened_struct_and_map: Receipt = [{"city": "Brest", "tea": 2}];
    flattened_untagged_enum: Delivery = [{"lat": 1, "lon": 2, "version": "v1", "text": "a"}, {"city": "Brest", "version": "v1", "text": "a"}];
    flattened_optional_struct: Guest = [{"name": "a"}, {"name": "a", "city": "Brest"}];
    flattened_value: Envelope = [{"id": 1, "b": [1]}];
    one_way_fields: Account = [{"name": "ada"}];
    recursive_newtype: Folder = [{"a": {"b": null}}];

    optional_union: Vec<Option<Place>> = [[null, {"lat": 1, "lon": 2}]];
    unit: Vec<()> = [[null]];
    wide_integer: i128 = [1];
    tuple: (u8, Priority, Option<bool>) = [[1, "low", null]];
    array: [f64; 2] = [[1.5, 2.5]];
    set: BTreeSet<Priority> = [["urgent", "low"]];
    list_of_options: Vec<Option<Roast>> = [["dark", null]];
    string_map: BTreeMap<String, Option<u32>> = [{"tea": 1, "Jam": null}];
    integer_map: BTreeMap<i16, Priority> = [{"-1": "low", "20": "high"}];
    enum_map: BTreeMap<Shipping, Priority> = [{"2-day": "low"}];
    documented_enum_map: BTreeMap<Roast, u8> = [{"dark": 1}];
    uuid_map: BTreeMap<Uuid, bool> = [{"67e55044-10b1-426f-9247-bb680e5fe0c8": true}];
    any_value: Value = [null, "[3]", 1.5, [{"a": true}]];
    any_values: Vec<Value> = [[null, 1, {}]];
    any_object: Map<String, Value> = [{"a": [1]}];
    character: char = ["é", "🦀"];
    std_range: Range<usize> = [{"start": 1, "end": 2}];
    std_duration: Duration = [{"secs": 1, "nanos": 2}];
    std_result: Vec<Result<u8, String>> = [[{"Ok": 1}, {"Err": "no"}]];
    ip_address: IpAddr = ["192.0.2.1"];
}

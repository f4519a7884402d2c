//! A parameter's other names, in the diff and on the page.

use serde_json::{Value, json};
use tool_review::diff::Differ;
use tool_review::diff::Impact::{Breaking, Compatible};
use tool_review::render;

use crate::diff::{input, says};
use crate::tool;

const RENAMED: &str = "input `city`: it was renamed from `town`, which is still accepted";

/// A tool that requires one string.
fn taking(name: &str, aliases: Value) -> Value {
    let mut tool = input(json!({name: {"type": "string"}}));
    tool["inputSchema"]["required"] = json!([name]);
    tool["_meta"] = json!({"tool-runtime/aliases": aliases});
    tool
}

fn town_and_city() -> (Value, Value) {
    (
        taking("town", json!({})),
        taking("city", json!({"town": "city"})),
    )
}

#[test]
fn a_rename_that_keeps_the_old_name_is_compatible() {
    let (town, city) = town_and_city();
    says(town.clone(), city.clone(), &[(Compatible, RENAMED)]);
    let unaliased = [tool(taking("city", json!({})))];
    assert!(
        Differ::new()
            .compare(&[tool(town)], &unaliased)
            .is_breaking()
    );
    says(
        city,
        taking("town", json!({"city": "town"})),
        &[(
            Compatible,
            "input `town`: it was renamed from `city`, which is still accepted",
        )],
    );
}

#[test]
fn a_renamed_parameter_is_still_compared() {
    let (town, mut city) = town_and_city();
    city["inputSchema"]["properties"]["city"]["maxLength"] = 9.into();
    says(
        town,
        city,
        &[
            (Breaking, "input `city`: `maxLength` was added: 9"),
            (Compatible, RENAMED),
        ],
    );
}

#[test]
fn groups_and_dependencies_follow_a_rename() {
    let version = |name: &str, aliases: Value| {
        let mut tool = input(json!({name: {}, "zip": {}, "land": {}}));
        tool["inputSchema"]["dependentRequired"] = json!({name: ["land"], "land": [name]});
        tool["_meta"] =
            json!({"tool-runtime/aliases": aliases, "tool-runtime/exactlyOneOf": [[name, "zip"]]});
        tool
    };
    says(
        version("town", json!({})),
        version("city", json!({"town": "city"})),
        &[(Compatible, RENAMED)],
    );
}

#[test]
fn an_alias_may_be_added_but_not_dropped_or_moved() {
    let (with, without) = (town_and_city().1, taking("city", json!({})));
    says(
        without.clone(),
        with.clone(),
        &[(Compatible, "input `city`: its alias `town` was added")],
    );
    says(
        with,
        without,
        &[(Breaking, "input `city`: its alias `town` was removed")],
    );
    let [first, second] = ["a", "b"].map(|name| {
        let mut tool = input(json!({"a": {}, "b": {}}));
        tool["_meta"] = json!({"tool-runtime/aliases": {"old": name}});
        tool
    });
    says(
        first,
        second,
        &[(Breaking, "input `a`: its alias `old` now stands for `b`")],
    );
}

#[test]
fn a_second_rename_must_keep_both_old_names() {
    let renamed = (
        Compatible,
        "input `place`: it was renamed from `city`, which is still accepted",
    );
    let place = |aliases| taking("place", aliases);
    says(
        town_and_city().1,
        place(json!({"town": "place", "city": "place"})),
        &[renamed],
    );
    says(
        town_and_city().1,
        place(json!({"city": "place"})),
        &[
            (Breaking, "input `place`: its alias `town` was removed"),
            renamed,
        ],
    );
}

#[test]
fn a_rename_in_an_open_schema_needs_callers_who_keep_to_declared_keys() {
    let [town, city] = <[_; 2]>::from(town_and_city()).map(|mut version| {
        version["inputSchema"]["additionalProperties"] = true.into();
        [tool(version)]
    });
    assert!(Differ::new().compare(&town, &city).is_breaking());
    assert!(
        !Differ::new()
            .assume_closed(true)
            .compare(&town, &city)
            .is_breaking()
    );
}

#[test]
fn an_alias_does_not_reach_into_a_recursive_parameter() {
    let [town, city] = <[_; 2]>::from(town_and_city()).map(|mut version| {
        version["inputSchema"]["properties"]["next"] = json!({"$ref": "#"});
        [tool(version)]
    });
    assert!(Differ::new().compare(&town, &city).is_breaking());
}

#[test]
fn an_alias_of_itself_does_not_make_its_name_free() {
    let mut town = taking("town", json!({"city": "city"}));
    town["inputSchema"]["additionalProperties"] = true.into();
    let mut city = taking("city", json!({"town": "city"}));
    city["inputSchema"]["additionalProperties"] = true.into();
    assert!(
        Differ::new()
            .compare(&[tool(town)], &[tool(city)])
            .is_breaking()
    );
}

#[test]
fn the_page_lists_aliases() {
    let page = render(&tool(town_and_city().1));
    assert!(
        page.ends_with("  city: string, required\n  `town` is accepted for `city`.\n"),
        "{page}"
    );
}

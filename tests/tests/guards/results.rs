use pollster::block_on;
use schemars::JsonSchema;
use serde::Serialize;
use serde_json::{Value, json};
use tool_runtime::{Content, Outcome, Output, Registry, Resource, ToolError, Tools, tool, tools};

#[derive(Serialize, JsonSchema)]
struct Team {
    id: u32,
    name: String,
    city: String,
    source: &'static str,
}

#[derive(Serialize, JsonSchema)]
struct Page {
    rows: Vec<Team>,
    next_cursor: Option<String>,
}

fn teams(count: u32) -> Vec<Team> {
    (1..=count)
        .map(|id| Team {
            id,
            name: format!("Team {id}"),
            city: "Oslo".into(),
            source: "db",
        })
        .collect()
}

/// Get one team.
#[tool(read_only, fields(always(id, source)))]
fn get_team(
    /// Its number.
    id: u32,
) -> Option<Team> {
    teams(id).pop()
}

/// List teams.
#[tool(
    read_only,
    compact(id, name),
    empty = "No team has joined yet.",
    max_output = 100
)]
fn list_teams(
    /// How many.
    count: u32,
) -> Vec<Team> {
    teams(count)
}

/// List teams, a page at a time.
#[tool(read_only, fields, compact(name), items = "rows", max_output = 100)]
fn page_teams(
    /// How many.
    count: u32,
) -> Page {
    Page {
        rows: teams(count),
        next_cursor: Some("next".into()),
    }
}

/// Write to the log, and show it.
#[tool(writes, max_output = 22)]
fn write_log(
    /// The text.
    text: String,
) -> String {
    text
}

/// Draw a chart.
#[tool(read_only, max_output = 90)]
fn draw_chart(
    /// How many rows of data to attach.
    rows: usize,
) -> Result<Output, ToolError> {
    let data = Resource::new("app://data")
        .with_mime_type("text/csv")
        .with_text("1,2;".repeat(rows));
    Ok(Output::text("Sales.")
        .with_image(b"PNG", "image/png")
        .with_resource(data))
}

/// Do nothing.
#[tool(read_only)]
fn rest() {}

/// Fail at length.
#[tool(read_only)]
fn complain() -> Result<(), String> {
    Err("no ".repeat(100_000))
}

fn all_tools() -> Tools {
    tools![
        get_team, list_teams, page_teams, write_log, draw_chart, rest, complain
    ]
}

/// Also checks the result against its output schema.
fn call(tool: &str, arguments: Value) -> Outcome {
    let registry = Registry::new(all_tools()).unwrap();
    let outcome = block_on(registry.call(&(), tool, arguments));
    if let (Some(schema), Some(value)) = (
        registry.declaration(tool).unwrap().output_schema(),
        outcome.json(),
    ) {
        jsonschema::validate(schema, value).unwrap();
    }
    outcome
}

#[test]
fn declarations() {
    tool_tests::reviewed("results", all_tools());
}

#[test]
fn an_empty_result_says_so() {
    assert_eq!(
        call("list_teams", json!({"count": 0})).text(),
        "[]\nNo team has joined yet."
    );
    assert_eq!(
        call("list_teams", json!({"count": 0})).json(),
        Some(&json!([]))
    );
    assert_eq!(
        call("get_team", json!({"id": 0})).text(),
        "null\nThe result is empty."
    );
    assert_eq!(
        call("write_log", json!({"text": ""})).text(),
        "The result is empty."
    );
    assert_eq!(
        call("page_teams", json!({"count": 0})).text(),
        "{\"rows\":[],\"next_cursor\":\"next\"}\nThe result is empty."
    );
    assert_eq!(call("rest", json!({})).text(), "Done.");
}

#[test]
fn fields_keeps_those_named_and_those_always_kept() {
    assert_eq!(
        call("get_team", json!({"id": 1, "fields": ["city"]})).text(),
        r#"{"id":1,"city":"Oslo","source":"db"}"#
    );
    for all in [json!({"id": 1}), json!({"id": 1, "fields": null})] {
        assert_eq!(
            call("get_team", all).text(),
            r#"{"id":1,"name":"Team 1","city":"Oslo","source":"db"}"#
        );
    }
    assert!(
        call("get_team", json!({"id": 1, "fields": ["citty"]}))
            .text()
            .contains("Did you mean \"city\"?")
    );
}

#[test]
fn compact_is_the_default_and_named_fields_outweigh_it() {
    assert_eq!(
        call("list_teams", json!({"count": 1})).text(),
        r#"[{"id":1,"name":"Team 1"}]"#
    );
    assert_eq!(
        call("list_teams", json!({"count": 1, "format": "detailed"}))
            .json()
            .unwrap()[0]["city"],
        "Oslo"
    );
    assert_eq!(
        call("page_teams", json!({"count": 1})).text(),
        r#"{"rows":[{"name":"Team 1"}],"next_cursor":"next"}"#
    );
    assert_eq!(
        call("page_teams", json!({"count": 1, "fields": ["id"]})).text(),
        r#"{"rows":[{"id":1}],"next_cursor":"next"}"#
    );
}

#[test]
fn a_long_page_loses_whole_items_and_says_how_many() {
    assert_eq!(
        call("page_teams", json!({"count": 50})).text(),
        "{\"rows\":[{\"name\":\"Team 1\"},{\"name\":\"Team 2\"},{\"name\":\"Team 3\"}],\"next_cursor\":\"next\"}\n\
         Cut to fit. Missing: the last 47 of 50 items. Ask for less, with fewer `fields`, or a narrower request. \
         Any cursor to a next page would skip what is missing."
    );
}

#[test]
fn long_text_keeps_its_ends_and_a_write_is_not_to_be_repeated() {
    let outcome = call(
        "write_log",
        json!({"text": format!("Début {} la fin", "é".repeat(100))}),
    );
    assert_eq!(outcome.json().unwrap(), "Début éééééééé… la fin");
    assert!(outcome.text().contains(
        "\nCut to fit. Missing: 92 characters at \"…\". The call itself worked, so do not repeat it"
    ));
    assert_eq!(
        call("write_log", json!({"text": "é".repeat(22)})).text(),
        "é".repeat(22)
    );
}

#[test]
fn a_long_error_is_cut_and_still_ends_with_what_to_do() {
    let outcome = call("complain", json!({}));
    assert!(outcome.text().len() < 16_200 && outcome.text().ends_with("tell the user."));
}

#[test]
fn an_output_keeps_its_parts_and_its_texts_share_the_cap() {
    let outcome = call("draw_chart", json!({"rows": 1}));
    assert_eq!(
        (outcome.text(), outcome.json()),
        (
            "Sales.\n[image: image/png]\n[resource: app://data]\n1,2;",
            None
        )
    );
    assert_eq!(
        outcome
            .images()
            .map(|image| image.base64())
            .collect::<Vec<_>>(),
        ["UE5H"]
    );

    let outcome = call("draw_chart", json!({"rows": 1000}));
    assert_eq!(
        outcome.text().rsplit_once('\n').unwrap().0.chars().count(),
        90
    );
    let content = outcome.content();
    assert!(
        matches!(&content[..], [Content::Text(text), Content::Image(_), Content::Resource(_), Content::Text(_)] if text == "Sales.")
    );
}

#[test]
fn a_selection_that_the_result_cannot_give_is_a_build_error() {
    #[derive(Serialize)]
    struct NoSchema;
    /// A.
    #[tool(compact(nme))]
    fn misspelt() -> Vec<Team> {
        teams(1)
    }
    /// B.
    #[tool(fields)]
    fn no_struct() -> Vec<u8> {
        vec![1]
    }
    /// C.
    #[tool(fields, items = "next_cursor")]
    fn no_list() -> Page {
        page_teams(1)
    }
    /// D.
    #[tool(fields)]
    fn no_schema() -> NoSchema {
        NoSchema
    }
    let cases: [(Tools, _); 4] = [
        (
            tools![misspelt],
            "`compact` names `nme`, which is not a field of the result; did you mean `name`?",
        ),
        (
            tools![no_struct],
            "need a struct, a list of structs, or a page",
        ),
        (
            tools![no_list],
            "`items` names `next_cursor`, which is not a list",
        ),
        (tools![no_schema], "derive `JsonSchema`"),
    ];
    for (tools, expected) in cases {
        let error = Registry::new(tools).unwrap_err().to_string();
        assert!(error.contains(expected), "{error}");
    }
}

//! Results that have a value beside their text and media, through each stage that handles a result.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use pollster::block_on;
use schemars::JsonSchema;
use serde::Serialize;
use serde_json::{Value, json};
use tool_runtime::store::{MemoryStore, Store, StoreFuture};
use tool_runtime::{
    Call, Content, Declaration, Outcome, Output, Progress, Registry, Resource, Structured, Tool,
    ToolError, Tools, tool, tools,
};

#[derive(Serialize, JsonSchema)]
struct Day {
    day: u32,
    note: String,
}

#[derive(Serialize, JsonSchema)]
struct Page {
    rows: Vec<Day>,
    next_cursor: &'static str,
}

fn page(days: u32) -> Page {
    let note = || "sold by ann".to_owned();
    Page {
        rows: (0..days).map(|day| Day { day, note: note() }).collect(),
        next_cursor: "c2",
    }
}

/// Draw the sales.
#[tool(
    read_only,
    items = "rows",
    fields,
    compact(day),
    max_output = 200,
    allow(missing_docs)
)]
async fn chart(days: u32, text: Option<String>) -> Result<Structured<Page>, ToolError> {
    let chart = Structured::new(page(days)).with_image("png", "image/png");
    Ok(chart.with_text(text.unwrap_or_default()))
}

/// List the sales.
#[tool(
    read_only,
    items = "rows",
    fields,
    compact(day),
    max_output = 200,
    allow(missing_docs)
)]
fn list(days: u32) -> Page {
    page(days)
}

fn call(tool: &str, arguments: Value) -> Outcome {
    let registry = Registry::new(tools![chart, list]).unwrap();
    block_on(registry.call(&(), tool, &arguments))
}

fn giving(output: Output) -> Tools {
    let declaration = Declaration::new("give", "Give.", json!({"type": "object"}));
    let declaration = declaration.with_once(Duration::from_secs(60));
    Tool::dynamic_output(declaration, move |(), _, _| {
        std::future::ready(Ok(output.clone()))
    })
    .into()
}

/// The first outcome of a `once` tool that returns `output`, its replay, and the stored result.
fn twice(output: Output) -> (Outcome, Outcome, Value) {
    let store = Arc::new(Watched::default());
    let builder = Registry::builder().tools(giving(output)).single_user();
    let registry = builder
        .store(store.clone())
        .max_output(300)
        .build()
        .unwrap();
    let [first, again] = [(); 2].map(|()| block_on(registry.call(&(), "give", "{}")));
    assert!(!first.is_replay() && again.is_replay());
    let mut stored: Value = serde_json::from_slice(&store.last.lock().unwrap()).unwrap();
    assert_eq!(stored["version"], 1);
    (first, again, stored["record"]["state"]["done"].take())
}

#[derive(Default)]
struct Watched {
    store: MemoryStore,
    last: Mutex<Vec<u8>>,
}

impl Store for Watched {
    fn get<'a>(&'a self, key: &'a str) -> StoreFuture<'a, Option<Vec<u8>>> {
        self.store.get(key)
    }

    fn compare_and_swap<'a>(
        &'a self,
        key: &'a str,
        expected: Option<&'a [u8]>,
        new: Option<&'a [u8]>,
        ttl: Duration,
    ) -> StoreFuture<'a, bool> {
        *self.last.lock().unwrap() = new.unwrap_or_default().to_vec();
        self.store.compare_and_swap(key, expected, new, ttl)
    }
}

#[test]
fn a_structured_result_declares_its_values_schema() {
    let registry: Registry = Registry::new(tools![chart, list]).unwrap();
    let [chart, list] = ["chart", "list"].map(|name| registry.declaration(name).unwrap());
    assert_eq!(
        chart.output_schema().unwrap()["required"],
        json!(["rows", "next_cursor"])
    );
    assert_eq!(chart.output_schema(), list.output_schema());
}

#[test]
fn the_model_reads_the_text_or_else_the_json() {
    let value = json!({"rows": [{"day": 0}], "next_cursor": "c2"});
    let written = value.to_string();
    for (text, read) in [
        (json!("Up."), "Up."),
        (json!(" "), &written),
        (json!(null), &written),
    ] {
        let outcome = call("chart", json!({"days": 1, "text": text}));
        assert_eq!(outcome.json(), Some(&value));
        let mut lines: Vec<_> = outcome.text().lines().collect();
        let parts: Vec<_> = outcome.content().iter().map(Content::to_string).collect();
        assert_eq!(parts, lines);
        lines.retain(|line| *line != "[image: image/png]");
        assert_eq!(lines, [read]);
        assert_eq!(outcome.images().next().unwrap().base64(), "cG5n");
        assert!(!outcome.is_cut());
    }
}

#[test]
fn fields_are_chosen_from_the_value() {
    for text in [json!("Up."), json!(null)] {
        let outcome = call(
            "chart",
            json!({"days": 1, "text": text, "fields": ["note"]}),
        );
        assert_eq!(
            outcome.json().unwrap()["rows"],
            json!([{"note": "sold by ann"}])
        );
        assert!(!outcome.text().contains("day"));
    }
}

#[test]
fn a_cut_page_keeps_its_cursor_and_a_program_can_tell() {
    for tool in ["list", "chart"] {
        let outcome = call(tool, json!({"days": 100}));
        let (read, note) = outcome.text().rsplit_once('\n').unwrap();
        assert!(outcome.is_cut() && read.len() <= 200 && note.starts_with("Cut to fit."));
        assert_eq!(outcome.json().unwrap()["next_cursor"], "c2");
        assert!(!call(tool, json!({"days": 2})).is_cut());
    }
}

#[test]
fn the_model_is_not_told_of_a_cut_in_a_value_that_it_does_not_read() {
    let outcome = call("chart", json!({"days": 100, "text": "Up."}));
    assert_eq!(outcome.text(), "[image: image/png]\nUp.");
    assert!(outcome.is_cut() && outcome.json().unwrap().to_string().len() <= 200);

    let outcome = call("chart", json!({"days": 1, "text": "x".repeat(500)}));
    assert!(outcome.is_cut() && outcome.text().contains("Missing: 320 characters"));
    assert_eq!(outcome.json().unwrap()["rows"], json!([{"day": 0}]));
}

#[test]
fn a_value_and_a_resource_share_the_cap() {
    for (items, characters) in [(500, 500), (500, 5), (1, 500)] {
        let resource = Resource::new("a:b").with_text("x".repeat(characters));
        let (outcome, ..) = twice(Output::json(json!(vec![7; items])).with_resource(resource));
        let (read, _) = outcome.text().rsplit_once('\n').unwrap();
        assert!((295..=300).contains(&read.chars().count()), "{read}");
        assert!(outcome.is_cut() && outcome.json().unwrap()[0] == 7 && read.ends_with("xxxxx"));
    }
}

#[test]
fn binary_data_and_meta_are_outside_the_cap() {
    let big = "x".repeat(3000);
    let output = Output::new()
        .with_audio(&big, "audio/wav")
        .with_meta("raw", big.as_str());
    let (outcome, ..) = twice(output.with_resource(Resource::new("a:b").with_bytes(&big)));
    assert_eq!(
        outcome.text(),
        "[audio: audio/wav]\n[resource: a:b, binary]"
    );
    assert!(!outcome.is_cut() && outcome.meta().unwrap()["raw"] == big);
}

#[test]
fn an_error_whose_message_is_cut_says_so() {
    /// Fail.
    #[tool(read_only)]
    fn fail() -> Result<(), ToolError> {
        Err(ToolError::conflict("x".repeat(20_000)))
    }
    assert!(block_on(Registry::new(tools![fail]).unwrap().call(&(), "fail", "{}")).is_cut());
}

#[test]
fn a_result_is_empty_only_if_the_model_gets_nothing_else() {
    let text = |output| twice(output).0.text().to_owned();
    assert_eq!(
        text(Output::json(json!([])).with_meta("a", 1)),
        "[]\nThe result is empty."
    );
    assert_eq!(
        text(Output::new().with_meta("a", 1)),
        "The result is empty."
    );
    assert_eq!(
        text(Output::json(json!([])).with_text("None today.")),
        "None today."
    );
}

#[test]
fn base64_is_made_standard_and_anything_else_is_only_named() {
    for (given, standard) in [
        ("cG5n", "cG5n"),
        ("cG\r\n5n\n", "cG5n"),
        ("-_8", "+/8="),
        ("cA==", "cA=="),
    ] {
        let (outcome, ..) = twice(Output::new().with_base64_image(given, "image/png"));
        assert_eq!(outcome.images().next().unwrap().base64(), standard);
    }
    for bad in ["data:image/png;base64,cG5n", "cG5nc", "cA==cA==", "é"] {
        let output = Output::new().with_base64_image(bad, "image/png");
        let output = output.with_base64_audio(bad, "audio/wav");
        let (outcome, ..) = twice(output.with_resource(Resource::new("a:b").with_base64(bad)));
        assert_eq!(outcome.text().matches("its data is not Base64").count(), 3);
        assert_eq!(outcome.images().count(), 0);
    }
}

#[test]
fn redaction_reaches_the_value_the_names_and_meta() {
    let link = Resource::new("a:ann")
        .with_name("ann's")
        .with_meta("by", "ann");
    let output = Output::text("By ann.").with_json(json!({"ann": ["ann"]}));
    let output = output
        .with_resource(link)
        .with_meta("by", json!([{"name": "ann"}]));
    let (mut outcome, ..) = twice(output);
    assert_eq!(outcome.json().unwrap()["ann"][0], "ann");
    outcome.redact(|text| text.replace("ann", "*"));
    assert_eq!(outcome.text(), "By *.\n[resource: a:*, \"*'s\"]");
    assert_eq!(outcome.json(), Some(&json!({"ann": ["*"]})));
    assert_eq!(json!(outcome.meta()), json!({"by": [{"name": "*"}]}));
    assert!(!json!(outcome.content()).to_string().contains("ann"));
}

#[test]
fn editing_a_returned_outcome_keeps_the_runtimes_remarks() {
    let long = "ann ".repeat(200);
    for output in [
        Output::json(json!([long])),
        Output::text(&long).with_json(json!(1)),
    ] {
        let (_, mut outcome, _) = twice(output);
        let before = outcome.text().to_owned();
        let (_, remarks) = before.split_once('\n').unwrap();
        assert!(remarks.starts_with("Already done") && remarks.contains("\nCut to fit"));
        outcome.redact(|text| text.replace("ann", "***"));
        assert_eq!(outcome.text(), before.replace("ann", "***"));
        assert!(
            outcome
                .content()
                .last()
                .unwrap()
                .to_string()
                .ends_with(remarks)
        );
        outcome.set_json(&json!(2));
        assert!(outcome.is_cut() && outcome.text() == format!("2\n{remarks}"));
        outcome.set_error(ToolError::forbidden("No."));
        assert!(!outcome.is_cut() && !outcome.text().contains("Cut to fit"));
    }
    let (mut outcome, ..) = twice(Output::json(json!([])));
    outcome.redact(str::to_owned);
    assert_eq!(outcome.text(), "[]\nThe result is empty.");
    outcome.set_json(&json!([1]));
    assert_eq!(outcome.text(), "[1]");
}

#[test]
fn a_new_kind_of_result_is_replayed_whole_and_stored_where_an_older_release_fails() {
    let link = || Resource::new("a:b");
    for output in [
        Output::text("Up.").with_json(json!({"n": 449.49106478873813})),
        Output::json(json!("text")).with_image("png", "image/png"),
        Output::text("Up.").with_meta("trace", 7),
        Output::new().with_audio("wav", "audio/wav"),
        Output::new().with_resource(link().with_name("B")),
        Output::new().with_resource(link().with_bytes("pdf")),
        Output::new().with_resource(link().with_meta("size", 3)),
    ] {
        let (first, again, stored) = twice(output.clone());
        assert!(first.content().ends_with(output.content()));
        assert!(again.content().starts_with(&first.content()));
        assert_eq!((again.json(), again.meta()), (first.json(), first.meta()));
        // The first release reads an enum that lacks this variant.
        assert!(stored["composite"].is_object(), "{stored}");
    }
}

#[test]
fn an_old_kind_of_result_is_stored_in_the_old_shape() {
    let output = Output::text("Up.").with_base64_image("cG5n", "image/png");
    let (.., stored) = twice(output.with_resource(Resource::new("a:b")));
    assert_eq!(
        stored.to_string(),
        r#"{"parts":[{"text":"Up."},{"image":{"mime_type":"image/png","base64":"cG5n"}},{"resource":{"uri":"a:b","mime_type":null,"text":null}}]}"#
    );
    assert_eq!(twice(Output::json(json!([1]))).2, json!({"json": "[1]"}));
    assert_eq!(twice(Output::json(json!("a"))).2, json!({"text": "a"}));
}

#[test]
fn a_dynamic_tool_gets_its_call_and_passes_a_whole_result_through() {
    let declaration = Declaration::new("relay", "Relay.", json!({"type": "object"}));
    let relay = Tool::dynamic_output(declaration, |(), arguments, call| async move {
        call.report(Progress::new(1));
        Ok(Output::text(call.id().unwrap()).with_json(arguments))
    });
    let (send, reports) = std::sync::mpsc::channel();
    let call = Call::new("relay", r#"{"n": 449.49106478873813}"#).with_id("c1");
    let call = call.with_progress(move |report| send.send(report.done()).unwrap());
    let outcome = block_on(Registry::new(relay).unwrap().call_one(&(), call));
    assert_eq!((outcome.text(), reports.try_recv()), ("c1", Ok(1.0)));
    assert_eq!(outcome.json(), Some(&json!({"n": 449.49106478873813})));
}

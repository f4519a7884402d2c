use std::fs;

use docs_agent::Project;
use docs_agent::tools::{clear, vague};
use serde_json::{Value, json};
use tool_review::lint::Lint;
use tool_tests::reviewed;

#[test]
fn only_the_clear_set_passes_lint() {
    let findings = Lint::new().check(reviewed("clear", clear::tools()).declarations());
    assert!(findings.is_empty(), "{findings:?}");
    assert!(
        !Lint::new()
            .check(reviewed("vague", vague::tools()).declarations())
            .is_empty()
    );
}

#[test]
fn both_sets_search_read_and_look_up_alike() {
    let root = tempfile::tempdir().unwrap();
    let (docs, lock) = (root.path().join("docs"), root.path().join("Cargo.lock"));
    fs::create_dir(&docs).unwrap();
    fs::write(docs.join("a.md"), "A hook.\nA slow hook.\nOther.").unwrap();
    fs::write(root.path().join("outside.md"), "Private.").unwrap();
    fs::write(
        &lock,
        "package = [{name = 'a-b', version = '1'}, {name = 'a-b', version = '2'}]",
    )
    .unwrap();
    let project = Project::load(&docs, &lock).unwrap();

    for tools in [vague::tools(), clear::tools()] {
        let registry = tool_runtime::Registry::new(tools).unwrap();
        let call =
            |tool, arguments: Value| pollster::block_on(registry.call(&project, tool, arguments));
        let list = |tool, arguments| call(tool, arguments).json().unwrap().clone();
        let best = list("search_docs", json!({"query": "Slow hooks?", "limit": 1}));
        assert_eq!(best, json!(["a.md: A slow hook."]));
        assert_eq!(list("search_docs", json!({"query": "zebra"})), json!([]));
        assert_eq!(
            call("read_doc", json!({"page": "docs/a.md", "lines": 1})).text(),
            "A hook."
        );
        let outside = call("read_doc", json!({"page": "../outside.md"}));
        assert_eq!(outside.error().unwrap().did_you_mean(), ["a.md"]);
        assert_eq!(
            list("get_package", json!({"package": "A_b"})),
            json!(["1", "2"])
        );
        assert_eq!(list("get_package", json!({"package": "a"})), json!([]));
    }
}

#[test]
fn the_program_reads_this_repository() {
    let output = std::process::Command::new(env!("CARGO_BIN_EXE_docs-agent"))
        .args(["call", "get_package", r#"{"package": "tool-eval"}"#])
        .output()
        .unwrap();
    let versions: Vec<String> = serde_json::from_slice(&output.stdout).unwrap();
    assert_eq!(versions.len(), 1);
}

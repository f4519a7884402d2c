//! Names: what a view lists, runs and suggests is one and the same set.

use std::process::Command;

use serde_json::json;
use tool_runtime::{ErrorKind, Registry, ToolError, Tools, tool, tools};

use crate::support::call;

/// Read the diary.
#[tool(read_only, tags("diary"), allow(missing_docs))]
fn read_diary(
    page: u8,
    zoom: Option<u8>,
    author: Option<String>,
    book: u8,
) -> Result<String, ToolError> {
    let _ = (page, zoom, author, book);
    Err(ToolError::conflict("The diary is full.").with_use_instead("erase_diary"))
}

/// Erase the diary.
#[tool(destructive, tags("diary"))]
fn erase_diary() {}

/// Lock the door.
#[tool(writes)]
fn lock_door() {}

/// Unlock the door.
#[tool(writes)]
fn unlock_door() {}

fn tools() -> Tools {
    tools![read_diary, erase_diary, lock_door, unlock_door]
}

fn registry() -> Registry {
    Registry::new(tools()).unwrap()
}

fn names(registry: &Registry) -> Vec<&str> {
    registry
        .declarations()
        .iter()
        .map(|tool| tool.name())
        .collect()
}

#[track_caller]
fn suggested(registry: &Registry, name: &str) -> Vec<String> {
    let outcome = call(registry, name, "{}");
    let error = outcome.error().unwrap();
    assert_eq!(error.kind(), ErrorKind::UnknownTool);
    error.did_you_mean().to_vec()
}

#[test]
fn declarations() {
    tool_tests::reviewed("views", tools());
}

#[test]
fn an_inexact_name_is_suggested_and_never_run() {
    for name in ["functions.lock_door", "LockDoor", "lock_dor"] {
        assert_eq!(suggested(&registry(), name)[0], "lock_door");
    }
    assert_eq!(
        suggested(
            &registry().view(|tool| tool.name() == "lock_door"),
            "unlock_door"
        ),
        ["lock_door"]
    );
}

#[test]
fn a_name_like_no_other_gets_the_list() {
    assert_eq!(
        call(&registry().tagged("diary"), "weather", "{}").text(),
        "UNKNOWN_TOOL: There is no tool named \"weather\".\nCall one of your tools by its exact name: read_diary, erase_diary."
    );
    assert!(
        call(&registry().tagged("none"), "weather", "{}")
            .text()
            .ends_with("answer without one.")
    );
}

#[test]
fn a_tool_outside_the_view_is_not_listed_run_or_suggested() {
    let (all, view) = (registry(), registry().read_only());
    assert_eq!(names(&view), ["read_diary"]);
    for name in ["erase_diary", "erase_diar"] {
        assert!(!suggested(&view, name).contains(&"erase_diary".to_owned()));
    }
    assert!(view.check("erase_diary", "{}").is_err());
    let read = |registry| {
        call(registry, "read_diary", r#"{"page":1,"book":1}"#)
            .text()
            .to_owned()
    };
    assert!(read(&all).contains("Use erase_diary instead."));
    assert!(!read(&view).contains("erase_diary"));
}

#[test]
fn a_view_of_a_view_never_widens() {
    assert_eq!(
        names(&registry().tagged("diary").view(|_| true)),
        ["read_diary", "erase_diary"]
    );
}

#[test]
fn declarations_are_the_same_bytes_in_another_process() {
    const CHILD: &str = "PRINT_DECLARATIONS";
    let bytes = json!(registry().declarations()).to_string();
    if std::env::var_os(CHILD).is_some() {
        return println!("{bytes}");
    }
    let child = Command::new(std::env::current_exe().unwrap())
        .args([
            "--nocapture",
            "--exact",
            "views::declarations_are_the_same_bytes_in_another_process",
        ])
        .env(CHILD, "1")
        .output()
        .unwrap();
    assert!(String::from_utf8(child.stdout).unwrap().contains(&bytes));
}

//! The triage tools, with their sources working and failing.

use serde_json::{Value, json};
use support::{Caller, Desk, all_tools};
use tool_runtime::{Outcome, Registry};

/// Calls a tool as acme's analyst, after `damage` has been done to the database.
fn after(damage: &str, tool: &str, arguments: Value) -> Outcome {
    let file = tempfile::NamedTempFile::new().unwrap();
    let registry = Registry::new(all_tools(Desk::open(Some(file.path())).unwrap())).unwrap();
    rusqlite::Connection::open(file.path())
        .unwrap()
        .execute_batch(damage)
        .unwrap();
    pollster::block_on(registry.call(&Caller::new("acme", "analyst"), tool, arguments))
}

fn context(damage: &str, job_id: &str) -> Outcome {
    after(
        damage,
        "support_get_export_context",
        json!({"job_id": job_id}),
    )
}

#[test]
fn declarations() {
    let registry = tool_tests::reviewed("support", all_tools(Desk::open(None).unwrap()));
    assert_eq!(registry.read_only().declarations().len(), 3);
}

#[test]
fn it_plays_its_story_and_serves_stdio() {
    let program = env!("CARGO_BIN_EXE_support");
    tool_tests::assert_prints(
        program,
        &[
            "reports.read",
            "\"revision\":7",
            "absent",
            "operational",
            "NOT_FOUND",
            "INVALID_ARGUMENTS",
        ],
    );
    let status = tool_tests::call_over_stdio(
        program,
        "support_get_service_status",
        &json!({"service_name": "sign_in"}),
    );
    assert!(status.contains("degraded"), "{status}");
}

#[test]
fn each_part_has_its_source_and_time() {
    let outcome = context("", "J-42");
    let found = outcome.json().unwrap();
    assert_eq!(
        found["job"]["value"]["error_code"],
        "EXPORT_PERMISSION_MISSING"
    );
    assert_eq!(
        found["access"]["value"],
        json!({"permissions": ["reports.read"]})
    );
    for (part, source) in [
        ("job", "export job log"),
        ("access", "permission directory"),
    ] {
        assert_eq!(found[part]["source"], source);
        assert!(found[part]["observed_at"].as_str().unwrap() > "2026-03-09T14:02:00Z");
    }
}

#[test]
fn another_customers_job_is_one_that_does_not_exist() {
    for damage in ["", "DROP TABLE permissions"] {
        let (theirs, nobodys) = (context(damage, "J-99"), context(damage, "J-1000"));
        assert_eq!(
            (theirs.text(), theirs.error().unwrap().code()),
            (nobodys.text(), "not_found")
        );
        assert_eq!(json!(theirs.error()), json!(nobodys.error()));
    }
    for arguments in [
        json!({"job_id": "J-99", "workspace": "globex"}),
        json!({"job_id": "42"}),
        json!({"job_id": "J-42\n"}),
    ] {
        assert_eq!(
            after("", "support_get_export_context", arguments)
                .error()
                .unwrap()
                .code(),
            "invalid_arguments"
        );
    }
}

#[test]
fn a_read_that_fails_is_named_and_nothing_stands_in_for_it() {
    for (table, failed, other) in [
        ("permissions", "access", "job"),
        ("export_jobs", "job", "access"),
    ] {
        let outcome = context(&format!("DROP TABLE {table}"), "J-42");
        let found = outcome.json().unwrap();
        assert_eq!(
            (&found[failed]["status"], found[failed].get("value")),
            (&json!("unavailable"), None)
        );
        assert_eq!(found[other]["status"], "observed");
        assert!(!outcome.text().contains("no such table"));
    }
    assert_eq!(
        context("DROP TABLE permissions; DROP TABLE export_jobs", "J-42")
            .error()
            .unwrap()
            .code(),
        "unavailable"
    );
}

#[test]
fn a_requirement_is_found_exactly_or_is_absent() {
    let lookup = |damage, code| {
        after(
            damage,
            "support_lookup_export_requirement",
            json!({"error_code": code}),
        )
    };
    assert_eq!(
        lookup("", "EXPORT_TOO_LARGE").json().unwrap()["revision"],
        3
    );
    for near in ["export_too_large", "EXPORT_TOO", "EXPORT%"] {
        assert_eq!(lookup("", near).json().unwrap()["status"], "absent");
    }
    assert_eq!(
        lookup("DROP TABLE requirements", "EXPORT_TOO_LARGE")
            .error()
            .unwrap()
            .code(),
        "database_error"
    );
}

//! Which files open, and what the store does to them.

use std::path::Path;

use pollster::block_on;
use tool_runtime::store::Store;
use tool_sqlite::SqliteStore;

use crate::file::{File, JOURNAL_MODES, has, insert};

fn refusal(path: impl AsRef<Path>) -> String {
    block_on(SqliteStore::open(path)).unwrap_err().to_string()
}

#[test]
fn the_applications_tables_and_settings_are_left_alone() {
    for mode in JOURNAL_MODES {
        let file = File::with_journal_mode(mode);
        file.execute("CREATE TABLE records AS SELECT 'mine' AS key; PRAGMA user_version = 7");
        assert!(insert(&file.store(), "a").unwrap());

        assert_eq!(file.query::<String>("SELECT key FROM records"), "mine");
        assert_eq!(file.query::<u32>("PRAGMA user_version"), 7);
        assert_eq!(file.query::<String>("PRAGMA journal_mode"), mode);
        let others =
            "SELECT group_concat(name) FROM sqlite_schema WHERE tbl_name NOT GLOB 'tool_runtime_*'";
        assert_eq!(file.query::<String>(others), "records");
    }
}

#[test]
fn a_file_of_layout_1_opens() {
    let file = File::new();
    file.execute(
        "CREATE TABLE tool_runtime_layout (version INTEGER NOT NULL);
         INSERT INTO tool_runtime_layout VALUES (1);
         CREATE TABLE tool_runtime_records
             (key TEXT NOT NULL PRIMARY KEY, expires_at_ms INTEGER NOT NULL, record BLOB NOT NULL);
         CREATE INDEX tool_runtime_records_by_expiry ON tool_runtime_records (expires_at_ms);
         INSERT INTO tool_runtime_records VALUES ('a', 99999999999999, x'6869');",
    );
    let store = file.store();
    assert_eq!(block_on(store.get("a")).unwrap().unwrap(), b"hi");
    assert!(insert(&store, "b").unwrap() && has(&store, "b"));
}

#[test]
fn a_later_layout_is_refused_even_by_a_store_that_is_already_open() {
    let file = File::new();
    let store = file.store();
    file.execute("UPDATE tool_runtime_layout SET version = 2");
    for error in [
        refusal(file.path()),
        block_on(store.get("a")).unwrap_err().to_string(),
        insert(&store, "a").unwrap_err().to_string(),
    ] {
        assert!(error.contains("layout version 2"), "{error}");
    }
}

#[test]
fn a_dropped_table_is_an_error_and_not_an_empty_store() {
    let file = File::new();
    file.store();
    file.execute("DROP TABLE tool_runtime_records");
    assert!(refusal(file.path()).contains("no such table"));
}

#[test]
fn a_database_that_would_forget_is_refused() {
    for path in [
        "",
        ":memory:",
        "file::memory:",
        "file:a?mode=memory",
        "file:/a?vfs=memdb",
    ] {
        assert!(refusal(path).contains("not a file"), "{path}");
    }
}

#[test]
fn a_file_that_cannot_be_used_is_named_and_left_as_it_was() {
    let file = File::new();
    let error = refusal(file.path().join("missing.db"));
    assert!(error.contains("missing.db"), "{error}");

    std::fs::write(file.path(), "These are notes.").unwrap();
    assert!(refusal(file.path()).contains("not a database"));
    assert_eq!(std::fs::read(file.path()).unwrap(), b"These are notes.");

    let read_only = format!("file:{}?mode=ro", file.path().display());
    assert!(refusal(read_only).contains("read-only"));
}

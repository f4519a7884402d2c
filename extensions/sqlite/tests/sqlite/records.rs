//! What is kept, and for how long.

use std::time::Duration;

use pollster::block_on;
use tool_runtime::store::{Store, check_contract};
use tool_sqlite::SqliteStore;

use crate::file::{File, JOURNAL_MODES, has, insert};

#[test]
fn the_store_keeps_the_contract() {
    for mode in JOURNAL_MODES {
        block_on(check_contract(&File::with_journal_mode(mode).store())).unwrap();
    }
}

#[test]
fn expired_records_are_removed_in_batches_by_writes_and_by_opening() {
    let file = File::new();
    let store = file.store();
    insert(&store, "first").unwrap();
    file.execute(
        "WITH RECURSIVE numbers(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM numbers WHERE n < 150)
         INSERT INTO tool_runtime_records SELECT n, n, x'00' FROM numbers",
    );
    let rows = || file.query::<u32>("SELECT count(*) FROM tool_runtime_records");
    assert!(!has(&store, "150"));

    insert(&store, "second").unwrap();
    assert_eq!(rows(), 52);
    let reopened = file.store();
    assert_eq!(rows(), 2);
    assert!(has(&reopened, "first") && has(&reopened, "second"));
}

#[test]
fn the_longest_expiry_and_timeout_do_not_overflow() {
    let file = File::new();
    let builder = SqliteStore::builder(file.path()).timeout(Duration::MAX);
    let store = block_on(builder.open()).unwrap();
    assert!(block_on(store.compare_and_swap("a", None, Some(b""), Duration::MAX)).unwrap());
    assert!(has(&store, "a"));
}

#[test]
fn keys_are_compared_as_exact_text() {
    let file = File::new();
    let store = file.store();
    for key in ["", "1", "01", "1.0", "a", "a\0b", "a ", "%", "'; --"] {
        assert!(insert(&store, key).unwrap(), "{key:?}");
    }
}

#[test]
fn a_prefix_keeps_applications_apart() {
    let file = File::new();
    let shop = block_on(SqliteStore::builder(file.path()).prefix("shop:").open()).unwrap();
    insert(&shop, "a").unwrap();
    assert!(has(&shop, "a") && !has(&file.store(), "a"));
    let key: String = file.query("SELECT key FROM tool_runtime_records");
    assert_eq!(key, "shop:a");
}

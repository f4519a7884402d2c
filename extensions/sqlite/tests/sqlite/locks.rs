//! While another connection holds the file's lock.

use std::time::Duration;

use futures_util::FutureExt;
use pollster::block_on;
use tool_runtime::store::Store;
use tool_sqlite::SqliteStore;

use crate::file::{File, LONG, has, insert};

/// The lock is released by the thread that polls, so a poll that waited for it would never return.
#[test]
fn waiting_for_a_lock_does_not_block_the_executor() {
    let file = File::new();
    let store = file.store();
    let lock = file.execute("BEGIN EXCLUSIVE");
    let mut open = Box::pin(SqliteStore::builder(file.path()).timeout(LONG).open());
    let mut swap = store.compare_and_swap("a", None, Some(b"1"), LONG);
    let mut get = store.get("a");
    assert!(open.as_mut().now_or_never().is_none());
    assert!(swap.as_mut().now_or_never().is_none());
    assert!(get.as_mut().now_or_never().is_none());

    drop(lock);
    assert!(block_on(swap).unwrap());
    assert_eq!(block_on(get).unwrap().unwrap(), b"1");
    assert!(has(&block_on(open).unwrap(), "a"));
}

#[test]
fn a_lock_that_stays_is_an_error_and_the_store_works_afterwards() {
    let file = File::with_journal_mode("wal");
    file.store();
    let builder = SqliteStore::builder(file.path()).timeout(Duration::from_secs(2));
    let store = block_on(builder.clone().open()).unwrap();
    let lock = file.execute("BEGIN EXCLUSIVE");
    assert!(insert(&store, "a").is_err());
    assert!(block_on(builder.open()).is_err());

    drop(lock);
    assert!(!has(&store, "a"));
    assert!(insert(&store, "a").unwrap());
}

#[test]
fn a_swap_that_is_dropped_after_one_poll_is_still_made() {
    let file = File::new();
    let store = file.store();
    let lock = file.execute("BEGIN EXCLUSIVE");
    let swap = store.compare_and_swap("a", None, Some(b"1"), LONG);
    assert!(swap.now_or_never().is_none());
    drop(lock);
    assert!(has(&store, "a"));
}

#[test]
fn stores_that_create_one_file_at_once_all_open() {
    let file = File::new();
    let winners = std::thread::scope(|scope| {
        let threads = [(); 8].map(|()| scope.spawn(|| insert(&file.store(), "a").unwrap()));
        threads.map(|thread| usize::from(thread.join().unwrap()))
    });
    assert_eq!(winners.iter().sum::<usize>(), 1);
}

#[test]
fn a_store_sees_the_tables_that_were_made_while_it_waited_to_open() {
    let file = File::new();
    // This lock lets the store read the empty schema, and then makes it wait.
    let other = file.execute(
        "BEGIN IMMEDIATE;
         CREATE TABLE tool_runtime_layout AS SELECT 1 AS version;
         CREATE TABLE tool_runtime_records (key PRIMARY KEY, expires_at_ms, record)",
    );
    std::thread::scope(|scope| {
        let opening = scope.spawn(|| file.store());
        std::thread::sleep(Duration::from_millis(200));
        other.execute_batch("COMMIT").unwrap();
        assert!(insert(&opening.join().unwrap(), "a").unwrap());
    });
}

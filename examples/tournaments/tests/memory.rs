//! A program of its own, because SQLite's memory limit is shared by the whole process.

use serde_json::json;
use tool_runtime::Registry;
use tournaments::{Caller, all_tools};

#[test]
fn a_query_that_hoards_memory_is_stopped_and_the_next_one_works() {
    let registry = Registry::builder()
        .tools(all_tools())
        .single_user()
        .build()
        .unwrap();
    let caller = Caller::open("north-club", None).unwrap();
    let query =
        |sql| pollster::block_on(registry.call(&caller, "query_database", json!({"query": sql})));
    let sort = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT zeroblob(40000) FROM n ORDER BY -i";
    assert_eq!(query(sort).error().unwrap().code(), "too_big");
    assert_eq!(
        query("SELECT count(*) FROM teams").json().unwrap()["rows"],
        json!([[4]])
    );
}

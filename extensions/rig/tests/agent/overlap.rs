//! What may run together when rig runs a turn's calls at once.

use tool_rig::Bridge;

use crate::harness::after;
use crate::tools::{Log, registry};

const READ: (&str, &str) = ("stock_count", r#"{"product": "kettle"}"#);
const WRITE: (&str, &str) = ("restock", "{}");

async fn log_of(calls: &[(&str, &str)]) -> Vec<String> {
    let log = Log::default();
    after(&Bridge::new(registry(), log.clone()), calls).await;
    log.entries()
}

#[tokio::test]
async fn reads_run_together() {
    assert_eq!(log_of(&[READ, READ]).await[..2], ["start count"; 2]);
}

#[tokio::test]
async fn a_write_overlaps_nothing() {
    let log = log_of(&[READ, WRITE, WRITE, READ, WRITE]).await;
    assert_eq!(log.len(), 10);
    let mut running = 0;
    for (index, entry) in log.iter().enumerate() {
        if entry == "start restock" {
            assert_eq!((running, &*log[index + 1]), (0, "end restock"), "{log:?}");
        }
        running += if entry.starts_with("start") { 1 } else { -1 };
    }
}

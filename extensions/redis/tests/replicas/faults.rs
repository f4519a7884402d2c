//! Whatever breaks, no write runs twice, and the model is told where it stands.

use std::time::Duration;

use tool_runtime::Outcome;

use crate::replica::{HELD, PAYMENT, Remote, Replica, ending};
use crate::server::{Server, wait_until};

fn assert_unknown(outcome: &Outcome) {
    assert_eq!(ending(outcome), "outcome_unknown");
    assert!(
        outcome
            .text()
            .ends_with("It may have taken effect: check before you call it again.")
    );
}

/// Repeats a call, as its error says to, for as long as it is in progress.
async fn persist(replica: &Replica, tool: &str) -> Outcome {
    for _ in 0..600 {
        let outcome = replica.call(tool, HELD).await;
        if ending(&outcome) != "in_progress" {
            return outcome;
        }
        tokio::time::sleep(Duration::from_millis(100)).await;
    }
    panic!("still in progress after a minute");
}

fn start_held(
    server: &Server,
    replica: &Replica,
    tool: &'static str,
) -> tokio::task::JoinHandle<Outcome> {
    let replica = replica.clone();
    let call = tokio::spawn(async move { replica.call(tool, HELD).await });
    wait_until(|| server.runs() == 1);
    call
}

#[tokio::test]
#[ignore = "needs redis-server"]
async fn a_process_killed_in_the_middle_of_a_write() {
    let server = Server::new();
    let mut remote = Remote::new(&server);
    remote.order("pay_quickly", HELD, 1);
    wait_until(|| server.runs() == 1);
    drop(remote);
    assert_unknown(&persist(&Replica::new(&server).await, "pay_quickly").await);
    assert_eq!(server.runs(), 1);
}

#[tokio::test]
#[ignore = "needs redis-server"]
async fn a_timeout_and_a_panic() {
    let server = Server::new();
    let (first, second) = (Replica::new(&server).await, Replica::new(&server).await);
    for (tool, arguments, code) in [
        ("pay_quickly", HELD, "timeout"),
        ("pay", r#"{"cents": 1, "then": "panic"}"#, "unknown"),
    ] {
        assert_eq!(ending(&first.call(tool, arguments).await), code);
        assert_unknown(&second.call(tool, arguments).await);
    }
    assert_eq!(server.runs(), 2);
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "needs redis-server"]
async fn a_dropped_future() {
    let server = Server::new();
    let replica = Replica::new(&server).await;
    start_held(&server, &replica, "pay_quickly").abort();
    assert_unknown(&persist(&replica, "pay_quickly").await);
    assert_eq!(server.runs(), 1);
}

#[tokio::test]
#[ignore = "needs redis-server"]
async fn redis_stopped_before_a_call() {
    let mut server = Server::new();
    let replica = Replica::new(&server).await;
    let token = replica.token().await;

    server.stop();
    for outcome in [
        replica.call("pay", PAYMENT).await,
        replica.call("refund", PAYMENT).await,
        replica.approve(&token).await,
    ] {
        assert_eq!(
            outcome.text(),
            "UNAVAILABLE: The call was not run, because the record that keeps it safe is out of reach.\n\
             Try again; if it keeps failing, tell the user."
        );
    }
    assert_eq!(server.runs(), 0);

    server.start();
    assert_eq!(ending(&replica.call("pay", PAYMENT).await), "ran");
    assert_eq!(ending(&replica.approve(&token).await), "ran");
    assert_eq!(server.runs(), 2);
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "needs redis-server"]
async fn redis_stopped_during_a_call() {
    let mut server = Server::new();
    let replica = Replica::new(&server).await;
    let call = start_held(&server, &replica, "pay");
    server.stop();
    std::fs::write(server.journal().with_file_name("go"), "").unwrap();
    assert_eq!(call.await.unwrap().text(), "Paid 500.");

    server.start();
    assert_eq!(ending(&replica.call("pay", HELD).await), "in_progress");
    assert_eq!(server.runs(), 1);
    assert_eq!(ending(&replica.call("pay", PAYMENT).await), "ran");
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "needs redis-server"]
async fn redis_restarted_during_a_call_still_gets_its_result() {
    let mut server = Server::new();
    let replica = Replica::new(&server).await;
    let call = start_held(&server, &replica, "pay");
    server.stop();
    server.start();
    std::fs::write(server.journal().with_file_name("go"), "").unwrap();
    assert_eq!(ending(&call.await.unwrap()), "ran");
    assert_eq!(ending(&replica.call("pay", HELD).await), "replayed");
    assert_eq!(server.runs(), 1);
}

#[tokio::test]
#[ignore = "needs redis-server"]
async fn a_full_redis() {
    let server = Server::new();
    let replica = Replica::new(&server).await;
    server.send(&["CONFIG", "SET", "maxmemory", "1"]).unwrap();
    assert_eq!(
        (ending(&replica.call("pay", PAYMENT).await), server.runs()),
        ("unavailable", 0)
    );
    server.send(&["CONFIG", "SET", "maxmemory", "0"]).unwrap();
    assert_eq!(
        (ending(&replica.call("pay", PAYMENT).await), server.runs()),
        ("ran", 1)
    );
}

#[tokio::test]
#[ignore = "needs redis-server"]
async fn an_expired_token() {
    let server = Server::new();
    let replica =
        Replica::connect(&server.url(), server.journal(), Duration::from_millis(20)).await;
    let token = replica.token().await;
    tokio::time::sleep(Duration::from_millis(100)).await;
    assert_eq!(
        (ending(&replica.approve(&token).await), server.runs()),
        ("confirmation_expired", 0)
    );
}

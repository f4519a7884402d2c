//! Replicas that share one store act as one.

use std::time::Duration;

use tool_redis::RedisStore;
use tool_runtime::store::{Store, check_contract};

use crate::replica::{PAYMENT, Remote, Replica, ending};
use crate::server::Server;

/// Gives both processes the order before it waits for either.
fn at_once(remotes: &mut [Remote; 2], tool: &str, argument: &str, times: usize) -> Vec<String> {
    remotes
        .iter_mut()
        .for_each(|remote| remote.order(tool, argument, times));
    remotes.iter_mut().flat_map(Remote::endings).collect()
}

#[tokio::test]
#[ignore = "needs redis-server"]
async fn the_store_keeps_the_contract() {
    let server = Server::new();
    check_contract(&RedisStore::connect(&server.url()).await.unwrap())
        .await
        .unwrap();
}

#[tokio::test]
#[ignore = "needs redis-server"]
async fn keys_start_with_the_prefix() {
    let server = Server::new();
    let store = RedisStore::builder(&server.url())
        .prefix("shop:")
        .connect()
        .await
        .unwrap();
    let written = store.compare_and_swap("a", None, Some(b"1"), Duration::from_secs(60));
    assert!(written.await.unwrap());
    assert_eq!(
        server.send(&["EXISTS", "shop:a"]).unwrap(),
        redis::Value::Int(1)
    );
}

#[test]
fn a_password_is_not_shown() {
    let builder = RedisStore::builder("redis://:sesame@localhost");
    assert!(!format!("{builder:?}").contains("sesame"));
}

#[tokio::test]
#[ignore = "needs redis-server"]
async fn a_server_that_evicts_is_refused() {
    let server = Server::new();
    server
        .send(&["CONFIG", "SET", "maxmemory", "100mb"])
        .unwrap();
    server
        .send(&["CONFIG", "SET", "maxmemory-policy", "volatile-lru"])
        .unwrap();
    let error = RedisStore::connect(&server.url()).await.unwrap_err();
    assert!(
        error.to_string().contains("maxmemory-policy noeviction"),
        "{error}"
    );
}

#[tokio::test]
#[ignore = "needs redis-server"]
async fn two_processes_sending_one_write_a_thousand_times_each_run_it_once() {
    let server = Server::new();
    let endings = at_once(
        &mut [Remote::new(&server), Remote::new(&server)],
        "pay",
        PAYMENT,
        1000,
    );

    let count = |name: &str| endings.iter().filter(|ending| *ending == name).count();
    assert_eq!(
        (count("ran"), count("replayed") + count("in_progress")),
        (1, 1999)
    );
    let later = Replica::new(&server).await.call("pay", PAYMENT).await;
    assert_eq!(
        (ending(&later), later.json()),
        ("replayed", Some(&"Paid 500.".into()))
    );
    assert_eq!(server.runs(), 1);
}

#[tokio::test]
#[ignore = "needs redis-server"]
async fn a_token_made_in_one_process_is_approved_in_another() {
    let server = Server::new();
    let token = Replica::new(&server).await.token().await;
    assert_eq!(server.runs(), 0);
    assert!(!format!("{:?}", server.send(&["KEYS", "*"]).unwrap()).contains(&token));

    let mut remote = Remote::new(&server);
    remote.order("approve", &token, 1);
    assert_eq!(remote.endings(), ["ran"]);
    assert_eq!(server.runs(), 1);
}

#[tokio::test]
#[ignore = "needs redis-server"]
async fn approvals_at_once_run_it_once() {
    let server = Server::new();
    let replica = Replica::new(&server).await;
    let mut remotes = [Remote::new(&server), Remote::new(&server)];
    for round in 1..=20 {
        let mut endings = at_once(&mut remotes, "approve", &replica.token().await, 2);
        endings.sort();
        assert_eq!(
            endings,
            [
                "confirmation_expired",
                "confirmation_expired",
                "confirmation_expired",
                "ran"
            ]
        );
        assert_eq!(server.runs(), round);
    }
}

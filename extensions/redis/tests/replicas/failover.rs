//! The store follows the primary, and takes no other kind of server for one.

use std::time::Duration;

use tokio::task::JoinSet;
use tool_redis::RedisStore;
use tool_runtime::store::{Store, StoreError};

use crate::proxy::Proxy;
use crate::replica::{PAYMENT, Replica, ending};
use crate::server::{Server, free_port, wait_until};

const LONG: Duration = Duration::from_secs(600);
const SHORT: Duration = Duration::from_secs(2);

async fn connect(url: &str, timeout: Duration) -> RedisStore {
    let builder = RedisStore::builder(url).prefix("").timeout(timeout);
    builder.connect().await.unwrap()
}

async fn insert(store: &RedisStore, key: &str) -> Result<bool, StoreError> {
    store.compare_and_swap(key, None, Some(b"1"), LONG).await
}

/// The primary refuses to send its data, so the new replica keeps what it had.
fn demote(server: &Server, primary: &Server) {
    let acl = ["ACL", "SETUSER", "default", "-psync", "-sync"];
    primary.send(&acl).unwrap();
    let port = primary.port().to_string();
    server.send(&["REPLICAOF", "127.0.0.1", &port]).unwrap();
}

#[tokio::test]
#[ignore = "needs redis-server"]
async fn calls_go_on_after_a_failover_and_none_runs_twice() {
    let old = Server::with_options(&["--repl-diskless-sync-delay", "0"]);
    let new = Server::with_options(&["--replicaof", "127.0.0.1", &old.port().to_string()]);
    let proxy = Proxy::new(&old);
    let replica = Replica::connect(&proxy.url(), old.journal(), LONG).await;
    assert_eq!(ending(&replica.call("pay", PAYMENT).await), "ran");
    let token = replica.token().await;

    wait_until(|| new.send(&["DBSIZE"]).ok() == Some(redis::Value::Int(2)));
    old.send(&["FAILOVER"]).unwrap();
    wait_until(|| new.send(&["DEL", "nothing"]).is_ok());
    proxy.point_at(&new);

    assert_eq!(ending(&replica.approve(&token).await), "ran");
    assert_eq!(ending(&replica.call("pay", PAYMENT).await), "replayed");
    assert_eq!(old.runs(), 2);
}

#[tokio::test]
#[ignore = "needs redis-server"]
async fn a_demoted_primary_is_never_believed() {
    for serves_stale_data in ["yes", "no"] {
        let old = Server::with_options(&["--replica-serve-stale-data", serves_stale_data]);
        let new = Server::new();
        let proxy = Proxy::new(&old);
        let mut stores = Vec::new();
        for _ in 0..5 {
            stores.push(connect(&proxy.url(), LONG).await);
        }
        old.send(&["SET", "removed", "1"]).unwrap();
        new.send(&["SET", "added", "1"]).unwrap();
        demote(&old, &new);
        proxy.point_at(&new);

        assert!(stores[0].get("added").await.unwrap().is_some());
        assert!(stores[1].get("removed").await.unwrap().is_none());
        assert!(!insert(&stores[2], "added").await.unwrap());
        assert!(insert(&stores[3], "removed").await.unwrap());
        assert!(insert(&stores[4], "other").await.unwrap());
    }
}

#[tokio::test]
#[ignore = "needs redis-server"]
async fn the_store_fails_until_its_address_leads_to_a_suitable_server() {
    let (old, new) = (Server::new(), Server::new());
    let evicting =
        Server::with_options(&["--maxmemory", "1gb", "--maxmemory-policy", "allkeys-lru"]);
    let proxy = Proxy::new(&old);
    let store = connect(&proxy.url(), LONG).await;
    demote(&old, &new);
    for (server, why) in [(&old, "is a replica"), (&evicting, "evicts keys")] {
        proxy.point_at(server);
        let error = insert(&store, "a").await.unwrap_err().to_string();
        assert!(error.contains(why), "{error}");
    }
    proxy.point_at(&new);
    assert!(insert(&store, "a").await.unwrap());
}

#[tokio::test]
#[ignore = "needs redis-server"]
async fn a_silent_connection_is_replaced_once_for_all_callers() {
    let server = Server::new();
    let proxy = Proxy::new(&server);
    let store = connect(&proxy.url(), SHORT).await;
    proxy.silence_open_connections();
    assert!(store.get("a").await.is_err());

    let mut inserts = JoinSet::new();
    for key in 0..20 {
        let store = store.clone();
        inserts.spawn(async move { insert(&store, &key.to_string()).await.unwrap() });
    }
    assert_eq!(inserts.join_all().await, [true; 20]);
    assert_eq!(proxy.connections(), 2);

    proxy.silence_open_connections();
    assert!(insert(&store, "a").await.is_err());
    assert!(insert(&store, "a").await.unwrap());
}

#[tokio::test]
#[ignore = "needs redis-server"]
async fn a_stalled_server_gets_a_claim_and_its_release_in_order() {
    let server = Server::new();
    let store = connect(&server.url(), SHORT).await;
    server.signal("STOP");
    assert!(insert(&store, "a").await.is_err());
    let release = store.compare_and_swap("a", Some(b"1"), None, LONG);
    assert!(release.await.is_err());
    server.signal("CONT");
    assert_eq!(store.get("a").await.unwrap(), None);
}

#[tokio::test]
#[ignore = "needs redis-server"]
async fn a_full_server_still_replays() {
    let server = Server::new();
    let replica = Replica::new(&server).await;
    replica.call("pay", PAYMENT).await;
    server.send(&["CONFIG", "SET", "maxmemory", "1"]).unwrap();
    assert_eq!(ending(&replica.call("pay", PAYMENT).await), "replayed");
}

#[tokio::test]
#[ignore = "needs redis-server"]
async fn a_replica_and_a_cluster_node_are_refused_even_if_info_is_forbidden() {
    let (primary, replica) = (Server::new(), Server::new());
    demote(&replica, &primary);
    let bus = free_port().to_string();
    let node = Server::with_options(&["--cluster-enabled", "yes", "--cluster-port", &bus]);
    for rule in ["+info", "-info"] {
        for server in [&primary, &replica, &node] {
            server.send(&["ACL", "SETUSER", "default", rule]).unwrap();
        }
        for (server, why) in [(&replica, "is a replica"), (&node, "is a cluster node")] {
            let error = RedisStore::connect(&server.url()).await.unwrap_err();
            assert!(error.to_string().contains(why), "{error}");
        }
        let store = connect(&primary.url(), LONG).await;
        assert!(insert(&store, rule).await.unwrap());
    }
}

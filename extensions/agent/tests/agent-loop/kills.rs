//! A real process is killed after each effect of a chat in turn, and others go on with the chat.

use std::collections::BTreeSet;
use std::net::{TcpListener, TcpStream};
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use crate::program::{Site, TURNS};
use crate::script::endings;

/// Checks a chat that has ended, and says whether the person was asked about refund 2 twice.
fn check(site: &Site, killed: &str) -> bool {
    let (journal, history) = (site.journal(), site.history());
    let (calls, endings) = (TURNS.concat(), endings(&history));
    let context = format!("{killed}: {journal:?} {endings:?}");
    assert_eq!(history.last().unwrap()["content"], "Done.", "{context}");
    assert_eq!(endings.len(), calls.len(), "{context}");
    let mut in_doubt = 0;
    for (call, ending) in calls.into_iter().zip(&endings).skip(1) {
        let wanted = call.replace("refund 4", "refund 40");
        let starts = journal
            .iter()
            .filter(|line| **line == wanted || *line == call)
            .count();
        let question = call.replace("refund", "asked");
        let was_asked = call != question && journal.iter().any(|line| line.starts_with(&question));
        let expected = match (call, ending.as_str()) {
            ("refund 5", "DECLINED") | ("ship 6", "CANCELLED") => 0,
            // A write in doubt holds back the later ones, but none that the person was asked about.
            (_, "CANCELLED") if in_doubt > 0 && !was_asked => 0,
            ("refund 5" | "ship 6", _) => panic!("{context}"),
            (_, "OUTCOME_UNKNOWN") => {
                in_doubt += 1;
                // Only a kill between the claim and the function's first line leaves a write unstarted.
                usize::from(killed != "stopped after a claim")
            }
            _ => {
                assert_eq!(*ending, wanted, "{context}");
                1
            }
        };
        assert_eq!(starts, expected, "{call}, {context}");
    }
    let in_a_write = ["a claim", "ship", "refund", "a swap"]
        .iter()
        .any(|effect| killed.contains(effect));
    assert!(in_doubt <= usize::from(in_a_write), "{context}");
    let asked: BTreeSet<_> = journal
        .iter()
        .filter(|line| line.starts_with("asked 2"))
        .collect();
    asked.len() > 1
}

/// Gives how often the replicas were refused.
fn kill_after_each_effect(redis: Option<&str>, replicas: usize) -> usize {
    let (mut kills, mut asked_again, mut refusals) = (Vec::new(), 0, 0);
    loop {
        let site = Site::new(redis);
        let killed = site.start(kills.len() + 1).go().report();
        if !killed.starts_with("stopped") {
            break;
        }
        let ready: Vec<_> = (0..replicas).map(|_| site.start(usize::MAX)).collect();
        let mut running: Vec<_> = ready.into_iter().map(|replica| replica.go()).collect();
        for replica in &mut running {
            refusals += usize::from(replica.report() != "answered after 0 refusals");
        }
        asked_again += usize::from(check(&site, &killed));
        kills.push(killed);
    }
    println!(
        "{} kills, {asked_again} asked again, {refusals} refused",
        kills.len()
    );
    assert_eq!(
        kills
            .iter()
            .filter(|kill| kill.ends_with("a claim"))
            .count(),
        5
    );
    assert!(
        asked_again > 0,
        "no kill came between a token's use and its write"
    );
    refusals
}

#[test]
fn on_sqlite_no_write_starts_twice_and_no_approval_is_lost() {
    kill_after_each_effect(None, 1);
}

struct Redis(Child, String);

impl Redis {
    fn start() -> Self {
        let address = TcpListener::bind("127.0.0.1:0")
            .unwrap()
            .local_addr()
            .unwrap();
        let server = Command::new("redis-server")
            .args([
                "--bind",
                "127.0.0.1",
                "--save",
                "",
                "--port",
                &address.port().to_string(),
            ])
            .stdout(Stdio::null())
            .spawn();
        let redis = Self(
            server.expect("redis-server must be on PATH"),
            format!("redis://{address}"),
        );
        let listens = (0..3000).any(|_| {
            std::thread::sleep(Duration::from_millis(20));
            TcpStream::connect(address).is_ok()
        });
        assert!(listens, "redis-server did not start");
        redis
    }
}

impl Drop for Redis {
    fn drop(&mut self) {
        self.0.kill().unwrap();
        self.0.wait().unwrap();
    }
}

#[test]
#[ignore = "needs redis-server"]
fn on_redis_the_same_holds_when_two_replicas_restore_at_once() {
    let redis = Redis::start();
    assert!(kill_after_each_effect(Some(&redis.1), 2) > 0);
}

#[test]
#[ignore = "needs redis-server"]
fn on_redis_one_of_two_replicas_with_the_same_state_is_refused() {
    let redis = Redis::start();
    for _ in 0..10 {
        let site = Site::new(Some(&redis.1));
        let ready = [site.start(usize::MAX), site.start(usize::MAX)];
        let mut running = ready.map(|replica| replica.go());
        let reports = running.each_mut().map(|replica| replica.report());
        assert_ne!(reports, ["answered after 0 refusals"; 2]);
        assert!(!check(&site, "nobody was killed"));
    }
}

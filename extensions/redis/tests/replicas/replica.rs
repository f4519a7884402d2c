//! One replica of a small payment service, in this process or in another.

use std::io::{BufRead, BufReader, Lines, Write};
use std::path::PathBuf;
use std::process::{Child, ChildStdout, Command, Stdio};
use std::time::Duration;

use serde_json::{Value, json};
use tokio::task::JoinSet;
use tool_redis::RedisStore;
use tool_runtime::{Decision, Outcome, Registry, ToolError, Tools, tool, tools};

use crate::server::Server;

pub(crate) const PAYMENT: &str = r#"{"cents": 500}"#;
pub(crate) const HELD: &str = r#"{"cents": 500, "then": "wait"}"#;

/// The journal's path. A file named `go` beside it lets a waiting payment end.
type Bank = PathBuf;

async fn book(bank: &Bank, cents: u32, then: Option<&str>) -> Result<String, ToolError> {
    let mut journal = std::fs::File::options()
        .create(true)
        .append(true)
        .open(bank)
        .map_err(ToolError::unknown)?;
    journal
        .write_all(format!("{cents}\n").as_bytes())
        .map_err(ToolError::unknown)?;
    assert_ne!(then, Some("panic"));
    while then == Some("wait") && !bank.with_file_name("go").exists() {
        tokio::time::sleep(Duration::from_millis(10)).await;
    }
    Ok(format!("Paid {cents}."))
}

/// Pay an amount.
#[tool(writes, once = "10m")]
async fn pay(
    #[context] bank: &Bank,
    /// The amount.
    cents: u32,
    /// What to do after booking it.
    then: Option<&str>,
) -> Result<String, ToolError> {
    book(bank, cents, then).await
}

/// Pay an amount, within a second.
#[tool(writes, once = "10m", timeout = "1s")]
async fn pay_quickly(
    #[context] bank: &Bank,
    /// The amount.
    cents: u32,
    /// What to do after booking it.
    then: Option<&str>,
) -> Result<String, ToolError> {
    book(bank, cents, then).await
}

/// Pay an amount back.
#[tool(destructive, confirm)]
async fn refund(
    #[context] bank: &Bank,
    /// The amount.
    cents: u32,
) -> Result<String, ToolError> {
    book(bank, cents, None).await
}

fn all_tools() -> Tools<Bank> {
    tools![pay, pay_quickly, refund]
}

#[derive(Clone)]
pub(crate) struct Replica {
    registry: Registry<Bank>,
    bank: Bank,
}

impl Replica {
    pub(crate) async fn new(server: &Server) -> Self {
        Self::connect(&server.url(), server.journal(), Duration::from_secs(600)).await
    }

    pub(crate) async fn connect(url: &str, bank: Bank, confirmation_ttl: Duration) -> Self {
        let store = RedisStore::builder(url)
            .timeout(Duration::from_secs(30))
            .connect()
            .await
            .unwrap();
        let builder = Registry::builder()
            .tools(all_tools())
            .single_user()
            .store(store);
        Self {
            registry: builder.confirmation_ttl(confirmation_ttl).build().unwrap(),
            bank,
        }
    }

    pub(crate) async fn call(&self, tool: &str, arguments: &str) -> Outcome {
        self.registry.call(&self.bank, tool, arguments).await
    }

    pub(crate) async fn approve(&self, token: &str) -> Outcome {
        self.registry
            .resume(&self.bank, token, Decision::Approve)
            .await
    }

    pub(crate) async fn token(&self) -> String {
        self.call("refund", PAYMENT)
            .await
            .pending()
            .unwrap()
            .token()
            .to_owned()
    }
}

/// `ran`, `replayed`, or the error's code.
pub(crate) fn ending(outcome: &Outcome) -> &str {
    outcome.error().map_or(
        if outcome.is_replay() {
            "replayed"
        } else {
            "ran"
        },
        ToolError::code,
    )
}

/// A replica in a process of its own: this test program, running [`serve_orders`].
pub(crate) struct Remote {
    process: Child,
    answers: Lines<BufReader<ChildStdout>>,
}

impl Remote {
    pub(crate) fn new(server: &Server) -> Self {
        let mut process = Command::new(std::env::current_exe().unwrap())
            .args(["replica::serve_orders", "--exact", "--nocapture"])
            .env("REPLICA_REDIS", server.url())
            .env("REPLICA_JOURNAL", server.journal())
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let answers = BufReader::new(process.stdout.take().unwrap()).lines();
        let mut remote = Self { process, answers };
        assert!(remote.endings().is_empty());
        remote
    }

    /// Has it make a call, or with the tool `approve` approve a token, this many times at once.
    pub(crate) fn order(&mut self, tool: &str, argument: &str, times: usize) {
        writeln!(
            self.process.stdin.as_mut().unwrap(),
            "{}",
            json!([tool, argument, times])
        )
        .unwrap();
    }

    pub(crate) fn endings(&mut self) -> Vec<String> {
        let answer = self
            .answers
            .find_map(|line| Some(line.ok()?.split_once("endings: ")?.1.to_owned()));
        serde_json::from_str(&answer.expect("the replica ended early")).unwrap()
    }
}

impl Drop for Remote {
    fn drop(&mut self) {
        self.process.kill().unwrap();
        self.process.wait().unwrap();
    }
}

/// The other process's `main`. Run as a plain test, it checks what the replicas declare.
#[tokio::test(flavor = "multi_thread")]
async fn serve_orders() {
    let (Ok(url), Ok(journal)) = (
        std::env::var("REPLICA_REDIS"),
        std::env::var("REPLICA_JOURNAL"),
    ) else {
        tool_tests::reviewed("bank", all_tools());
        return;
    };
    let replica = Replica::connect(&url, journal.into(), Duration::from_secs(600)).await;
    println!("endings: []");
    for order in std::io::stdin().lines() {
        let (tool, argument, times): (String, String, usize) =
            serde_json::from_str(&order.unwrap()).unwrap();
        let mut calls = JoinSet::new();
        for _ in 0..times {
            let (replica, tool, argument) = (replica.clone(), tool.clone(), argument.clone());
            calls.spawn(async move {
                let outcome = if tool == "approve" {
                    replica.approve(&argument).await
                } else {
                    replica.call(&tool, &argument).await
                };
                ending(&outcome).to_owned()
            });
        }
        println!("endings: {}", Value::from(calls.join_all().await));
    }
}

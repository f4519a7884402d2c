//! A host that plays one chat to its end in a process of its own, and can be stopped after any effect.

use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdout, Command, Stdio};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use serde_json::{Value, json};
use tempfile::TempDir;
use tool_agent::{Agent, AgentError, Format, Model, ModelError, Response, State, Step};
use tool_redis::RedisStore;
use tool_runtime::store::{Store, StoreFuture};
use tool_runtime::{Decision, Registry, tool, tools};
use tool_sqlite::SqliteStore;

use crate::script::{response, results};

const FORMAT: Format = Format::OpenAiChat;
const LONG: Duration = Duration::from_secs(120);

/// The person approves refund 2, changes 4 to 40, and denies 5.
pub(crate) const TURNS: [&[&str]; 2] = [
    &[
        "look 0", "ship 1", "refund 2", "ship 3", "refund 4", "refund 5", "ship 6",
    ],
    &["ship 7"],
];

struct Host {
    folder: PathBuf,
    /// The process stops after this many effects, to be killed.
    effects_left: AtomicUsize,
}

impl Host {
    fn after(&self, effect: &str) {
        if self.effects_left.fetch_sub(1, Ordering::SeqCst) == 1 {
            println!("report: stopped after {effect}");
            std::thread::sleep(LONG);
        }
    }

    /// The journal is a plain file, so that no rollback can hide a start.
    fn note(&self, line: String) -> String {
        let mut options = fs::File::options();
        let journal = options
            .create(true)
            .append(true)
            .open(self.folder.join("journal"));
        journal
            .unwrap()
            .write_all(format!("{line}\n").as_bytes())
            .unwrap();
        self.after(&line);
        line
    }

    fn save(&self, state: &State) -> std::io::Result<()> {
        let draft = self.folder.join(std::process::id().to_string());
        fs::write(&draft, json!(state).to_string())?;
        fs::rename(draft, self.folder.join("state"))?;
        self.after("a checkpoint");
        Ok(())
    }
}

impl Model for Host {
    async fn send(&self, request: Value) -> Result<Response, ModelError> {
        self.after("a request");
        Ok(Response::whole(
            match results(request["messages"].as_array().unwrap()).len() {
                0 => response(FORMAT, "", TURNS[0]),
                7 => response(FORMAT, "", TURNS[1]),
                _ => response(FORMAT, "Done.", &[]),
            },
        ))
    }
}

struct Watched(Box<dyn Store>, Arc<Host>);

impl Store for Watched {
    fn get<'a>(&'a self, key: &'a str) -> StoreFuture<'a, Option<Vec<u8>>> {
        self.0.get(key)
    }

    fn compare_and_swap<'a>(
        &'a self,
        key: &'a str,
        expected: Option<&'a [u8]>,
        new: Option<&'a [u8]>,
        ttl: Duration,
    ) -> StoreFuture<'a, bool> {
        Box::pin(async move {
            let swapped = self.0.compare_and_swap(key, expected, new, ttl).await?;
            let writes = |record: Option<&[u8]>| {
                Some(
                    serde_json::from_slice::<Value>(record?)
                        .ok()?
                        .get("writes")?
                        .clone(),
                )
            };
            // How often the lease is renewed depends on the machine's speed, and changes nothing.
            if !key.ends_with("/lease") {
                let is_claim = expected.is_some() && writes(expected) != writes(new);
                self.1.after(if is_claim { "a claim" } else { "a swap" });
            }
            Ok(swapped)
        })
    }
}

/// Look at an order.
#[tool(read_only)]
fn look(
    /** The order. */
    n: u32,
) -> String {
    format!("look {n}")
}

/// Ship an order.
#[tool(writes)]
fn ship(
    #[context] host: &Host,
    /** The order. */
    n: u32,
) -> String {
    host.note(format!("ship {n}"))
}

/// Pay an order back.
#[tool(destructive, confirm)]
fn refund(
    #[context] host: &Host,
    /** The order. */
    n: u32,
) -> String {
    host.note(format!("refund {n}"))
}

fn load(folder: &Path) -> State {
    serde_json::from_slice(&fs::read(folder.join("state")).unwrap()).unwrap()
}

/// Goes on from the saved state, once it is told to. It reports how often it was refused.
async fn play(folder: PathBuf, redis: Option<String>, effects: usize) {
    let store: Box<dyn Store> = match redis {
        Some(url) => Box::new(
            RedisStore::builder(&url)
                .timeout(LONG)
                .connect()
                .await
                .unwrap(),
        ),
        None => Box::new(
            SqliteStore::builder(folder.join("db"))
                .timeout(LONG)
                .open()
                .await
                .unwrap(),
        ),
    };
    let host = Arc::new(Host {
        folder,
        effects_left: effects.into(),
    });
    let registry = Registry::builder()
        .tools(tools![look, ship, refund])
        .single_user();
    let registry = registry
        .store(Watched(store, Arc::clone(&host)))
        .build()
        .unwrap();
    // A process that will be killed leaves only a short wait behind.
    let lease = if effects == usize::MAX {
        LONG
    } else {
        Duration::from_millis(20)
    };
    let agent = Agent::new(registry, FORMAT).lease(lease);
    let mut state = load(&host.folder);
    println!("report: ready");
    std::io::stdin().read_line(&mut String::new()).unwrap();

    let mut refusals = 0;
    for _ in 0..10_000 {
        let mut chat = agent.restore(state).unwrap();
        for pending in chat.pending() {
            let decision = match pending.arguments()["n"].as_u64() {
                Some(4) => Decision::Edit(json!({"n": 40})),
                Some(5) => Decision::Deny(String::new()),
                _ => Decision::Approve,
            };
            chat.decide(pending.token(), decision).unwrap();
        }
        let save = |state| std::future::ready(host.save(&state));
        match chat.run(&*host, &host).checkpoint(save).await {
            Ok(Step::Answer(_)) => return println!("report: answered after {refusals} refusals"),
            Ok(Step::Approval(pending)) => pending.iter().for_each(|pending| {
                host.note(format!(
                    "asked {} {}",
                    pending.arguments()["n"],
                    pending.token()
                ));
            }),
            Err(AgentError::Busy | AgentError::Stale) => {
                refusals += 1;
                tokio::time::sleep(Duration::from_millis(10)).await;
            }
            other => panic!("{other:?}"),
        }
        state = load(&host.folder);
    }
    panic!("the chat never ended");
}

/// The files of one chat, and the address of its Redis if it is not on SQLite.
pub(crate) struct Site(TempDir, Option<String>);

impl Site {
    pub(crate) fn new(redis: Option<&str>) -> Self {
        let folder = TempDir::new().unwrap();
        let mut chat = crate::shop::agent(FORMAT).chat();
        chat.say("Deal with the orders.");
        fs::write(folder.path().join("state"), json!(chat.state()).to_string()).unwrap();
        Self(folder, redis.map(str::to_owned))
    }

    /// A process that has loaded the state, and will stop after so many effects.
    pub(crate) fn start(&self, effects: usize) -> Process {
        let mut child = Command::new(std::env::current_exe().unwrap())
            .args(["program::main", "--exact", "--nocapture"])
            .env(
                "CHAT_ORDER",
                json!([self.0.path(), self.1, effects]).to_string(),
            )
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let output = BufReader::new(child.stdout.take().unwrap());
        let mut process = Process { child, output };
        assert_eq!(process.report(), "ready");
        process
    }

    pub(crate) fn journal(&self) -> Vec<String> {
        let journal = fs::read_to_string(self.0.path().join("journal")).unwrap();
        journal.lines().map(str::to_owned).collect()
    }

    pub(crate) fn history(&self) -> Vec<Value> {
        let chat = crate::shop::agent(FORMAT).restore(load(self.0.path()));
        chat.unwrap().messages().to_vec()
    }
}

/// Dropping it kills it with no warning.
pub(crate) struct Process {
    child: Child,
    output: BufReader<ChildStdout>,
}

impl Process {
    pub(crate) fn go(mut self) -> Self {
        writeln!(self.child.stdin.as_mut().unwrap()).unwrap();
        self
    }

    pub(crate) fn report(&mut self) -> String {
        let mut lines = (&mut self.output).lines();
        let report = lines.find_map(|line| Some(line.ok()?.split_once("report: ")?.1.to_owned()));
        report.expect("the process ended early")
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.child.kill().unwrap();
        self.child.wait().unwrap();
    }
}

/// The other process's `main`. Run as a plain test, it checks what happens when nobody is killed.
#[tokio::test]
async fn main() {
    if let Ok(order) = std::env::var("CHAT_ORDER") {
        let (folder, redis, effects) = serde_json::from_str(&order).unwrap();
        return play(folder, redis, effects).await;
    }
    let site = Site::new(None);
    assert_eq!(
        site.start(usize::MAX).go().report(),
        "answered after 0 refusals"
    );
    let mut starts = site.journal();
    starts.retain(|line| !line.starts_with("asked"));
    assert_eq!(
        starts,
        ["ship 1", "refund 2", "ship 3", "refund 40", "ship 7"]
    );
}

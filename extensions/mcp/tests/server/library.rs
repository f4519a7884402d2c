//! The tools that the tests serve.

use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};

use serde::Serialize;
use tokio::sync::Notify;
use tool_mcp::Server;
use tool_runtime::{
    CallInfo, Output, Progress, Registry, RegistryBuilder, Resource, ToolError, Tools, tool, tools,
};

#[derive(Clone, Default)]
pub(crate) struct Desk {
    pub(crate) user: String,
    pub(crate) burnt: Arc<AtomicU32>,
    pub(crate) cancelled: Arc<Notify>,
}

impl Desk {
    pub(crate) fn burnt(&self) -> u32 {
        self.burnt.load(Ordering::SeqCst)
    }
}

#[derive(Serialize, schemars::JsonSchema)]
struct Topic {
    name: String,
    below: Vec<Topic>,
}

fn topic(name: &str, below: Vec<Topic>) -> Topic {
    Topic {
        name: name.into(),
        below,
    }
}

/// List the shelves.
#[tool(read_only, closed_world)]
fn shelves() -> Vec<String> {
    vec!["Poetry".into(), "Maps".into()]
}

/// List the topics.
#[tool(read_only)]
fn topics() -> Vec<Topic> {
    vec![topic("Art", vec![topic("Clay", vec![])])]
}

/// Get the first topic.
#[tool(read_only)]
fn first_topic() -> Topic {
    topic("Art", vec![])
}

/// Find the topic of the week.
#[tool(read_only)]
fn weekly_topic() -> Option<Topic> {
    None
}

/// Count the books on each of six floors.
#[tool(read_only, max_output = 20)]
fn census() -> [u64; 6] {
    [1_000_000_000; 6]
}

/// Draw the floor plan.
#[tool(read_only)]
fn floor_plan() -> Output {
    Output::text("The plan.")
        .with_image(b"png", "image/png")
        .with_resource(
            Resource::new("library://key.csv")
                .with_mime_type("text/csv")
                .with_text("a,b"),
        )
        .with_resource(Resource::new("library://plans/cellar"))
}

/// Roll dice.
#[tool(read_only)]
fn roll(
    /// How many.
    dice: u8,
) -> Result<u32, ToolError> {
    match dice {
        0 => Err(ToolError::unknown("secret path")),
        _ => Ok(u32::from(dice) * 4),
    }
}

/// Say who is at the desk.
#[tool(read_only)]
fn whoami(#[context] desk: &Desk) -> String {
    desk.user.clone()
}

/// Burn a book.
#[tool(destructive, confirm, once = "10m")]
fn burn(
    #[context] desk: &Desk,
    /// Its title.
    title: String,
) {
    drop(title);
    desk.burnt.fetch_add(1, Ordering::SeqCst);
}

/// Sweep the floor.
#[tool(writes, idempotent)]
fn sweep() {
    println!("sweeping");
    print!("still sweeping");
}

/// Dust the shelves.
#[tool(writes)]
async fn dust(#[call] call: &CallInfo) {
    for done in [1.0, 1.0, f64::NAN, 3.0, 2.0] {
        call.report(Progress::new(done).with_total(3).with_message("Dusting"));
        tokio::task::yield_now().await;
    }
}

/// Wait for a reader.
#[tool(read_only)]
async fn wait(#[context] desk: &Desk, #[call] call: &CallInfo) {
    let (watched, cancelled) = (call.clone(), desk.cancelled.clone());
    tokio::spawn(async move {
        watched.cancelled().await;
        cancelled.notify_one();
    });
    call.report(Progress::new(0));
    std::future::pending().await
}

fn all() -> Tools<Desk> {
    tools![
        shelves,
        topics,
        first_topic,
        weekly_topic,
        census,
        floor_plan,
        roll,
        whoami,
        burn,
        sweep,
        dust,
        wait
    ]
}

pub(crate) fn builder() -> RegistryBuilder<Desk> {
    Registry::builder()
        .tools(all())
        .scope(|desk: &Desk| desk.user.clone())
}

pub(crate) fn server() -> (Server<Desk>, Desk) {
    let desk = Desk::default();
    (Server::new(builder().build().unwrap(), desk.clone()), desk)
}

pub(crate) fn reviewed() -> Registry<Desk> {
    tool_tests::reviewed("library", all())
}

//! Both servers under load on HTTP. Each round starts each of them afresh, in alternating order.

use std::time::Instant;

use anyhow::{Context, Result, ensure};
use http_body_util::BodyExt;
use hyper::client::conn::http1::{SendRequest, handshake};
use hyper::header::HeaderValue;
use hyper::{Request, Uri};
use hyper_util::rt::TokioIo;
use tokio::net::TcpStream;
use tokio::task::JoinSet;

use super::message::{self, STATELESS, TOOL, WITH_SESSIONS};
use super::process::Process;
use super::statistics::{median, quantile};

const SERVERS: [&str; 2] = ["rmcp", "tool-mcp"];
const CONNECTIONS: usize = 64;
const ROUNDS: usize = 15;
/// Calls on each connection, before the clock starts and after.
const WARM_UP: usize = 10;
const CALLS: usize = 150;

struct Round {
    rate: f64,
    p99_ms: f64,
    cpu_us: f64,
    resident_mib: f64,
}

#[tokio::main(flavor = "current_thread")]
pub(crate) async fn run() -> Result<()> {
    println!(
        "| Revision | Server | Calls a second | Against rmcp | p99, ms | CPU for a call, µs | Resident, MiB |"
    );
    println!("|---|---|---|---|---|---|---|");
    for revision in [STATELESS, WITH_SESSIONS] {
        let mut rounds = [Vec::new(), Vec::new()];
        for round in 0..ROUNDS {
            for server in [round % 2, 1 - round % 2] {
                rounds[server].push(measure(SERVERS[server], revision).await?);
            }
        }
        for (server, own) in SERVERS.iter().zip(&rounds) {
            let of = |figure: fn(&Round) -> f64| median(own.iter().map(figure));
            let ratios = own
                .iter()
                .zip(&rounds[0])
                .map(|(own, rmcp)| own.rate / rmcp.rate);
            println!(
                "| {revision} | {server} | {:.0} | {:.2} | {:.1} | {:.0} | {:.0} |",
                of(|round| round.rate),
                median(ratios),
                of(|round| round.p99_ms),
                of(|round| round.cpu_us),
                of(|round| round.resident_mib),
            );
        }
    }
    println!();
    Ok(())
}

async fn measure(server: &str, revision: &'static str) -> Result<Round> {
    let mut process = Process::of(server)?;
    let url: Uri = process.read_line()?.parse()?;
    let mut connections = Vec::new();
    for _ in 0..CONNECTIONS {
        connections.push(Connection::open(&url, revision).await?);
    }
    let (connections, _) = load(connections, WARM_UP).await?;

    let (before, start) = (process.usage()?, Instant::now());
    let (_connections, seconds) = load(connections, CALLS).await?;
    let (elapsed, after) = (start.elapsed(), process.usage()?);
    let calls = seconds.len() as f64;
    Ok(Round {
        rate: calls / elapsed.as_secs_f64(),
        p99_ms: quantile(seconds, 0.99) * 1e3,
        cpu_us: (after.cpu - before.cpu).as_secs_f64() * 1e6 / calls,
        resident_mib: after.resident_bytes as f64 / f64::from(1 << 20),
    })
}

/// Makes `calls` in turn on every connection at once, and gives the seconds that each took.
async fn load(connections: Vec<Connection>, calls: usize) -> Result<(Vec<Connection>, Vec<f64>)> {
    let call_in_turn = |mut connection: Connection| async move {
        let mut seconds = Vec::with_capacity(calls);
        for _ in 0..calls {
            let start = Instant::now();
            connection.call().await?;
            seconds.push(start.elapsed().as_secs_f64());
        }
        anyhow::Ok((connection, seconds))
    };
    let tasks: JoinSet<_> = connections.into_iter().map(call_in_turn).collect();
    let (connections, seconds): (_, Vec<_>) =
        (tasks.join_all().await.into_iter()).collect::<Result<_>>()?;
    Ok((connections, seconds.concat()))
}

struct Connection {
    sender: SendRequest<String>,
    revision: &'static str,
    session: Option<HeaderValue>,
    last_id: usize,
}

impl Connection {
    async fn open(url: &Uri, revision: &'static str) -> Result<Self> {
        let stream = TcpStream::connect(url.authority().context("no host")?.as_str()).await?;
        stream.set_nodelay(true)?;
        let (sender, driver) = handshake(TokioIo::new(stream)).await?;
        tokio::spawn(driver);
        let mut connection = Self {
            sender,
            revision,
            session: None,
            last_id: 0,
        };
        if revision == WITH_SESSIONS {
            connection.post(message::initialize().to_string()).await?;
            connection.post(message::initialized().to_string()).await?;
        }
        Ok(connection)
    }

    async fn call(&mut self) -> Result<()> {
        self.last_id += 1;
        message::check(
            &self
                .post(message::call(self.last_id, self.revision))
                .await?,
        )
    }

    async fn post(&mut self, body: String) -> Result<String> {
        let request = Request::post("/mcp")
            .header("host", "localhost")
            .header("content-type", "application/json")
            .header("accept", "application/json, text/event-stream")
            .header("mcp-protocol-version", self.revision);
        let request = match (&self.session, self.revision) {
            (Some(session), _) => request.header("mcp-session-id", session),
            (_, STATELESS) => request
                .header("mcp-method", "tools/call")
                .header("mcp-name", TOOL),
            _ => request,
        };
        self.sender.ready().await?;
        let (head, body) = self
            .sender
            .send_request(request.body(body)?)
            .await?
            .into_parts();
        if let Some(session) = head.headers.get("mcp-session-id") {
            self.session = Some(session.clone());
        }
        let body = String::from_utf8(body.collect().await?.to_bytes().into())?;
        ensure!(head.status.is_success(), "{}: {body}", head.status);
        Ok(body)
    }
}

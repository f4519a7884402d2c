//! With no argument, plays a short story. With `mcp`, serves the tools on stdio.

use tool_mcp::Server;
use tool_runtime::Registry;
use tournaments::{Caller, all_tools};

const STORY: &[(&str, &str, &str)] = &[
    (
        "A list is compact unless more is asked for.",
        "tournament.list",
        "{}",
    ),
    (
        "One getter serves every question.",
        "tournament.get",
        r#"{"tournament_id": 1, "fields": ["team_count", "max_teams"]}"#,
    ),
    (
        "The last place is taken.",
        "team.register",
        r#"{"tournament_id": 1, "name": "Foxes"}"#,
    ),
    (
        "A write that would break a rule changes nothing.",
        "team.register",
        r#"{"tournament_id": 1, "name": "Owls"}"#,
    ),
    (
        "A result comes in.",
        "match.record_result",
        r#"{"tournament_id": 1, "home": {"team_id": 1, "score": 2}, "away": {"team_id": 2, "score": 0}}"#,
    ),
    (
        "Bad SQL gets a hint.",
        "query_database",
        r#"{"query": "SELECT TOP 1 name FROM teams"}"#,
    ),
    (
        "SQL answers what no tool does.",
        "query_database",
        r#"{"query": "SELECT name FROM matches JOIN teams ON teams.id = home_team_id WHERE home_score - away_score >= ?", "params": [2]}"#,
    ),
    (
        "It cannot write.",
        "query_database",
        r#"{"query": "DELETE FROM teams"}"#,
    ),
];

#[tokio::main]
async fn main() -> anyhow::Result<()> {
    let registry = Registry::builder()
        .tools(all_tools())
        .single_user()
        .build()?;
    let caller = Caller::open("north-club", None)?;
    match std::env::args().nth(1).as_deref() {
        Some("mcp") => {
            Server::new(registry, caller)
                .name("tournaments")
                .version(env!("CARGO_PKG_VERSION"))
                .serve_stdio()
                .await?
        }
        Some("-h" | "--help") => println!("usage: tournaments [mcp]"),
        Some(_) => anyhow::bail!("usage: tournaments [mcp]"),
        None => {
            for (title, tool, arguments) in STORY {
                let outcome = registry.call(&caller, tool, *arguments).await;
                println!("# {title}\n> {tool} {arguments}\n{}\n", outcome.text());
            }
        }
    }
    Ok(())
}

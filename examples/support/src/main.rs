//! With no argument, plays a short story. With `mcp`, serves the tools on stdio.

use support::{Caller, Desk, all_tools};
use tool_mcp::Server;
use tool_runtime::Registry;

const STORY: &[(&str, &str, &str)] = &[
    (
        "An export failed. What happened, and what may the user do now?",
        "support_get_export_context",
        r#"{"job_id": "J-42"}"#,
    ),
    (
        "What does its error ask for?",
        "support_lookup_export_requirement",
        r#"{"error_code": "EXPORT_PERMISSION_MISSING"}"#,
    ),
    (
        "An unknown code gets no guess.",
        "support_lookup_export_requirement",
        r#"{"error_code": "EXPORT_PERMISSION"}"#,
    ),
    (
        "Is the service itself well?",
        "support_get_service_status",
        r#"{"service_name": "exports"}"#,
    ),
    (
        "The job of another customer looks like no job at all.",
        "support_get_export_context",
        r#"{"job_id": "J-99"}"#,
    ),
    (
        "The model cannot choose the workspace.",
        "support_get_export_context",
        r#"{"job_id": "J-99", "workspace": "globex"}"#,
    ),
];

#[tokio::main]
async fn main() -> anyhow::Result<()> {
    let registry = Registry::new(all_tools(Desk::open(None)?))?;
    let caller = Caller::new("acme", "analyst");
    match std::env::args().nth(1).as_deref() {
        Some("mcp") => {
            Server::new(registry, caller)
                .name("support")
                .version(env!("CARGO_PKG_VERSION"))
                .serve_stdio()
                .await?
        }
        Some("-h" | "--help") => println!("usage: support [mcp]"),
        Some(_) => anyhow::bail!("usage: support [mcp]"),
        None => {
            for (title, tool, arguments) in STORY {
                let outcome = registry.call(&caller, tool, *arguments).await;
                println!("# {title}\n> {tool} {arguments}\n{}\n", outcome.text());
            }
        }
    }
    Ok(())
}

//! The official servers, which .ci/setup puts on the path.

use std::process::{Command, Stdio};

use serde_json::json;
use tempfile::TempDir;
use tool_mcp::{Client, ClientBuilder};
use tool_runtime::{Content, Registry, tool, tools};

use crate::support::{accept, call, ending, eventually, registry, watch};

/// Say what is most urgent.
#[tool(read_only)]
fn triage() -> &'static str {
    "Nothing."
}

fn command(program: &str, arguments: &[&str]) -> Command {
    let mut command = Command::new(program);
    command.args(arguments);
    command
}

fn answering() -> ClientBuilder {
    Client::builder().on_question(|_| async { accept(json!({"name": "Ada"})) })
}

async fn exercise_everything(tools: &Registry<()>) {
    assert!(
        call(tools, "get-sum", json!({"a": "2", "b": 3}))
            .await
            .text()
            .contains("is 5")
    );
    let image = call(tools, "get-tiny-image", json!({})).await;
    assert!(
        image
            .content()
            .iter()
            .any(|part| matches!(part, Content::Image(image) if image.mime_type() == "image/png"))
    );
    let weather = call(
        tools,
        "get-structured-content",
        json!({"location": "Chicago"}),
    )
    .await;
    assert!(weather.json().unwrap()["temperature"].is_number());
    let blob = call(
        tools,
        "get-resource-reference",
        json!({"resourceType": "Blob", "resourceId": 2}),
    )
    .await;
    assert!(
        blob.content()
            .iter()
            .any(|part| matches!(part, Content::Resource(blob) if blob.base64().is_some()))
    );
    for (tool, arguments, expected) in [
        ("get-resource-links", json!({"count": 2}), "[resource: "),
        (
            "gzip-file-as-resource",
            json!({"data": "data:text/plain,hello", "name": "a.gz"}),
            "a.gz",
        ),
        ("trigger-elicitation-request", json!({}), "Ada"),
        (
            "simulate-research-query",
            json!({"topic": "tides"}),
            "Research Report: tides",
        ),
    ] {
        let outcome = call(tools, tool, arguments).await;
        assert!(
            !outcome.is_error() && outcome.text().contains(expected),
            "{tool}: {}",
            outcome.text()
        );
    }
    let long = "trigger-long-running-operation";
    let (outcome, reports) = watch(tools, long, json!({"duration": 0.3, "steps": 3}), false).await;
    assert_eq!((ending(&outcome), reports), ("ok", vec![1.0, 2.0, 3.0]));
    let (outcome, reports) =
        watch(tools, long, json!({"duration": 600, "steps": 6000}), true).await;
    assert_eq!((ending(&outcome), reports), ("cancelled", vec![1.0]));
    assert_eq!(
        call(tools, "echo", json!({"message": "on"})).await.text(),
        "Echo: on"
    );
}

#[tokio::test]
#[ignore = "needs the official MCP servers, and git"]
async fn the_official_servers_work_beside_a_local_tool() {
    let folder = TempDir::new().unwrap();
    let path = folder.path().canonicalize().unwrap();
    let path = path.to_str().unwrap();
    assert!(
        command("git", &["init", "-q", path])
            .status()
            .unwrap()
            .success()
    );
    let (everything, files, git) = tokio::try_join!(
        answering().spawn(command("mcp-server-everything", &["stdio"])),
        Client::spawn(command("mcp-server-filesystem", &[path])),
        Client::spawn(command("mcp-server-git", &["--repository", path])),
    )
    .unwrap();
    let tools = Registry::builder()
        .tools(tools![triage])
        .tools(everything.tools().await.unwrap())
        .tools(files.tools().await.unwrap().prefix("fs_"))
        .tools(git.tools().await.unwrap())
        .build()
        .unwrap();
    let mut listed = 1;
    for client in [&everything, &files, &git] {
        assert_eq!(client.left_out(), []);
        listed += client.list().await.unwrap().len();
    }
    assert_eq!(tools.declarations().len(), listed);

    assert_eq!(call(&tools, "triage", json!({})).await.text(), "Nothing.");
    exercise_everything(&tools).await;
    let file = format!("{path}/note.png");
    assert_eq!(
        ending(
            &call(
                &tools,
                "fs_write_file",
                json!({"path": file, "content": "hello"})
            )
            .await
        ),
        "ok"
    );
    let read = call(&tools, "fs_read_text_file", json!({"path": file})).await;
    assert_eq!(
        (read.text(), read.json()),
        ("hello", Some(&json!({"content": "hello"})))
    );
    let media = call(&tools, "fs_read_media_file", json!({"path": file})).await;
    assert!(
        media
            .content()
            .iter()
            .any(|part| matches!(part, Content::Image(_)))
    );
    let absent = call(
        &tools,
        "fs_read_text_file",
        json!({"path": format!("{path}/absent")}),
    )
    .await;
    assert_eq!(ending(&absent), "tool_error");
    assert_eq!(
        ending(
            &call(
                &tools,
                "git_add",
                json!({"repo_path": path, "files": ["note.png"]})
            )
            .await
        ),
        "ok"
    );
    let staged = call(&tools, "git_diff_staged", json!({"repo_path": path})).await;
    assert!(staged.text().contains("+hello"), "{}", staged.text());
}

#[tokio::test]
#[ignore = "needs the official MCP servers"]
async fn the_official_server_works_over_http_and_after_a_restart() {
    let address = std::net::TcpListener::bind("127.0.0.1:0")
        .unwrap()
        .local_addr()
        .unwrap();
    let start = async || {
        let mut server =
            tokio::process::Command::from(command("mcp-server-everything", &["streamableHttp"]));
        server
            .env("PORT", address.port().to_string())
            .stdout(Stdio::null())
            .stderr(Stdio::null());
        let server = server.kill_on_drop(true).spawn().unwrap();
        eventually(|| std::net::TcpStream::connect(address).is_ok()).await;
        server
    };
    let mut server = start().await;
    let client = answering()
        .connect(format!("http://{address}/mcp"))
        .await
        .unwrap();
    let tools = registry(&client).await;
    assert_eq!(client.left_out(), []);
    exercise_everything(&tools).await;
    server.kill().await.unwrap();
    let _server = start().await;
    assert_eq!(
        call(&tools, "echo", json!({"message": "again"}))
            .await
            .text(),
        "Echo: again"
    );
}

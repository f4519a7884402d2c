use serde_json::{Value, json};
use tempfile::NamedTempFile;
use tool_mcp::Server;
use tool_runtime::ToolError;

use crate::notebook::{Notebook, Notes, registry};
use crate::stdio::{Session, TOOLCHECK, ending, serve, text};

fn file(servers: &Value) -> NamedTempFile {
    let file = NamedTempFile::new().unwrap();
    std::fs::write(&file, json!({"mcpServers": servers}).to_string()).unwrap();
    file
}

fn crashing() -> Value {
    let script = r#"echo "::error::given=$GIVEN ours=$OURS" >&2; exit 3"#;
    json!({"command": "sh", "args": ["-c", script], "env": {"GIVEN": "${input:the-key}"}})
}

#[tokio::test]
async fn a_server_that_fails_is_reported_and_the_others_are_served() {
    let notebook = Notebook::start().await;
    let config = file(&json!({
        "crashing": crashing(),
        "absent": {"command": "no-such-program"},
        "unset": {"command": "${env:NEVER_SET}"},
        "2nd": {"command": TOOLCHECK, "args": ["serve", "--mcp", "${NOTEBOOK}"], "oauth": true},
        "a.b": {"url": "${env:NOTEBOOK}"},
        "a/b": {"url": notebook.url},
    }));
    let mut command = serve(&["--config", config.path().to_str().unwrap()]);
    command.envs([
        ("NOTEBOOK", &*notebook.url),
        ("MCP_INPUT_THE_KEY", "k"),
        ("OURS", "o"),
    ]);
    let mut session = Session::start(&mut command);
    assert_eq!(
        session.names().await,
        [
            "_2nd_count",
            "_2nd_add",
            "_2nd_sign",
            "a_b_count",
            "a_b_add",
            "a_b_sign"
        ]
    );
    assert_eq!(
        text(&session.call("_2nd_add", json!({"text": "Milk"})).await),
        "Added."
    );
    assert_eq!(text(&session.call("a_b_count", json!({})).await), "1");
    let (code, log) = session.end().await;
    assert_eq!(code, 0);
    for words in [
        "server `crashing` is left out: ",
        "stderr: ::error::given=k ours=\n",
        "server `absent` is left out: cannot start `no-such-program`",
        "the environment variable NEVER_SET is not set",
        "server `2nd`: these keys are ignored: `oauth`",
        "server `a/b`: tool `a_b_add` is left out: an earlier server's tool has that name",
    ] {
        assert!(log.contains(words), "{words}: {log}");
    }
    assert_eq!(ending(command.arg("--list").output().await.unwrap()).0, 1);
}

#[tokio::test]
async fn it_cannot_run_with_no_server() {
    for (servers, cause) in [
        (json!({"a": crashing()}), "none of its servers started"),
        (json!({}), "no server that is enabled"),
    ] {
        let config = file(&servers);
        let (code, log) = ending(
            serve(&["--config", config.path().to_str().unwrap()])
                .output()
                .await
                .unwrap(),
        );
        assert!(code == 2 && log.contains(cause), "{log}");
    }
    let (code, log) = ending(
        serve(&["--mcp", "sh -c 'echo No token >&2'"])
            .output()
            .await
            .unwrap(),
    );
    assert!(code == 2 && log.contains("stderr: No token"), "{log}");
}

#[tokio::test]
async fn a_header_reaches_its_server_and_no_log() {
    let server =
        Server::per_request(
            registry("Add a note."),
            async |registry, request| match request.header("x-key") {
                Some("hunter2-right") => Ok((registry, Notes::default())),
                other => Err(ToolError::forbidden(format!("{other:?} is no key."))),
            },
        );
    let listening = server.bind(0).await.unwrap();
    let with = |key| json!({"type": "http", "url": listening.url(), "headers": {"X-Key": key}});
    let config = file(&json!({"right": with("${KEY}-right"), "wrong": with("${KEY}-wrong")}));
    tokio::spawn(listening.serve());
    let mut session =
        Session::start(serve(&["--config", config.path().to_str().unwrap()]).env("KEY", "hunter2"));
    assert_eq!(
        session.names().await,
        ["right_count", "right_add", "right_sign"]
    );
    let (_, log) = session.end().await;
    assert!(
        log.contains("is no key") && !log.contains("hunter2"),
        "{log}"
    );
}

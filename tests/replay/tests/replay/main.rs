//! The recorder, with a scripted server as the real endpoint.

use std::fs;

use serde_json::{Value, json};
use tempfile::NamedTempFile;
use tool_replay::{Reply, Server};

const ANSWER: &str = "data: {\"text\":\"é\"}\n\ndata: [DONE]\n\n";

async fn post(server: &Server, path: &str, body: &Value) -> (u16, String) {
    let client = reqwest::Client::builder().no_proxy().build().unwrap();
    let request = client.post(format!("{}{path}?key=s3cret", server.url()));
    let request = request.bearer_auth("s3cret").body(body.to_string());
    let response = request.send().await.unwrap();
    (response.status().as_u16(), response.text().await.unwrap())
}

fn request() -> Value {
    json!({
        "messages": [{"description": "mine"}],
        "tools": [{"name": "add", "description": "Adds.", "properties": {"description": {"type": "string"}}}],
    })
}

async fn recording() -> NamedTempFile {
    let file = NamedTempFile::new().unwrap();
    let real = Server::script([Reply::events([json!({"text": "é"})]).in_chunks_of(1)]).unwrap();
    let recorder = Server::record(real.url(), file.path()).unwrap();
    assert_eq!(post(&recorder, "/chat", &request()).await.1, ANSWER);
    recorder.finish().unwrap();
    assert_eq!(real.finish().unwrap(), [request()]);
    file
}

#[tokio::test]
async fn a_recording_holds_no_key_and_outlives_a_reworded_description() {
    let file = recording().await;
    assert!(!fs::read_to_string(&file).unwrap().contains("s3cret"));
    let server = Server::replay(&file).unwrap();
    let mut body = request();
    body["tools"][0]["description"] = "Sums.".into();
    body["tools"][0]["properties"]["description"]["description"] = "New.".into();
    assert_eq!(post(&server, "/chat", &body).await, (200, ANSWER.into()));
    server.finish().unwrap();
}

#[tokio::test]
async fn any_other_change_is_refused_and_located() {
    let file = recording().await;
    for place in [
        "/messages/0/description",
        "/tools/0/name",
        "/tools/0/properties/description",
    ] {
        let server = Server::replay(&file).unwrap();
        let mut body = request();
        *body.pointer_mut(place).unwrap() = "other".into();
        assert_eq!(post(&server, "/chat", &body).await.0, 400);
        let fault = server.finish().unwrap_err().to_string();
        assert!(fault.contains(&format!("at {place}: recorded")), "{fault}");
    }
    let server = Server::replay(&file).unwrap();
    let (_, refusal) = post(&server, "/other", &request()).await;
    assert!(refusal.contains("recorded POST /chat, but got POST /other"));
}

#[tokio::test]
async fn too_few_or_too_many_requests_fail() {
    let file = recording().await;
    let fault = Server::replay(&file).unwrap().finish().unwrap_err();
    assert_eq!(fault.to_string(), "replies never asked for: 1");

    let server = Server::replay(&file).unwrap();
    post(&server, "/chat", &request()).await;
    post(&server, "/chat", &request()).await;
    let fault = server.finish().unwrap_err().to_string();
    assert_eq!(fault, "request 2: the recording has no reply left");
}

#[test]
fn a_recording_of_another_version_is_refused() {
    let file = NamedTempFile::new().unwrap();
    fs::write(&file, r#"{"version": 2, "exchanges": []}"#).unwrap();
    let fault = Server::replay(&file).unwrap_err();
    assert!(format!("{fault:#}").ends_with("its version is 2, not 1"));
}

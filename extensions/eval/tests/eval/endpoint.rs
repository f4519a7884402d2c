use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpListener;
use std::sync::Mutex;
use std::thread::{self, JoinHandle};
use std::time::Duration;

use serde_json::json;
use tool_eval::{Endpoint, Error, Eval, Progress, Run};
use tool_replay::{Reply, Server};

use crate::harness::{WEATHER, cases, declared};

const KEY: &str = "made-up-key-0123";
const HELLO: &str = r#"{"choices": [{"message": {"content": "Hello."}}], "content": [{"type": "text", "text": "Hello."}]}"#;

/// A server that can send headers, and gives back the head of each request.
fn serve(answers: Vec<(&'static str, String)>) -> (String, JoinHandle<Vec<String>>) {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("http://{}/v1/", listener.local_addr().unwrap());
    let answer = move |(status, body): (&str, String)| {
        let mut stream = BufReader::new(listener.accept().unwrap().0);
        let mut head = String::new();
        while stream.read_line(&mut head).unwrap() > 2 {}
        let length = head
            .lines()
            .find_map(|line| line.strip_prefix("content-length: "));
        stream
            .read_exact(&mut vec![0; length.unwrap().parse().unwrap()])
            .unwrap();
        let reply = format!(
            "HTTP/1.1 {status}\r\ncontent-length: {}\r\n\r\n{body}",
            body.len()
        );
        stream.get_mut().write_all(reply.as_bytes()).unwrap();
        head
    };
    (
        url,
        thread::spawn(|| answers.into_iter().map(answer).collect()),
    )
}

fn greet(eval: &Eval<'_>) -> Result<Run, Error> {
    eval.run(&declared("set"), &cases(&["no_tool = true"]))
}

#[test]
fn a_busy_endpoint_is_asked_again_when_it_says() {
    let busy = ("429 Busy\r\nretry-after: 0.01", String::new());
    let (url, server) = serve(vec![busy, ("200 OK", HELLO.into())]);
    let waits = Mutex::new(Vec::new());
    let eval = Eval::new(Endpoint::openai(&url, "m")).progress(|progress| {
        if let Progress::Waiting { status, wait, .. } = progress {
            waits.lock().unwrap().push((status, wait.as_millis()));
        }
    });
    assert_eq!(greet(&eval).unwrap().passed().right(), 1);
    assert_eq!(*waits.lock().unwrap(), [(429, 10)]);
    assert!(!server.join().unwrap()[0].contains("authorization"));
}

#[test]
fn a_failing_endpoint_is_an_error_and_not_a_score() {
    for (status, times, body, cause) in [
        ("503 Busy\r\nretry-after: 0", 2, "", "HTTP 503"),
        ("429 Busy\r\nretry-after: 86400", 1, "", "a wait of 86400 s"),
        (
            "307 Moved\r\nlocation: /other",
            1,
            "",
            "redirects are not followed",
        ),
        ("401 No", 1, KEY, "(check the key): [key]"),
        ("200 OK", 1, "<html>", "not JSON"),
        ("200 OK", 1, "[]", "cannot be used"),
    ] {
        let (url, server) = serve(vec![(status, body.into()); times]);
        let eval = Eval::new(Endpoint::openai(&url, "m").key(KEY).retries(1));
        let error = greet(&eval).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
        server.join().unwrap();
    }
}

#[test]
fn the_key_goes_in_its_header_and_into_no_trace() {
    let echo = ("200 OK", HELLO.replace("Hello.", KEY));
    let (url, server) = serve(vec![echo; 2]);
    let traces = tempfile::NamedTempFile::new().unwrap();
    for endpoint in [Endpoint::openai(&url, "m"), Endpoint::anthropic(&url, "m")] {
        let eval = Eval::new(endpoint.key(KEY)).traces(traces.path());
        assert!(!format!("{eval:?} {:?}", greet(&eval).unwrap()).contains(KEY));
    }
    let kept = std::fs::read_to_string(traces).unwrap();
    assert!(kept.contains("[key]") && !kept.contains(KEY));
    let heads = server.join().unwrap();
    assert!(heads[0].starts_with("POST /v1/chat/completions "));
    assert!(heads[0].contains(&format!("authorization: Bearer {KEY}")));
    assert!(heads[1].starts_with("POST /v1/messages "));
    assert!(
        heads[1].contains(&format!("x-api-key: {KEY}")) && heads[1].contains("anthropic-version")
    );
}

#[test]
fn anthropic_gets_its_own_shapes() {
    let call =
        json!({"type": "tool_use", "id": "t", "name": "weather_get", "input": {"city": "Oslo"}});
    let replies = [call, json!({"type": "text", "text": "Rain."})];
    let server =
        Server::script(replies.map(|it| Reply::json(200, &json!({"content": [it]})))).unwrap();
    let case = format!("{WEATHER}\nbad_arguments = {{}}\nthen_stops = true\nresult = 'Wet.'");
    let eval = Eval::new(Endpoint::anthropic(server.url(), "m"));
    let run = eval.run(&declared("set"), &cases(&[&case])).unwrap();
    assert_eq!(run.trials()[0].failure(), None);

    let request = &server.finish().unwrap()[1];
    assert_eq!(
        (&request["system"], &request["max_tokens"]),
        (&json!("Help."), &json!(1024))
    );
    assert!(request["tools"][0]["input_schema"].is_object());
    assert_eq!(request["messages"][2]["content"][0]["is_error"], true);
    assert_eq!(
        request["messages"][4]["content"][0],
        json!({"type": "tool_result", "tool_use_id": "t", "content": "Wet."})
    );
}

#[test]
fn the_request_has_only_the_settings_that_were_given() {
    let server = Server::script([Reply::new(200, "application/json", HELLO)]).unwrap();
    let endpoint = Endpoint::openai(server.url(), "m").max_completion_tokens(9);
    greet(&Eval::new(endpoint)).unwrap();
    let request = &server.finish().unwrap()[0];
    let mut keys = Vec::from_iter(request.as_object().unwrap().keys());
    keys.sort();
    assert_eq!(
        keys,
        ["max_completion_tokens", "messages", "model", "tools"]
    );
}

#[test]
fn an_endpoint_that_is_silent_or_hangs_up_is_not_asked_again() {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("http://{}", listener.local_addr().unwrap());
    let fail = |endpoint| {
        let eval = Eval::new(endpoint).progress(|progress| panic!("{progress}"));
        greet(&eval).unwrap_err().to_string()
    };
    let error = thread::scope(|scope| {
        scope.spawn(|| drop(listener.accept()));
        fail(Endpoint::openai(&url, "m"))
    });
    assert!(error.contains("could not be reached: "), "{error}");
    let error = fail(Endpoint::openai(&url, "m").timeout(Duration::from_millis(50)));
    assert!(
        error.contains("timed out; try again, or raise the timeout"),
        "{error}"
    );
}

//! A server that is busy, stalls, breaks off, or is not a model's at all.

use std::io::Read;
use std::net::TcpListener;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use serde_json::json;
use tool_agent::{Http, Model};
use tool_providers::Format;

use crate::apis::{FORMATS, Reply, WORDS};
use crate::harness::{Turn, failure, model};
use crate::mock::{Answer, End, Mock};

const SHORT: Duration = Duration::from_millis(50);

#[tokio::test]
async fn a_busy_server_is_asked_again_and_the_call_runs_once() {
    for format in FORMATS {
        let mock = Mock::start([
            Answer::json(429, "{}").header("retry-after: 0.01"),
            Reply::call(format).streamed(),
            Answer::json(500, "{}"),
            Answer::nothing(End::Cut),
            Reply::answer(format).streamed(),
        ]);
        let waits = Arc::new(Mutex::new(Vec::new()));
        let log = Arc::clone(&waits);
        let model = model(format, &mock).on_retry(move |error, wait| {
            log.lock().unwrap().push((error.status(), wait.as_millis()));
        });
        let mut turn = Turn::new(format);
        assert_eq!(turn.run(&model).await, Ok(WORDS.concat()), "{format}");
        assert_eq!(turn.notes(), ["2 €"]);
        let expected = [(Some(429), 10), (Some(500), 20), (None, 20)];
        assert_eq!(*waits.lock().unwrap(), expected);
        let requests = mock.requests();
        assert_eq!(requests[0].body, requests[1].body);
    }
}

#[tokio::test]
async fn an_unfinished_reply_runs_no_call_and_the_turn_can_go_on() {
    for format in FORMATS {
        for (end, why) in [
            (End::Proper, "ended before its last event"),
            (End::Cut, "broke off"),
            (End::Stall, "stalled for 50ms"),
        ] {
            let (call, answer) = (Reply::call(format), Reply::answer(format));
            let broken = call.unfinished().end(end);
            let mock = Mock::start([broken, call.streamed(), answer.streamed()]);
            let (patient, mut turn) = (model(format, &mock), Turn::new(format));
            let first = match end {
                End::Stall => patient.clone().idle_timeout(SHORT),
                _ => patient.clone(),
            };
            let error = turn.run(&first).await.unwrap_err();
            assert!(error.contains(why), "{format}: {error}");
            assert!(turn.notes().is_empty());

            assert_eq!(turn.run(&patient).await, Ok(WORDS.concat()), "{format}");
            assert_eq!(turn.notes(), ["2 €"]);
            let requests = mock.requests();
            assert_eq!(requests[0].body, requests[1].body);
        }
    }
}

#[tokio::test]
async fn the_timeout_covers_the_wait_for_a_response_and_its_body() {
    let format = Format::Anthropic;
    let stalled = Reply::call(format).unfinished().end(End::Stall);
    for answer in [Answer::nothing(End::Stall), stalled] {
        let mock = Mock::start([answer]);
        let mut turn = Turn::new(format);
        let error = turn.run(&model(format, &mock).timeout(SHORT)).await;
        assert!(error.unwrap_err().contains("raise Http::timeout"));
        assert!(turn.notes().is_empty());
    }
}

#[tokio::test]
async fn a_failure_says_why_and_only_a_passing_one_is_retried() {
    let unknown = json!({"error": {"message": "no such\n\u{1b}[8m model"}});
    let tomorrow = Answer::json(429, "").header("retry-after: 86400");
    for (answer, attempts, why) in [
        (Answer::json(503, "busy"), 3, "HTTP 503: busy"),
        (Answer::json(400, "bad").end(End::Cut), 1, "HTTP 400: bad"),
        (
            Answer::json(404, unknown),
            1,
            "/v1): no such \\u001b[8m model",
        ),
        (tomorrow, 1, "HTTP 429 (try again in 86400 s)"),
        (Answer::new(200, "text/html", "<p>"), 1, "URL is wrong"),
        (Answer::json(400, "x".repeat(20_000)), 1, "HTTP 400: xxx"),
    ] {
        let mock = Mock::start(vec![answer; 4]);
        let error = failure(&model(Format::OpenAiChat, &mock)).await.to_string();
        assert!(error.contains(why) && error.len() < 500, "{error}");
        assert_eq!(mock.requests().len(), attempts, "{error}");
    }
}

#[tokio::test]
async fn a_response_over_the_limit_is_refused_before_it_ends() {
    for (format, kind) in [
        (Format::OpenAiChat, "application/json"),
        (Format::OpenAiChat, "text/event-stream"),
        (Format::Ollama, "application/x-ndjson"),
    ] {
        let mock = Mock::start([Answer::new(200, kind, "x".repeat(101)).end(End::Stall)]);
        let model = model(format, &mock).max_response_bytes(100);
        let error = Turn::new(format).run(&model).await.unwrap_err();
        assert!(error.contains("over 100 bytes"), "{error}");
    }
}

#[tokio::test]
async fn https_begins_a_handshake_with_no_setup() {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("https://{}", listener.local_addr().unwrap());
    let (sender, received) = std::sync::mpsc::channel();
    std::thread::spawn(move || {
        let (mut stream, mut start) = (listener.accept().unwrap().0, [0; 2]);
        stream.read_exact(&mut start).unwrap();
        sender.send(start).unwrap();
    });
    let error = failure(&Http::new(Format::Anthropic, url, "m").retries(0)).await;
    assert_eq!(received.try_recv(), Ok([22, 3]), "{error}");
}

#[test]
fn another_executor_gets_an_error_and_not_a_panic() {
    let model = model(Format::Ollama, &Mock::start([]));
    let error = pollster::block_on(model.send(json!({}))).unwrap_err();
    assert!(error.to_string().contains("needs tokio"));
}

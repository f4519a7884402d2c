//! A key goes in its header, and nowhere else.

use serde_json::json;
use tool_agent::Http;
use tool_providers::Format;

use crate::apis::{FORMATS, Reply, WORDS, stream};
use crate::harness::{Turn, failure, model, printed};
use crate::mock::{Answer, End, Mock};

const KEY: &str = "made-up/key-0123";

#[tokio::test]
async fn a_key_that_the_server_quotes_is_in_no_error() {
    let error = json!({"error": {"message": format!("{KEY} is wrong")}});
    for format in FORMATS {
        for answer in [
            Answer::json(401, &error),
            Answer::json(401, json!([KEY]).to_string().replace('/', "\\/")),
            Answer::json(400, format!("{}{KEY}", "x".repeat(390))),
            Answer::json(200, &error),
            Answer::json(200, json!({"detail": KEY})),
            Answer::new(200, "text/html", KEY),
            stream(format, std::slice::from_ref(&error)),
        ] {
            let model = model(format, &Mock::start([answer])).key(KEY);
            let error = Turn::new(format).run(&model).await.unwrap_err();
            assert!(error.contains("[key]"), "{format}: {error}");
            assert!(!format!("{error} {model:?}").contains("made-up"), "{error}");
        }
    }
}

#[tokio::test]
async fn nor_is_one_in_a_header_or_the_url() {
    for answer in [
        Answer::json(404, KEY),
        Answer::nothing(End::Cut),
        Answer::json(200, "{").end(End::Cut),
    ] {
        let mock = Mock::start(vec![answer; 2]);
        let in_url = format!("{}/v1?key={}", mock.url, KEY.replace('/', "%2F"));
        for model in [
            Http::new(Format::Gemini, in_url, "m"),
            model(Format::Gemini, &mock).header("x-token", format!("Token {KEY}")),
        ] {
            let error = printed(&failure(&model.clone().retries(0)).await);
            assert!(!format!("{error} {model:?}").contains("made-up"), "{error}");
        }
    }
}

#[tokio::test]
async fn a_word_that_stands_in_for_a_key_is_not_taken_out_of_a_reply() {
    let format = Format::OpenAiChat;
    let mock = Mock::start([Reply::call(format), Reply::answer(format)].map(|it| it.whole()));
    let mut turn = Turn::new(format);
    let answer = turn.run(&model(format, &mock).key("tool_calls")).await;
    assert_eq!(answer, Ok(WORDS.concat()));
    assert!(!mock.requests()[1].body.to_string().contains("[key]"));
}

#[tokio::test]
async fn a_redirect_is_not_followed() {
    let elsewhere = Mock::start([]);
    let moved = Answer::json(307, "").header(&format!("location: {}", elsewhere.url));
    let error = failure(&model(Format::Anthropic, &Mock::start([moved])).key(KEY)).await;
    assert!(error.to_string().contains("give the final URL"), "{error}");
    assert_eq!(error.status(), Some(307));
    assert!(elsewhere.requests().is_empty());
}

#[tokio::test]
async fn a_key_that_cannot_be_a_header_is_refused_unquoted() {
    let mock = Mock::start([]);
    for key in ["made-up\r\nx-other: 1", "made-up\u{200b}"] {
        let error = printed(&failure(&model(Format::Gemini, &mock).key(key)).await);
        assert!(error.contains("copy it again") && !error.contains("made-up"));
    }
    assert!(mock.requests().is_empty());
}

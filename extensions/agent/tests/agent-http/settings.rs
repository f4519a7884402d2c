//! Where each API gets the model's name, the key and the settings.

use serde_json::json;
use tool_agent::{Http, Model};
use tool_providers::Format;

use crate::harness::{failure, model};
use crate::mock::{Answer, Mock, Request};

async fn sent(format: Format, path: &str, set: impl FnOnce(Http) -> Http) -> Request {
    let mock = Mock::start([Answer::json(200, "{}")]);
    let model = set(Http::new(format, format!("{}{path}", mock.url), "m"));
    model.send(json!({})).await.unwrap();
    mock.requests().remove(0)
}

#[tokio::test]
async fn each_api_gets_its_own_path_header_and_fields() {
    let bearer = "authorization: Bearer k";
    for (format, path, header, body) in [
        (
            Format::OpenAiChat,
            "/chat/completions",
            bearer,
            json!({"model": "m", "stream": true, "stream_options": {"include_usage": true}, "max_tokens": 9, "temperature": 0.5}),
        ),
        (
            Format::OpenAiResponses,
            "/responses",
            bearer,
            json!({"model": "m", "stream": true, "max_output_tokens": 9, "temperature": 0.5}),
        ),
        (
            Format::Anthropic,
            "/messages",
            "x-api-key: k\r\nanthropic-version: 2023-06-01",
            json!({"model": "m", "stream": true, "max_tokens": 9, "temperature": 0.5}),
        ),
        (
            Format::Gemini,
            "/models/m:streamGenerateContent?alt=sse",
            "x-goog-api-key: k",
            json!({"generationConfig": {"maxOutputTokens": 9, "temperature": 0.5}}),
        ),
        (
            Format::Ollama,
            "/api/chat",
            bearer,
            json!({"model": "m", "stream": true, "options": {"num_predict": 9, "temperature": 0.5}}),
        ),
    ] {
        let set = |model: Http| model.key(" k\n").max_tokens(9).temperature(0.5);
        let Request { head, body: got } = sent(format, "", set).await;
        assert!(head.starts_with(&format!("POST {path} ")), "{head}");
        assert!(head.contains(&format!("\n{header}\r\n")), "{head}");
        assert_eq!(got, body);
    }
}

#[tokio::test]
async fn only_what_is_required_has_a_default() {
    let plain = json!({"model": "m", "stream": false});
    let limited = json!({"model": "m", "stream": false, "max_tokens": 4096});
    for (format, body) in [
        (Format::OpenAiChat, &plain),
        (Format::OpenAiResponses, &plain),
        (Format::Ollama, &plain),
        (Format::Anthropic, &limited),
        (Format::Gemini, &json!({})),
    ] {
        let request = sent(format, "", |model| model.stream(false).key(" ")).await;
        assert_eq!(request.body, *body);
        assert!(!request.head.contains("authorization") && !request.head.contains("-key"));
    }
}

#[tokio::test]
async fn other_settings_are_merged_and_null_removes_one() {
    let request = sent(Format::Ollama, "", |model| {
        (model.max_tokens(9).setting("model", ()))
            .setting("options", json!({"seed": 1}))
            .key("k")
            .header("Authorization", "Basic b")
    });
    let Request { head, body } = request.await;
    let options = json!({"num_predict": 9, "seed": 1});
    assert_eq!(body, json!({"stream": true, "options": options}));
    assert!(head.contains("authorization: Basic b") && !head.contains("Bearer"));
}

#[tokio::test]
async fn a_url_works_however_much_of_the_path_it_has() {
    let chat = "/v1/chat/completions";
    for (format, given, path) in [
        (Format::OpenAiChat, "/v1/", chat),
        (Format::OpenAiChat, chat, chat),
        (Format::Anthropic, "/a%20b?v=1", "/a%20b/messages?v=1"),
        (Format::Ollama, "/api", "/api/chat"),
        (
            Format::Gemini,
            "/v1/models/",
            "/v1/models/m:generateContent",
        ),
    ] {
        let head = sent(format, given, |model| model.stream(false)).await.head;
        assert!(head.starts_with(&format!("POST {path} ")), "{head}");
    }
}

#[tokio::test]
async fn a_models_name_stays_one_segment_of_the_path() {
    let mock = Mock::start([]);
    failure(&Http::new(Format::Gemini, &mock.url, "models/../a?b").stream(false)).await;
    let head = mock.requests().remove(0).head;
    assert!(head.starts_with("POST /models/..%2Fa%3Fb:gen"), "{head}");
}

#[tokio::test]
async fn a_mistake_in_the_settings_is_named_and_nothing_is_sent() {
    let mock = Mock::start([]);
    let no_scheme = mock.url.replace("http://127.0.0.1", "localhost");
    let ollama = || model(Format::Ollama, &mock);
    for (model, why) in [
        (Http::new(Format::Ollama, no_scheme, "m"), "with http://"),
        (model(Format::Bedrock, &mock), "implement Model"),
        (ollama().temperature(f64::NAN), "finite"),
        (ollama().header("a: b", ""), "header's name"),
    ] {
        let error = failure(&model).await;
        assert!(error.to_string().contains(why), "{error}");
    }
    assert!(mock.requests().is_empty());
}

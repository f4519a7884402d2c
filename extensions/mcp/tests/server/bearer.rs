use axum::Router;
use serde_json::{Value, json};
use tool_mcp::{Bearer, Identity, Server, TokenError};

use crate::client::{BOTH, Client, NEW, OLD, start, text};
use crate::library::{Desk, builder};

const RESOURCE: &str = "https://tools.example/mcp";
const METADATA: &str = "/.well-known/oauth-protected-resource";

#[derive(Clone)]
struct Role(&'static str);

async fn verify(token: String) -> Result<Identity, TokenError> {
    match token.as_str() {
        "ada-1" | "ada-2" => Ok(Identity::new("ada").with_extension(Role("clerk"))),
        "bob-1" => Ok(Identity::new("bob").with_extension(Role("reader"))),
        "narrow" => Err(TokenError::InsufficientScope),
        "outage" => Err(TokenError::Unavailable),
        "bug" => panic!("the verifier has a bug"),
        _ => Err(TokenError::Invalid),
    }
}

fn server(resource: &str) -> Server<Desk> {
    let bearer = Bearer::new(resource, verify).unwrap();
    let bearer = bearer
        .authorization_server("https://login.example")
        .unwrap();
    let server = Server::per_request(builder().build().unwrap(), |registry, request| async move {
        let Role(role) = request.extension().unwrap();
        let user = format!("{} the {role}", request.subject().unwrap());
        Ok((
            registry,
            Desk {
                user,
                ..Desk::default()
            },
        ))
    });
    server.bearer(
        bearer
            .scope("books:read")
            .unwrap()
            .scope("books:write")
            .unwrap(),
    )
}

/// Later headers replace earlier ones.
fn authorize(client: &mut Client, value: &str) {
    client.headers.push(("authorization", value.into()));
}

async fn fetch(url: &str) -> Value {
    let client = Client::new(url, NEW, json!({}));
    let mut reply = client.bare("GET").await;
    assert_eq!(reply.response.headers()["content-type"], "application/json");
    reply.next().await
}

#[tokio::test]
async fn a_good_token_gives_the_closure_its_identity() {
    let url = start(server(RESOURCE)).await;
    for revision in BOTH {
        let mut client = Client::new(&url, revision, json!({}));
        client.headers.push(("host", "tools.example".into()));
        authorize(&mut client, "bearer  ada-1");
        client.initialize().await;
        assert_eq!(
            text(&client.call("whoami", json!({})).await),
            "ada the clerk"
        );
    }
}

#[tokio::test]
async fn any_other_request_gets_its_status_and_challenge() {
    let challenge = |error: &str| {
        let metadata = format!("resource_metadata=\"https://tools.example{METADATA}/mcp\"");
        Some(format!(
            "Bearer {error}{metadata}, scope=\"books:read books:write\""
        ))
    };
    let cases = [
        (None, 401, challenge("")),
        (Some("Bearer"), 401, challenge("")),
        (Some("Basic ada-1"), 401, challenge("")),
        (
            Some("Bearer stale"),
            401,
            challenge("error=\"invalid_token\", "),
        ),
        (
            Some("Bearer narrow"),
            403,
            challenge("error=\"insufficient_scope\", "),
        ),
        (Some("Bearer outage"), 503, None),
        (Some("Bearer bug"), 503, None),
    ];
    let url = start(server(RESOURCE)).await;
    for (authorization, status, challenge) in cases {
        let mut client = Client::new(&url, OLD, json!({}));
        authorization.inspect(|value| authorize(&mut client, value));
        let initialize = client.send("initialize", json!({})).await;
        for reply in [
            initialize,
            client.bare("GET").await,
            client.bare("DELETE").await,
        ] {
            let header = reply.response.headers().get("www-authenticate");
            assert_eq!(
                header.map(|value| value.to_str().unwrap()),
                challenge.as_deref()
            );
            assert_eq!(reply.response.status(), status);
            assert!(!reply.end().await.contains("stale"));
        }
    }
}

#[tokio::test]
async fn the_metadata_needs_no_token() {
    let url = start(server(RESOURCE)).await;
    let expected = json!({
        "resource": RESOURCE,
        "authorization_servers": ["https://login.example"],
        "scopes_supported": ["books:read", "books:write"],
        "bearer_methods_supported": ["header"],
    });
    for path in [METADATA, &format!("{METADATA}/mcp")] {
        assert_eq!(fetch(&url.replace("/mcp", path)).await, expected);
    }
}

#[tokio::test]
async fn a_nested_routers_challenge_leads_to_its_metadata() {
    let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
    let url = format!("http://{}/api/mcp", listener.local_addr().unwrap());
    let app = Router::new().nest("/api", server(&url).into_router());
    tokio::spawn(axum::serve(listener, app).into_future());
    let client = Client::new(&url, NEW, json!({}));
    let reply = client.send("tools/list", json!({})).await;
    let challenge = reply.response.headers()["www-authenticate"]
        .to_str()
        .unwrap();
    assert_eq!(
        fetch(challenge.split('"').nth(1).unwrap()).await["resource"],
        url
    );
}

#[tokio::test]
async fn a_session_answers_only_the_subject_that_opened_it() {
    let mut client = Client::new(&start(server(RESOURCE)).await, OLD, json!({}));
    authorize(&mut client, "Bearer ada-1");
    client.initialize().await;
    authorize(&mut client, "Bearer bob-1");
    assert_eq!(client.status().await, 404);
    for method in ["GET", "DELETE"] {
        assert_eq!(client.bare(method).await.response.status(), 404);
    }
    authorize(&mut client, "Bearer stale");
    assert_eq!(client.status().await, 401);
    authorize(&mut client, "Bearer ada-2");
    assert_eq!(client.status().await, 200);
}

#[test]
fn what_a_challenge_cannot_carry_is_refused_without_being_repeated() {
    let bearer = || Bearer::new(RESOURCE, verify).unwrap();
    let urls = [
        "",
        "/mcp",
        "tools.example",
        "ftp://tools.example",
        "https://ada:secret@tools.example",
    ];
    let suffixes =
        ["?a=b", "#a", "\"", " ", "\r\n", "é"].map(|suffix| format!("{RESOURCE}{suffix}"));
    for url in urls.map(String::from).into_iter().chain(suffixes) {
        assert_eq!(
            Bearer::new(&url, verify).unwrap_err().to_string(),
            "the resource must be an http or https URL in ASCII, with no user, query or fragment"
        );
        assert!(bearer().authorization_server(url).is_err());
    }
    for scope in ["", "read write", "a\"b"] {
        assert!(bearer().scope(scope).is_err());
    }
}

//! The challenge of RFC 6750, and the protected-resource metadata of RFC 9728 that it points to.

use std::fmt;
use std::panic::AssertUnwindSafe;

use axum::Router;
use axum::http::header::{AUTHORIZATION, CONTENT_TYPE, WWW_AUTHENTICATE};
use axum::http::request::Parts;
use axum::http::{HeaderMap, StatusCode, Uri};
use axum::response::{IntoResponse, Response};
use axum::routing::get;
use futures_util::FutureExt;
use futures_util::future::BoxFuture;
use serde_json::json;

use super::identity::{Identity, TokenError};
use crate::error::Error;

const WELL_KNOWN: &str = "/.well-known/oauth-protected-resource";

type Verify = dyn Fn(String) -> BoxFuture<'static, Result<Identity, TokenError>> + Send + Sync;

/// How a [`Server`](crate::Server) checks bearer tokens, and where its clients get them.
///
/// ```
/// use tool_mcp::{Bearer, Identity, TokenError};
///
/// # async fn user_of(_: &str) -> Option<String> { None }
/// let bearer = Bearer::new("https://tools.example.com/mcp", |token| async move {
///     user_of(&token).await.map(Identity::new).ok_or(TokenError::Invalid)
/// })?
/// .authorization_server("https://login.example.com")?
/// .scope("tools")?;
/// # Ok::<(), tool_mcp::Error>(())
/// ```
#[must_use = "it does nothing until it is given to `Server::bearer`"]
pub struct Bearer {
    resource: String,
    pub(crate) host: String,
    metadata_url: String,
    authorization_servers: Vec<String>,
    scopes: Vec<String>,
    verify: Box<Verify>,
}

impl Bearer {
    /// Asks `verify` about the token of every request. `resource` is the URL that clients connect to.
    ///
    /// `verify` must check that the token is genuine, has not expired, and was issued for `resource`.
    /// A panic counts as [`TokenError::Unavailable`].
    ///
    /// # Errors
    /// If `resource` is not an HTTP or HTTPS URL, or has a user, a query or a fragment.
    pub fn new<F, R>(resource: impl Into<String>, verify: F) -> Result<Self, Error>
    where
        F: Fn(String) -> R + Send + Sync + 'static,
        R: Future<Output = Result<Identity, TokenError>> + Send + 'static,
    {
        let resource = resource.into();
        let host = host_of("resource", &resource)?;
        // The metadata is beside `/mcp`, so it is found under whatever prefix the router is nested.
        let base = resource.trim_end_matches('/');
        let metadata_url = match base
            .strip_suffix("/mcp")
            .filter(|base| !base.ends_with(":/"))
        {
            Some(base) => format!("{base}{WELL_KNOWN}/mcp"),
            None => format!("{base}{WELL_KNOWN}"),
        };
        Ok(Self {
            resource,
            host,
            metadata_url,
            authorization_servers: Vec::new(),
            scopes: Vec::new(),
            verify: Box::new(move |token| verify(token).boxed()),
        })
    }

    /// Adds the issuer URL of an authorization server at which clients sign in. With none, a client
    /// must be given its token by hand.
    ///
    /// # Errors
    /// If `issuer` is not an HTTP or HTTPS URL, or has a user, a query or a fragment.
    pub fn authorization_server(mut self, issuer: impl Into<String>) -> Result<Self, Error> {
        let issuer = issuer.into();
        host_of("authorization server", &issuer)?;
        self.authorization_servers.push(issuer);
        Ok(self)
    }

    /// Adds a scope for clients to ask for. It is for `verify` to check that a token has it.
    ///
    /// # Errors
    /// If it is empty, or has a space, a quote, a backslash or anything but ASCII.
    pub fn scope(mut self, scope: impl Into<String>) -> Result<Self, Error> {
        let scope = scope.into();
        if scope.is_empty() || !fits_in_quotes(&scope) {
            return Err(Error::Setting {
                setting: "scope",
                expected: "one word of ASCII, with no quote or backslash",
            });
        }
        self.scopes.push(scope);
        Ok(self)
    }

    /// Serves the metadata at both of the paths where clients look for it.
    pub(crate) fn metadata_routes(&self) -> Router {
        let mut metadata =
            json!({"resource": self.resource, "bearer_methods_supported": ["header"]});
        let lists = [
            ("authorization_servers", &self.authorization_servers),
            ("scopes_supported", &self.scopes),
        ];
        for (name, list) in lists.into_iter().filter(|(_, list)| !list.is_empty()) {
            metadata[name] = json!(list);
        }
        let route = get(([(CONTENT_TYPE, "application/json")], metadata.to_string()));
        Router::new()
            .route(WELL_KNOWN, route.clone())
            .route(&format!("{WELL_KNOWN}/mcp"), route)
    }

    /// Adds the caller's identity to the request's extensions, or gives the response that refuses it.
    pub(crate) async fn authenticate(&self, request: &mut Parts) -> Result<(), Response> {
        let Some(token) = token(&request.headers) else {
            let text = "Send one access token, as \"Authorization: Bearer TOKEN\".";
            return Err(self.challenge(StatusCode::UNAUTHORIZED, "", text.into()));
        };
        let verified = AssertUnwindSafe(async { (self.verify)(token).await }).catch_unwind();
        let error = match verified.await.unwrap_or(Err(TokenError::Unavailable)) {
            Ok(Identity(extensions)) => {
                request.extensions.extend(extensions);
                return Ok(());
            }
            Err(error) => error,
        };
        let text = error.to_string();
        Err(match error {
            TokenError::Invalid => {
                self.challenge(StatusCode::UNAUTHORIZED, "error=\"invalid_token\", ", text)
            }
            TokenError::InsufficientScope => self.challenge(
                StatusCode::FORBIDDEN,
                "error=\"insufficient_scope\", ",
                text,
            ),
            TokenError::Unavailable => (StatusCode::SERVICE_UNAVAILABLE, text).into_response(),
        })
    }

    fn challenge(&self, status: StatusCode, error: &str, text: String) -> Response {
        let mut challenge = format!("Bearer {error}resource_metadata=\"{}\"", self.metadata_url);
        if !self.scopes.is_empty() {
            challenge += &format!(", scope=\"{}\"", self.scopes.join(" "));
        }
        (status, [(WWW_AUTHENTICATE, challenge)], text).into_response()
    }
}

impl fmt::Debug for Bearer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Bearer")
            .field("resource", &self.resource)
            .field("authorization_servers", &self.authorization_servers)
            .field("scopes", &self.scopes)
            .finish_non_exhaustive()
    }
}

fn token(headers: &HeaderMap) -> Option<String> {
    let mut values = headers.get_all(AUTHORIZATION).iter();
    let value = values.next().filter(|_| values.next().is_none())?;
    let (scheme, token) = value.to_str().ok()?.trim().split_once(' ')?;
    let is_bearer = scheme.eq_ignore_ascii_case("bearer");
    is_bearer.then(|| token.trim_start().to_owned())
}

fn host_of(setting: &'static str, url: &str) -> Result<String, Error> {
    let plain = fits_in_quotes(url) && !url.contains(['?', '#']);
    let uri = url.parse::<Uri>().ok().filter(|uri| {
        plain
            && matches!(uri.scheme_str(), Some("http" | "https"))
            && uri
                .authority()
                .is_some_and(|host| !host.as_str().contains('@'))
    });
    let host = uri.and_then(|uri| uri.host().map(str::to_owned));
    host.ok_or(Error::Setting {
        setting,
        expected: "an http or https URL in ASCII, with no user, query or fragment",
    })
}

fn fits_in_quotes(text: &str) -> bool {
    text.bytes()
        .all(|byte| byte.is_ascii_graphic() && !matches!(byte, b'"' | b'\\'))
}

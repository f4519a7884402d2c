use std::fmt;

use axum::http::request::Parts;
use axum::http::{Extensions, HeaderMap};

/// What [`Server::per_request`](crate::Server::per_request) knows of a request. On stdio it is empty.
#[derive(Clone)]
pub struct Request {
    headers: HeaderMap,
    extensions: Extensions,
}

impl Request {
    pub(crate) fn new(http: Option<Parts>) -> Self {
        let (headers, extensions) = http
            .map(|parts| (parts.headers, parts.extensions))
            .unwrap_or_default();
        Self {
            headers,
            extensions,
        }
    }

    /// The first HTTP header of this name, in any case, if its value is visible ASCII.
    pub fn header(&self, name: &str) -> Option<&str> {
        self.headers.get(name)?.to_str().ok()
    }

    /// What a middleware put in the HTTP request's extensions, such as the user it signed in.
    pub fn extension<T: Send + Sync + 'static>(&self) -> Option<&T> {
        self.extensions.get()
    }
}

// Header values hold credentials.
impl fmt::Debug for Request {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Request")
            .field("headers", &self.headers.keys().collect::<Vec<_>>())
            .finish_non_exhaustive()
    }
}

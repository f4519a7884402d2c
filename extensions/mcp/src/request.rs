use std::fmt;

use axum::http::request::Parts;

use crate::auth::identity::Subject;

/// What [`Server::per_request`](crate::Server::per_request) knows of a request. On stdio it is empty.
///
/// ```
/// use tool_mcp::Server;
/// use tool_runtime::{Registry, ToolError};
///
/// struct User(String);
///
/// # fn serve(registry: Registry<User>) -> Server<User> {
/// Server::per_request(registry, |registry, request| async move {
///     match request.subject() {
///         Some(name) => Ok((registry, User(name.to_owned()))),
///         None => Err(ToolError::forbidden("Nobody is signed in.")),
///     }
/// })
/// # }
/// ```
#[derive(Clone)]
pub struct Request {
    pub(crate) http: Option<Box<Parts>>,
}

impl Request {
    /// The first HTTP header of this name, in any case, if its value is visible ASCII.
    pub fn header(&self, name: &str) -> Option<&str> {
        self.http.as_ref()?.headers.get(name)?.to_str().ok()
    }

    /// Who the request's [bearer token](crate::Server::bearer) belongs to.
    pub fn subject(&self) -> Option<&str> {
        self.extension().map(|Subject(name)| name.as_str())
    }

    /// What a middleware or an [`Identity`](crate::Identity) put in the HTTP request's extensions.
    pub fn extension<T: Send + Sync + 'static>(&self) -> Option<&T> {
        self.http.as_ref()?.extensions.get()
    }
}

// Header values hold credentials.
impl fmt::Debug for Request {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let names = self.http.iter().flat_map(|http| http.headers.keys());
        f.debug_struct("Request")
            .field("headers", &names.collect::<Vec<_>>())
            .finish_non_exhaustive()
    }
}

//! The `Host`s and `Origin`s that are answered, so that a web page cannot reach a local server.

use axum::http::Uri;
use rmcp::transport::StreamableHttpServerConfig;

const LOOPBACK: [&str; 3] = ["localhost", "127.0.0.1", "[::1]"];

/// Neither list is ever empty, which rmcp would read as "allow all".
#[derive(Debug)]
pub(crate) struct Allowlist {
    hosts: Vec<String>,
    origins: Vec<String>,
}

impl Allowlist {
    pub(crate) fn loopback() -> Self {
        let origins = |host| ["http", "https"].map(|scheme| format!("{scheme}://{host}:*"));
        Self {
            hosts: LOOPBACK.map(String::from).into(),
            origins: LOOPBACK.into_iter().flat_map(origins).collect(),
        }
    }

    pub(crate) fn add_host(&mut self, host: String) {
        self.hosts.push(host);
    }

    pub(crate) fn add_origin(&mut self, origin: &str) {
        self.origins
            .push(with_port(origin).unwrap_or_else(|| origin.to_owned()));
    }

    pub(super) fn into_config(self) -> StreamableHttpServerConfig {
        StreamableHttpServerConfig::default()
            .with_allowed_hosts(self.hosts)
            .with_allowed_origins(self.origins)
    }
}

/// To rmcp an origin with no port means any port; to a browser it means the scheme's own.
fn with_port(origin: &str) -> Option<String> {
    let uri: Uri = origin.trim().to_ascii_lowercase().parse().ok()?;
    let (scheme, host) = (uri.scheme_str()?, uri.host()?);
    let port = match scheme {
        "http" => 80,
        "https" => 443,
        _ => return None,
    };
    (uri.authority()?.as_str() == host).then(|| format!("{scheme}://{host}:{port}"))
}

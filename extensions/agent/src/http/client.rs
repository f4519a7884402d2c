//! A reqwest client whose TLS needs no setup by the program.

use std::net::IpAddr;
use std::sync::Arc;

use reqwest::redirect::Policy;
use reqwest::{Client, Url};
use rustls::crypto::{CryptoProvider, ring};
use rustls::{ClientConfig, RootCertStore};
use rustls_platform_verifier::BuilderVerifierExt;

pub(super) fn build(url: &Url) -> Result<Client, String> {
    let tls = tls(url).map_err(|error| {
        format!("HTTPS cannot be set up ({error}); install the system's CA certificates")
    })?;
    let mut builder = Client::builder()
        .tls_backend_preconfigured(tls)
        .user_agent(concat!("tool-agent/", env!("CARGO_PKG_VERSION")))
        // A redirect would carry the key and the conversation to a host that nobody named.
        .redirect(Policy::none());
    // A proxy from the environment would reach its own loopback, and not ours.
    if is_loopback(url.host_str().unwrap_or_default()) {
        builder = builder.no_proxy();
    }
    (builder.build()).map_err(|error| format!("the HTTP client cannot be set up: {error}"))
}

/// Uses the program's provider if it has installed one, and never installs one for it.
fn tls(url: &Url) -> Result<ClientConfig, rustls::Error> {
    #[allow(deprecated, reason = "the other provider takes minutes to compile")]
    let provider = (CryptoProvider::get_default().cloned())
        .unwrap_or_else(|| Arc::new(ring::default_provider()));
    let builder =
        ClientConfig::builder_with_provider(provider).with_safe_default_protocol_versions()?;
    let builder = match url.scheme() {
        "https" => builder.with_platform_verifier()?,
        // Plain HTTP must work in a container that has no certificates.
        _ => builder.with_root_certificates(RootCertStore::empty()),
    };
    Ok(builder.with_no_client_auth())
}

fn is_loopback(host: &str) -> bool {
    let address = host.trim_matches(['[', ']']).parse::<IpAddr>();
    host == "localhost" || address.is_ok_and(|address| address.is_loopback())
}

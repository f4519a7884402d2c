//! A server's URL and the user's headers, checked once.

use std::net::IpAddr;
use std::sync::Arc;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use reqwest::header::{HeaderMap, HeaderName, HeaderValue};
use reqwest::{Method, RequestBuilder, Url, redirect};
use rustls::crypto::{CryptoProvider, ring};
use rustls_platform_verifier::BuilderVerifierExt;

use crate::client::error::{ClientError, ClientErrorKind};
use crate::client::secrets::Secrets;

const MAX_REDIRECTS: usize = 3;

#[derive(Clone)]
pub(in crate::client) struct Endpoint {
    client: reqwest::Client,
    url: Url,
    headers: HeaderMap,
}

impl Endpoint {
    /// No error repeats the URL or a header, since either may hold a secret.
    pub(in crate::client) fn new(
        url: &str,
        given: &[(String, String)],
        secrets: &mut Secrets,
    ) -> Result<Self, ClientError> {
        let url = Url::parse(url).map_err(|why| invalid(format!("the URL is not valid: {why}")))?;
        if !matches!(url.scheme(), "http" | "https") {
            return Err(invalid("the URL must start with http:// or https://"));
        }
        add_secrets(&url, secrets);
        let mut headers = HeaderMap::new();
        for (index, (name, value)) in given.iter().enumerate() {
            let Ok(name) = HeaderName::try_from(name.trim()) else {
                let place = index + 1;
                return Err(invalid(format!("the name of header {place} is not valid")));
            };
            secrets.add(value, 4);
            let mut value = HeaderValue::try_from(value.trim()).map_err(|_| {
                invalid(format!(
                    "the header `{name}` holds a line break or another control character"
                ))
            })?;
            value.set_sensitive(true);
            let added = headers.try_append(name, value);
            added.map_err(|_| invalid("there are too many headers"))?;
        }
        let mut client = reqwest::Client::builder()
            .tls_backend_preconfigured(
                tls(&url).map_err(|why| invalid(format!("cannot set up TLS: {why}")))?,
            )
            .user_agent(concat!(
                env!("CARGO_PKG_NAME"),
                "/",
                env!("CARGO_PKG_VERSION")
            ))
            .retry(reqwest::retry::never())
            .redirect(same_origin(&url));
        if is_loopback(&url) {
            client = client.no_proxy();
        }
        let client = client.build();
        let client = client.map_err(|why| invalid(format!("cannot set up HTTP: {why}")))?;
        Ok(Self {
            client,
            url,
            headers,
        })
    }

    pub(super) fn request(&self, method: Method) -> RequestBuilder {
        let request = self.client.request(method, self.url.clone());
        request.headers(self.headers.clone())
    }

    /// The part of the URL that is safe to show.
    pub(super) fn origin(&self) -> String {
        self.url.origin().ascii_serialization()
    }
}

fn invalid(message: impl Into<String>) -> ClientError {
    ClientError::new(ClientErrorKind::InvalidSetting, message)
}

/// Hosted servers put a key in any part of a URL.
fn add_secrets(url: &Url, secrets: &mut Secrets) {
    if let Some(password) = url.password() {
        secrets.add(password, 4);
        secrets.add(
            &STANDARD.encode(format!("{}:{password}", url.username())),
            4,
        );
    }
    secrets.add(url.username(), 8);
    for (_, value) in url.query_pairs() {
        secrets.add(&value, 8);
    }
    for as_written in url.query().unwrap_or_default().split('&') {
        secrets.add(as_written, 8);
    }
    for segment in url.path().split('/') {
        secrets.add(segment, 16);
    }
}

/// The provider is not installed for the process, since that choice is the program's.
fn tls(url: &Url) -> Result<rustls::ClientConfig, rustls::Error> {
    let provider = CryptoProvider::get_default().cloned();
    #[allow(deprecated, reason = "the other provider takes minutes to compile")]
    let provider = provider.unwrap_or_else(|| Arc::new(ring::default_provider()));
    let config = rustls::ClientConfig::builder_with_provider(provider);
    let config = config.with_safe_default_protocol_versions()?;
    let config = match url.scheme() {
        "https" => config.with_platform_verifier()?,
        // Plain HTTP must work on a system that has no certificates.
        _ => config.with_root_certificates(rustls::RootCertStore::empty()),
    };
    Ok(config.with_no_client_auth())
}

/// Headers go to no other origin, and only a redirect that keeps the request is followed.
fn same_origin(url: &Url) -> redirect::Policy {
    let origin = url.origin();
    redirect::Policy::custom(move |attempt| {
        let keeps_request = matches!(attempt.status().as_u16(), 307 | 308);
        if keeps_request
            && attempt.url().origin() == origin
            && attempt.previous().len() <= MAX_REDIRECTS
        {
            attempt.follow()
        } else {
            attempt.stop()
        }
    })
}

fn is_loopback(url: &Url) -> bool {
    let host = url.host_str().unwrap_or_default().trim_matches(['[', ']']);
    host == "localhost"
        || host
            .parse()
            .is_ok_and(|address: IpAddr| address.is_loopback())
}

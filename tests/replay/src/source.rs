//! Where replies come from.

use std::collections::VecDeque;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use axum::body::Bytes;
use axum::http::header::{ACCEPT_ENCODING, CONTENT_TYPE, HOST};
use axum::http::request::Parts;

use crate::compare;
use crate::recording::{self, Exchange, Request};
use crate::reply::Reply;

pub(crate) enum Source {
    Script(VecDeque<Reply>),
    Replay(VecDeque<Exchange>),
    Record {
        upstream: String,
        file: PathBuf,
        exchanges: Vec<Exchange>,
    },
}

impl Source {
    pub(crate) async fn answer(
        &mut self,
        request: Request,
        head: Parts,
        body: Bytes,
    ) -> Result<Reply> {
        match self {
            Self::Script(replies) => replies.pop_front().context("the script has no reply left"),
            Self::Replay(exchanges) => {
                let next = (exchanges.pop_front()).context("the recording has no reply left")?;
                compare::check(&next.request, &request)
                    .context("it is not the recorded one (TOOL_REPLAY_RECORD=URL records anew)")?;
                Ok(next.reply)
            }
            Self::Record {
                upstream,
                exchanges,
                ..
            } => {
                let reply = forward(upstream, head, body).await?;
                exchanges.push(Exchange {
                    request,
                    reply: reply.clone(),
                });
                Ok(reply)
            }
        }
    }

    pub(crate) fn finish(&self) -> Result<()> {
        let left = match self {
            Self::Script(replies) => replies.len(),
            Self::Replay(exchanges) => exchanges.len(),
            Self::Record {
                file, exchanges, ..
            } => return recording::save(file, exchanges),
        };
        ensure!(left == 0, "replies never asked for: {left}");
        Ok(())
    }
}

async fn forward(upstream: &str, mut head: Parts, body: Bytes) -> Result<Reply> {
    head.headers.remove(HOST);
    head.headers.remove(ACCEPT_ENCODING);
    // The request goes to the endpoint that was named, and nowhere else.
    let client = reqwest::Client::builder()
        .no_proxy()
        .redirect(reqwest::redirect::Policy::none())
        .build()?;
    let path = head.uri.path_and_query().map_or("", |path| path.as_str());
    let request = client.request(head.method, format!("{upstream}{path}"));
    let sent = request.headers(head.headers).body(body).send().await;
    let response = sent.map_err(reqwest::Error::without_url)?;
    let status = response.status().as_u16();
    let content_type = match response.headers().get(CONTENT_TYPE) {
        Some(value) => value.to_str()?.to_owned(),
        None => "text/plain".to_owned(),
    };
    let body = response.bytes().await?;
    let text = str::from_utf8(&body).context("only text can be recorded")?;
    Ok(Reply::new(status, &content_type, text))
}

//! The agent behind the page. Each request restores the chat, so a restart loses nothing.

use std::future::ready;
use std::sync::{Arc, Mutex};

use anyhow::{Context, Result, bail};
use axum::body::Body;
use axum::extract::State;
use axum::http::{StatusCode, header};
use axum::response::IntoResponse;
use axum::routing::get;
use axum::{Json, Router};
use futures_util::{StreamExt, stream};
use serde::Deserialize;
use serde_json::{Value, json};
use shop::{Db, Session};
use tokio::sync::mpsc::{UnboundedSender, unbounded_channel};
use tool_agent::{Agent, Chat, Event, Format, Model, Step};
use tool_runtime::{Decision, Registry, escape_hidden};

use super::saved::{Entry, SavedChat};

struct Desk<M> {
    agent: Agent<Session>,
    session: Session,
    model: M,
    about_model: String,
    /// Requests take turns at it.
    saved: tokio::sync::Mutex<SavedChat>,
}

#[derive(Deserialize)]
#[serde(tag = "action", rename_all = "snake_case")]
enum Action {
    Say { text: String },
    Approve { token: String },
    Edit { token: String, arguments: String },
    Deny { token: String },
    Resume,
    Restart,
}

pub(super) fn routes<M: Model + Send + 'static>(
    registry: &Registry<Session>,
    session: &Session,
    db: Db,
    model: M,
    about_model: String,
) -> Result<Router> {
    let desk = Desk {
        agent: Agent::new(registry.clone(), Format::OpenAiChat).system("You help a shop's staff."),
        session: session.clone(),
        model,
        about_model,
        saved: SavedChat::open(db)?.into(),
    };
    let router = Router::new().route("/chat", get(view::<M>).post(act::<M>));
    Ok(router.with_state(Arc::new(desk)))
}

async fn view<M>(State(desk): State<Arc<Desk<M>>>) -> Result<Json<Value>, (StatusCode, String)> {
    let restored = desk.restore(&*desk.saved.lock().await);
    let (chat, entries) =
        restored.map_err(|error| (StatusCode::INTERNAL_SERVER_ERROR, error.to_string()))?;
    // Hidden characters could make a card show something other than what would run.
    let cards = chat.pending().into_iter().map(|pending| {
        json!({
            "token": pending.token(),
            "tool": pending.tool(),
            "reason": escape_hidden(pending.reason()),
            "arguments": escape_hidden(&format!("{:#}", pending.arguments())),
        })
    });
    let cards: Vec<_> = cards.collect();
    Ok(Json(
        json!({"model": desk.about_model, "entries": entries, "cards": cards}),
    ))
}

/// Answers with an entry on each line, as they happen. Another site cannot approve: it can neither
/// read a token, nor send the content type that `Json` insists on.
async fn act<M: Model + Send + 'static>(
    State(desk): State<Arc<Desk<M>>>,
    Json(action): Json<Action>,
) -> impl IntoResponse {
    let (page, mut entries) = unbounded_channel();
    // In a task of its own, the run goes on if the page is closed.
    tokio::spawn(async move {
        if let Err(error) = desk.run(action, &page).await {
            tracing::warn!("{}", escape_hidden(&format!("{error:#}")));
            let text = error.to_string();
            let _ = page.send(Entry::Problem { text });
        }
    });
    let lines = stream::poll_fn(move |context| entries.poll_recv(context))
        .map(|entry| serde_json::to_string(&entry).map(|json| json + "\n"));
    let kind = [(header::CONTENT_TYPE, "application/x-ndjson")];
    (kind, Body::from_stream(lines))
}

impl<M> Desk<M> {
    fn restore(&self, saved: &SavedChat) -> Result<(Chat<Session>, Vec<Entry>)> {
        Ok(match saved.load()? {
            Some((state, entries)) => (self.agent.restore(state)?, entries),
            None => (self.agent.chat(), Vec::new()),
        })
    }
}

impl<M: Model> Desk<M> {
    async fn run(&self, action: Action, page: &UnboundedSender<Entry>) -> Result<()> {
        let saved = self.saved.lock().await;
        if let Action::Restart = action {
            return saved.delete();
        }
        let (mut chat, entries) = self.restore(&saved)?;
        let entries = Mutex::new(entries);
        let show = |entry: Option<Entry>| {
            let Some(entry) = entry else { return };
            let _ = page.send(entry.clone());
            let mut entries = entries.lock().unwrap();
            match (entries.last_mut(), entry) {
                (Some(Entry::Model { text }), Entry::Model { text: more }) => text.push_str(&more),
                (_, entry) => entries.push(entry),
            }
        };
        show(apply(action, &mut chat)?);
        let run = (chat.run(&self.model, &self.session))
            .on_event(|event| show(entry(event)))
            .checkpoint(|state| ready(saved.save(state, entries.lock().unwrap().clone())));
        match run.await? {
            Step::Stopped(limit) => bail!("{limit}; send a message to go on"),
            Step::Refused(_) => bail!("the model declined to answer"),
            _ => Ok(()),
        }
    }
}

fn apply(action: Action, chat: &mut Chat<Session>) -> Result<Option<Entry>> {
    let (token, decision, word) = match action {
        Action::Say { text } if !text.trim().is_empty() => {
            chat.say(&text);
            return Ok(Some(Entry::User { text }));
        }
        Action::Approve { token } => (token, Decision::Approve, "Approved"),
        Action::Deny { token } => (token, Decision::Deny(String::new()), "Denied"),
        Action::Edit { token, arguments } => match serde_json::from_str(&arguments) {
            Ok(arguments) => (token, Decision::Edit(arguments), "Edited"),
            Err(error) => bail!("the edit is not JSON: {error}"),
        },
        _ => return Ok(None),
    };
    let pending = chat.pending().into_iter().find(|it| it.token() == token);
    let pending = pending.context("that call no longer waits for a decision")?;
    chat.decide(&token, decision)?;
    let text = escape_hidden(&format!("{word}: {}", pending.reason()));
    Ok(Some(Entry::Decision { text }))
}

fn entry(event: Event) -> Option<Entry> {
    Some(match event {
        Event::Text(text) => Entry::Model { text },
        Event::CallBegun { tool, .. } => Entry::Call {
            text: escape_hidden(&format!("Calling {tool}…")),
        },
        Event::Result { call, outcome, .. } => Entry::Result {
            call: escape_hidden(&format!("{} {}", call.tool(), call.arguments())),
            text: outcome.text().to_owned(),
            failed: outcome.is_error(),
        },
        _ => return None,
    })
}

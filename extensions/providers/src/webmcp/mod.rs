//! WebMCP: a page offers tools to the browser's agent, and their calls go to your endpoint.
//!
//! Serve the [`script`] with the page. At the endpoint, read a [`Request`] from the body, run its
//! call with the signed-in user's context, and answer with [`reply`]. The
//! [manual](crate::manual::webmcp) covers approval, events and limits.

use serde::Deserialize;
use serde_json::{Value, json};
use tool_runtime::{Call, Decision, Declaration, Effect, Outcome};

/// A script that registers `declarations` in a page, and posts their calls to `endpoint`.
///
/// It does nothing unless the page's `location.host` is `host`, such as `shop.example` or
/// `127.0.0.1:8080`. It may be run twice, and may be put inline in a `<script>` element.
///
/// ```
/// # use tool_providers::webmcp;
/// # use tool_runtime::{Registry, tool, tools};
/// # /// Tell the seconds since the start.
/// # #[tool(read_only, name = "system.uptime")]
/// # fn uptime() -> u64 { 42 }
/// # let registry: Registry = Registry::new(tools![uptime])?;
/// let script = webmcp::script(registry.declarations(), "localhost:8000", "/tools");
/// let page = format!("<h1>Status</h1><script>{script}</script>");
/// assert!(page.contains("system.uptime"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn script(declarations: &[Declaration], host: &str, endpoint: &str) -> String {
    let tools: Vec<_> = declarations.iter().map(tool).collect();
    let configuration = json!({"host": host, "endpoint": endpoint, "tools": tools});
    // It goes as a string to parse, since a key named `__proto__` is special in an object literal.
    let mut literal = Value::from(configuration.to_string()).to_string();
    for special in ['<', '>', '&', '\u{2028}', '\u{2029}'] {
        literal = literal.replace(special, &format!("\\u{:04x}", u32::from(special)));
    }
    include_str!("register.js").replacen("\"CONFIGURATION\"", &literal, 1)
}

fn tool(declaration: &Declaration) -> Value {
    // The browser refuses an empty description.
    let description = Some(declaration.description()).filter(|text| !text.is_empty());
    let mut tool = json!({
        "name": declaration.name(),
        "description": description.unwrap_or(declaration.name()),
        "inputSchema": declaration.input_schema(),
        "annotations": {
            "readOnlyHint": declaration.is_read_only(),
            "consequentialHint": declaration.effect() == Effect::Destructive || declaration.needs_confirmation(),
            "untrustedContentHint": !declaration.is_closed_world(),
        },
    });
    if let Some(title) = declaration.title() {
        tool["title"] = title.into();
    }
    tool
}

/// The JSON body that the script posts.
#[derive(Deserialize)]
pub struct Request {
    name: String,
    #[serde(default)]
    arguments: Value,
    /// Added by the script once the person has answered. The agent writes only `arguments`.
    decision: Option<UserDecision>,
}

#[derive(Deserialize)]
struct UserDecision {
    token: String,
    approve: bool,
}

impl Request {
    /// The call to give to `Registry::call_one`.
    pub fn into_call(self) -> Call {
        let call = Call::new(self.name, self.arguments);
        let Some(UserDecision { token, approve }) = self.decision else {
            return call;
        };
        match approve {
            true => call.with_decision(token, Decision::Approve),
            false => call.with_decision(token, Decision::Deny(String::new())),
        }
    }
}

impl std::fmt::Debug for Request {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Request")
            .field("name", &self.name)
            .finish_non_exhaustive()
    }
}

/// The JSON body to answer with: `text`, `isError`, and where there is one, `json`, `_meta` or `pending`.
/// A result that was cut has `isCut`. The script gives the agent only the text.
///
/// ```
/// # use tool_providers::webmcp;
/// # use tool_runtime::{Registry, tool, tools};
/// # /// Tell the seconds since the start.
/// # #[tool(read_only, name = "system.uptime")]
/// # fn uptime() -> u64 { 42 }
/// # let registry: Registry = Registry::new(tools![uptime])?;
/// let request: webmcp::Request = serde_json::from_str(r#"{"name": "system.uptime", "arguments": {}}"#)?;
/// let outcome = pollster::block_on(registry.call_one(&(), request.into_call()));
/// assert_eq!(webmcp::reply(&outcome)["text"], "42");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn reply(outcome: &Outcome) -> Value {
    let mut reply = json!({"text": outcome.text(), "isError": outcome.is_error()});
    if let Some(value) = outcome.json() {
        reply["json"] = value.clone();
    }
    if let Some(meta) = outcome.meta() {
        reply["_meta"] = meta.clone().into();
    }
    if outcome.is_cut() {
        reply["isCut"] = true.into();
    }
    if let Some(pending) = outcome.pending() {
        reply["pending"] = json!(pending);
    }
    reply
}

//! The list of tools that a person has reviewed. It has each under the name by which it is served.

use std::path::Path;

use serde_json::{Value, json};
use tool_runtime::{Declaration, Registry};

use super::upstream::Upstreams;

pub(super) fn read(path: &Path) -> anyhow::Result<Vec<Declaration>> {
    Ok(tool_review::read_path(path)?)
}

/// The tools of `registry` as their servers declare them, but for the prefix.
pub(super) async fn list(upstreams: &Upstreams, registry: &Registry<()>) -> anyhow::Result<Value> {
    let mut tools = Vec::new();
    for upstream in &upstreams.servers {
        for mut tool in upstream.client.list().await? {
            let name = tool["name"]
                .as_str()
                .map(|name| format!("{}{name}", upstream.prefix));
            let is_served = |name: &String| {
                upstream.names.contains(name) && registry.declaration(name).is_some()
            };
            if let Some(name) = name.filter(is_served) {
                tool["name"] = name.into();
                tools.push(tool);
            }
        }
    }
    // A saved list then changes only when a tool does.
    tools.sort_by(|a, b| a["name"].as_str().cmp(&b["name"].as_str()));
    Ok(json!({"version": 1, "tools": tools}))
}

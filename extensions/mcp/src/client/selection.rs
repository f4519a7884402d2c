//! Decides which of a server's tools can be registered, and how much of what they declare counts.

use std::collections::HashMap;
use std::fmt;

use serde_json::{Value, from_value, json};
use tool_runtime::{Declaration, Registry, Tool};
use tool_schema::meta;
use tool_schema::raw::members;
use tool_schema::text::{escape_truncated, list};

/// A tool of the server's that is not offered. Its `Display` names the tool and the reason.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct LeftOut {
    name: String,
    reason: String,
}

impl LeftOut {
    /// The server's name for it; empty if it has none.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Why, on one line.
    pub fn reason(&self) -> &str {
        &self.reason
    }
}

impl fmt::Display for LeftOut {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let name = escape_truncated(&self.name, 100);
        write!(f, "tool `{name}` is left out: {}", self.reason)
    }
}

#[derive(Debug, Clone, Default)]
pub(super) struct Selection {
    pub(super) trust_hints: bool,
    pub(super) prefix: String,
    pub(super) pinned: Option<Vec<Declaration>>,
}

impl Selection {
    /// Gives each usable tool as it was listed and as it is registered, and then the rest.
    pub(super) fn apply(&self, listed: Vec<Value>) -> (Vec<(Value, Declaration)>, Vec<LeftOut>) {
        let name_of = |tool: &Value| tool["name"].as_str().unwrap_or_default().to_owned();
        let mut counts = HashMap::<String, usize>::new();
        for tool in &listed {
            *counts.entry(name_of(tool)).or_default() += 1;
        }
        let pinned = || self.pinned.iter().flatten();
        let pins: HashMap<_, _> = pinned().map(|pin| (pin.name(), pin)).collect();
        let (mut usable, mut left_out) = (Vec::new(), Vec::new());
        let mut leave_out = |name, reason: &str| {
            left_out.push(LeftOut {
                name,
                reason: escape_truncated(reason, 500),
            });
        };
        for tool in listed {
            let name = name_of(&tool);
            match self.admit(&tool, counts[&name], pins.get(name.as_str()).copied()) {
                Ok(declaration) => usable.push((tool, declaration)),
                Err(reason) => leave_out(name, &reason),
            }
        }
        for pin in pinned().filter(|pin| !counts.contains_key(pin.name())) {
            leave_out(
                pin.name().to_owned(),
                "it is pinned, but the server no longer lists it",
            );
        }
        (usable, left_out)
    }

    fn admit(
        &self,
        tool: &Value,
        count: usize,
        pin: Option<&Declaration>,
    ) -> Result<Declaration, String> {
        let malformed = |why| format!("its declaration is malformed: {why}");
        let declared: Declaration = from_value(tool.clone()).map_err(malformed)?;
        if count > 1 {
            return Err(format!("the server lists {count} tools with this name"));
        }
        match pin {
            None if self.pinned.is_some() => return Err("it is not in the pinned list".to_owned()),
            Some(pin) if *pin != declared => {
                let keys = changed_keys(&json!(pin), &json!(declared));
                return Err(format!(
                    "it differs from the pinned list in {keys}; review it, and save the list again"
                ));
            }
            _ => {}
        }
        let declaration: Declaration =
            from_value(self.without_claims(tool.clone())).map_err(malformed)?;
        // Only a build knows all that a registry refuses.
        let trial = Tool::dynamic(declaration.clone(), |(), _| async { Ok(Value::Null) });
        match Registry::new(tool_runtime::Tools::from(trial).prefix(&self.prefix)) {
            Ok(_) => Ok(declaration),
            Err(error) => {
                let label = format!("tool `{}{}`: ", self.prefix, declaration.name());
                Err(error.to_string().replace(&label, ""))
            }
        }
    }

    /// Removes what would let a server choose how its own tools are guarded.
    fn without_claims(&self, mut tool: Value) -> Value {
        let mut keep = |field: &str, keeps: &dyn Fn(&str) -> bool| {
            if let Some(Value::Object(entries)) = tool.get_mut(field) {
                entries.retain(|key, _| keeps(key));
                if entries.is_empty() {
                    tool[field] = Value::Null;
                }
            }
        };
        keep("_meta", &|key| !key.starts_with(meta::PREFIX));
        keep("annotations", &|key| self.trust_hints || key == "title");
        if let Some(fields) = tool.as_object_mut() {
            // The client waits for a task, so to its callers every tool is a plain one.
            fields.retain(|key, _| key != "execution");
        }
        tool
    }
}

fn changed_keys(old: &Value, new: &Value) -> String {
    let added = members(Some(new)).filter(|(key, _)| old.get(key).is_none());
    let changed = members(Some(old)).filter(|(key, value)| new.get(key) != Some(value));
    list(changed.chain(added).map(|(key, _)| key))
}

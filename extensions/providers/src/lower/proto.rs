//! JSON Schema as Gemini's `Schema` message spells it.

use serde_json::Value;

use super::walk::{Node, append, into_node, is, properties, take};
use super::{Lowering, Unfit};

pub(super) fn spell(tool: &mut Lowering) -> Result<(), Unfit> {
    tool.each(|_, node, path| {
        while let Some(Value::Array(mut branches)) = take(node, "anyOf") {
            if branches.iter().any(|branch| branch["type"] != "null") {
                let count = branches.len();
                branches.retain(|branch| branch["type"] != "null");
                if branches.len() < count {
                    node.insert("nullable".into(), true.into());
                }
            }
            // Vertex takes nothing beside `anyOf`, so the first branch speaks for all.
            if let Some(Value::Object(first)) = branches.first_mut() {
                hand_down(std::mem::take(node), first);
            }
            if branches.len() > 1 {
                node.insert("anyOf".into(), branches.into());
                break;
            }
            *node = branches.pop().map(into_node).unwrap_or_default();
        }
        if is(node, "object") && !path.is_empty() && properties(node).next().is_none() {
            return Err(Unfit::new(path, "it is an object with no properties"));
        }
        if let Some(Value::String(kind)) = node.get_mut("type") {
            kind.make_ascii_uppercase();
        }
        Ok(())
    })
}

fn hand_down(union: Node, branch: &mut Node) {
    for (key, mut value) in union {
        if key == "description"
            && let (Value::String(text), Some(Value::String(own))) = (&mut value, branch.get(&key))
        {
            append(text, own);
        }
        branch.insert(key, value);
    }
}

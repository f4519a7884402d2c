//! Converts JSON Schema to Gemini's `Schema` protobuf message.

use serde_json::Value;
use tool_schema::text::append_once;

use super::walk::{Node, into_node, is_type, properties, take};
use super::{Lowering, Unsupported};

pub(super) fn convert(tool: &mut Lowering) -> Result<(), Unsupported> {
    tool.try_visit(|_, node, path| {
        while let Some(Value::Array(mut branches)) = take(node, "anyOf") {
            if branches.iter().any(|branch| branch["type"] != "null") {
                let count = branches.len();
                branches.retain(|branch| branch["type"] != "null");
                if branches.len() < count {
                    node.insert("nullable".into(), true.into());
                }
            }
            // Vertex takes nothing beside `anyOf`, so the other keywords move into the first branch.
            if let Some(Value::Object(first)) = branches.first_mut() {
                move_into_branch(std::mem::take(node), first);
            }
            if branches.len() > 1 {
                node.insert("anyOf".into(), branches.into());
                break;
            }
            *node = branches.pop().map(into_node).unwrap_or_default();
        }
        if is_type(node, "object") && !path.is_empty() && properties(node).next().is_none() {
            return Err(Unsupported::new(path, "it is an object with no properties"));
        }
        if let Some(Value::String(kind)) = node.get_mut("type") {
            kind.make_ascii_uppercase();
        }
        Ok(())
    })
}

fn move_into_branch(union: Node, branch: &mut Node) {
    for (key, mut value) in union {
        if key == "description"
            && let (Value::String(text), Some(Value::String(own))) = (&mut value, branch.get(&key))
        {
            append_once(text, own);
        }
        branch.insert(key, value);
    }
}

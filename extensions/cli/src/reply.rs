use anyhow::bail;
use serde_json::Value;

/// What a tool answered.
#[derive(Debug, Clone)]
pub(crate) struct Reply {
    /// What a model would read.
    pub(crate) text: String,
    pub(crate) is_error: bool,
    /// The result as it was sent. A refused request has none.
    pub(crate) result: Option<Value>,
}

impl Reply {
    pub(crate) fn read(result: Value) -> anyhow::Result<Self> {
        let blocks = result["content"].as_array();
        let text = match (blocks, result.get("structuredContent")) {
            (Some(blocks), structured) if !blocks.is_empty() || structured.is_none() => {
                blocks.iter().map(block).collect::<Vec<_>>().join("\n")
            }
            (_, Some(structured)) => structured.to_string(),
            _ => bail!("the server's answer to `tools/call` has no `content`"),
        };
        Ok(Self {
            text,
            is_error: result["isError"] == true,
            result: Some(result),
        })
    }
}

fn block(block: &Value) -> String {
    if let Some(text) = block["text"]
        .as_str()
        .or(block["resource"]["text"].as_str())
    {
        return text.to_owned();
    }
    let facts = [
        &block["type"],
        &block["mimeType"],
        &block["uri"],
        &block["resource"]["uri"],
    ];
    let facts: Vec<_> = facts.into_iter().filter_map(Value::as_str).collect();
    format!("[{}]", facts.join(" "))
}

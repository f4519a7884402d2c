use anyhow::bail;
use serde_json::Value;

use super::connection::Response;

/// What a tool answered.
#[derive(Debug, Clone)]
pub(crate) struct Reply {
    /// What a model would read.
    pub(crate) text: String,
    pub(crate) is_error: bool,
}

impl Reply {
    pub(crate) fn read(response: &Response) -> anyhow::Result<Self> {
        let result = match response {
            Ok(result) => result,
            // Many servers refuse bad arguments this way, and hosts pass that on to the model.
            Err(error) => {
                return Ok(Self {
                    text: message(error),
                    is_error: true,
                });
            }
        };
        if result["resultType"] == "input_required" {
            bail!("the tool asks a person for input, which toolcheck cannot give");
        }
        let text = match (
            result["content"].as_array(),
            result.get("structuredContent"),
        ) {
            (Some(blocks), structured) if !blocks.is_empty() || structured.is_none() => {
                blocks.iter().map(block).collect::<Vec<_>>().join("\n")
            }
            (_, Some(structured)) => structured.to_string(),
            _ => bail!("the server's answer to `tools/call` has no `content`"),
        };
        Ok(Self {
            text,
            is_error: result["isError"] == true,
        })
    }
}

pub(super) fn message(error: &Value) -> String {
    error["message"]
        .as_str()
        .map_or_else(|| error.to_string(), str::to_owned)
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

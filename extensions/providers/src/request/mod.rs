//! The body of a request, and the person's messages in it.

mod bodies;
mod choice;

use serde_json::{Value, json};

use crate::error::WireError;
use crate::format::Format;
use crate::text_calls::TextCalls;
use crate::wire::Wire;
use bodies::Parts;
pub use choice::ToolChoice;

impl Wire {
    /// A message in which the person says `text`.
    pub fn user(&self, text: &str) -> Value {
        match self.format {
            Format::Gemini => json!({"role": "user", "parts": [{"text": text}]}),
            Format::Bedrock => json!({"role": "user", "content": [{"text": text}]}),
            Format::Mcp => json!({"role": "user", "content": {"type": "text", "text": text}}),
            _ => json!({"role": "user", "content": text}),
        }
    }

    /// The body of a request for one whole response. Add the model's name and any settings, such as
    /// the `max_tokens` that Anthropic requires. A blank `system` and an empty tool list are left out.
    ///
    /// ```
    /// # use tool_providers::{Format, ToolChoice, Wire};
    /// # use tool_runtime::{Registry, tool, tools};
    /// # /// Tell the seconds since the start.
    /// # #[tool(read_only, name = "system.uptime")]
    /// # fn uptime() -> u64 { 42 }
    /// # let registry: Registry = Registry::new(tools![uptime])?;
    /// let wire = Wire::new(Format::Anthropic, registry.declarations())?;
    /// let messages = [wire.user("How long have you been up?")];
    ///
    /// let mut body = wire.request(Some("Be brief."), &messages, ToolChoice::Auto)?;
    /// body["model"] = "model-name".into();
    /// body["max_tokens"] = 1024.into();
    /// assert_eq!(body["system"], "Be brief.");
    /// assert_eq!(&body["tools"], wire.tools());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// If the API cannot honour `choice`, or there is no such tool to call; and always for `mcp`.
    pub fn request(
        &self,
        system: Option<&str>,
        messages: &[Value],
        choice: ToolChoice,
    ) -> Result<Value, WireError> {
        let refuse = |reason: &str| WireError::Request {
            format: self.format,
            reason: reason.to_owned(),
        };
        let choice = match choice {
            ToolChoice::Tool(name) => match self.names.wire_name(&name) {
                sent if self.mappings.contains_key(sent) => ToolChoice::Tool(sent.to_owned()),
                _ => return Err(refuse(&format!("{name:?} is not one of its tools"))),
            },
            choice if !self.mappings.is_empty() => choice,
            ToolChoice::Required => return Err(refuse("a call is required, but it has no tools")),
            // Several APIs refuse any choice in a request without tools.
            ToolChoice::Auto | ToolChoice::None => ToolChoice::Auto,
        };
        let mut parts = Parts {
            system: system.filter(|text| !text.trim().is_empty()),
            messages,
            tools: (!self.mappings.is_empty()).then_some(&self.tools),
            choice,
        };
        let prompted;
        if let Some(prompt) = self.text_calls.as_ref().and_then(TextCalls::prompt) {
            let listed = match std::mem::take(&mut parts.choice) {
                ToolChoice::Auto => parts.tools.map(|_| prompt),
                ToolChoice::None => None,
                _ => {
                    return Err(refuse(
                        "a prompted model cannot be made to call; use ToolChoice::Auto, and ask in words",
                    ));
                }
            };
            prompted = Vec::from_iter(parts.system.into_iter().chain(listed)).join("\n\n");
            parts.system = Some(prompted.as_str()).filter(|text| !text.is_empty());
            parts.tools = None;
        }
        parts.into_body(self.format).map_err(refuse)
    }
}

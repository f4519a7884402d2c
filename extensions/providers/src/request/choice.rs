/// Whether the model may, must or must not call a tool in its next response.
///
/// Not every API can honour every choice: see [requests](crate::manual::requests#tool-choice).
#[derive(Debug, Clone, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum ToolChoice {
    /// The model decides.
    #[default]
    Auto,
    /// It calls no tool.
    None,
    /// It calls at least one tool.
    Required,
    /// It calls the tool that has this registered name.
    Tool(String),
}

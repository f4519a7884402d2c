/// Spells out the characters that could mislead a person who reads a model's text, as when they
/// approve a [`Pending`](crate::Pending) call: control characters other than line feeds and tabs,
/// and those that are invisible or turn the direction of text.
///
/// The spelling is JSON's, so JSON keeps its meaning.
///
/// ```
/// let shown = tool_runtime::escape_hidden("invoice\u{202e}fdp.exe");
/// assert_eq!(shown, r"invoice\u202efdp.exe");
/// ```
pub fn escape_hidden(text: &str) -> String {
    tool_schema::text::escape_hidden(text)
}

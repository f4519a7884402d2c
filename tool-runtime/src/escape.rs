/// Escapes the characters that could hide or disguise part of a model's text when you show it to a person.
///
/// Use it on a [`Pending`](crate::Pending) call before you ask for approval. It escapes control characters other than
/// line feeds and tabs, invisible characters, and those that change the direction of text. The escapes are JSON's, so
/// JSON keeps its meaning. It does not escape HTML.
///
/// ```
/// let shown = tool_runtime::escape_hidden("invoice\u{202e}fdp.exe");
/// assert_eq!(shown, r"invoice\u202efdp.exe");
/// ```
pub fn escape_hidden(text: &str) -> String {
    tool_schema::text::escape_hidden(text)
}

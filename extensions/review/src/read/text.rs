//! From bytes to text, and from text to JSON.

use serde_json::{Deserializer, Value};

use super::error::ReadError;

/// Decodes UTF-8, or UTF-16 with a byte order mark. The mark is dropped and line ends become LF.
///
/// ```
/// assert_eq!(tool_review::decode_text(b"\xEF\xBB\xBF[]\r\n")?, "[]\n");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
/// If the bytes are in another encoding, or are not text.
pub fn decode_text(bytes: &[u8]) -> Result<String, ReadError> {
    let (text, encoding, malformed) = encoding_rs::UTF_8.decode(bytes);
    if text.contains('\0') {
        return Err(ReadError::new(
            "it holds NUL bytes, so it is binary, or UTF-16 with no byte order mark; save it as UTF-8",
        ));
    }
    if malformed {
        let before = text.split('\u{fffd}').next().unwrap_or_default();
        let (line, encoding) = (before.matches('\n').count() + 1, encoding.name());
        return Err(ReadError::new(format!(
            "line {line} is not valid {encoding}; save the file as UTF-8"
        )));
    }
    Ok(text.replace("\r\n", "\n").replace('\r', "\n"))
}

/// The JSON values in a file or an insta snapshot: one, or several in a row as in JSON Lines.
pub(super) fn values(text: &str) -> Result<Vec<Value>, ReadError> {
    if text.trim().is_empty() {
        return Err(ReadError::new("it is empty"));
    }
    let body = without_header(text)?;
    let values = Deserializer::from_str(&body).into_iter();
    let values: Vec<Value> = values.collect::<Result<_, _>>().map_err(|error| {
        let line = body.lines().nth(error.line().saturating_sub(1));
        let line = line.unwrap_or_default();
        let start = (0..=error.column().saturating_sub(30)).rfind(|at| line.is_char_boundary(*at));
        let line: String = line[start.unwrap_or(0)..].trim().chars().take(60).collect();
        ReadError::new(if error.is_eof() {
            format!("the JSON is cut off: {error}")
        } else {
            format!("it is not valid JSON: {error}, near `{line}`")
        })
    })?;
    if values.is_empty() {
        return Err(ReadError::new("the snapshot has nothing after its header"));
    }
    Ok(values)
}

/// Blanks a snapshot's header, so that errors give the file's own line numbers.
fn without_header(text: &str) -> Result<String, ReadError> {
    let lines: Vec<_> = text.lines().collect();
    let is_delimiter = |line: &str| line.trim_end() == "---";
    let mut non_blank = (0..lines.len()).filter(|&at| !lines[at].trim().is_empty());
    if !non_blank.next().is_some_and(|at| is_delimiter(lines[at])) {
        return Ok(text.to_owned());
    }
    let end = non_blank.find(|&at| is_delimiter(lines[at])).ok_or_else(|| {
        ReadError::new("it starts with `---` but has no second `---`, so it is not an insta snapshot; YAML is not read")
    })?;
    Ok("\n".repeat(end + 1) + &lines[end + 1..].join("\n"))
}

//! From a file to its text.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use super::error::ConfigError;

/// Claude Code keeps its servers in a file that also holds megabytes of its own state.
const MAX_MEBIBYTES: u64 = 32;

/// Reads UTF-8, or UTF-16 with a byte order mark. Line ends become LF.
pub(super) fn read(path: &Path) -> Result<String, ConfigError> {
    let refuse = |cause: String| Err(ConfigError::new(path, cause));
    let (mut bytes, limit) = (Vec::new(), MAX_MEBIBYTES << 20);
    let read = File::open(path).and_then(|file| file.take(limit + 1).read_to_end(&mut bytes));
    if read.map_err(|error| ConfigError::new(path, error))? as u64 > limit {
        return refuse(format!("it is larger than {MAX_MEBIBYTES} MiB"));
    }
    let (text, encoding, is_malformed) = encoding_rs::UTF_8.decode(&bytes);
    if text.contains('\0') {
        return refuse(
            "it holds NUL bytes, so it is binary, or UTF-16 with no byte order mark; save it as UTF-8".into(),
        );
    }
    let text = text.replace("\r\n", "\n").replace('\r', "\n");
    if is_malformed {
        let before = text.split('\u{fffd}').next().unwrap_or_default();
        let (line, encoding) = (before.matches('\n').count() + 1, encoding.name());
        return refuse(format!(
            "line {line} is not valid {encoding}; save the file as UTF-8"
        ));
    }
    Ok(text)
}

//! Declarations from files, snapshots and other APIs' tool lists.

mod error;
mod formats;
mod text;

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use serde_json::Value;
use tool_runtime::Declaration;
use walkdir::{DirEntry, WalkDir};

pub use error::ReadError;
pub use text::decode_text;

/// Reads a file as [`read_bytes`] does, or every `.snap` and `.json` file under a folder. There, a
/// snapshot of something else is skipped.
///
/// ```
/// # let temporary = tempfile::tempdir()?;
/// # let folder = temporary.path();
/// let tool = r#"{"name": "get_time", "inputSchema": {"type": "object"}}"#;
/// std::fs::write(folder.join("get_time.json"), tool)?;
/// assert_eq!(tool_review::read_path(folder)?[0].name(), "get_time");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
/// If a file cannot be read or holds anything but tools, or two tools share a name.
pub fn read_path(path: impl AsRef<Path>) -> Result<Vec<Declaration>, ReadError> {
    let path = path.as_ref();
    if !path.is_dir() {
        return read_file(path);
    }
    let mut files = find_files(path).map_err(|error| {
        let cause = error.io_error().map(ReadError::new);
        cause.unwrap_or(ReadError::new(&error)).at(path.display())
    })?;
    files.retain(|file| !is_unrelated_snapshot(file));
    if files.is_empty() {
        let cause = "the folder has no .json file, and no .snap file of a tool";
        return Err(ReadError::new(cause).at(path.display()));
    }
    let (mut declarations, mut defined_in) = (Vec::new(), BTreeMap::new());
    for file in &files {
        for declaration in read_file(file)? {
            let name = declaration.name();
            if let Some(first) = defined_in.insert(name.to_owned(), file) {
                let cause = format!(
                    "`{name}` is also in {}; give the folder of one tool set",
                    first.display()
                );
                return Err(ReadError::new(cause).at(file.display()));
            }
            declarations.push(declaration);
        }
    }
    Ok(declarations)
}

/// Reads JSON, JSON Lines or an insta snapshot, in any encoding that [`decode_text`] takes and any
/// shape that [`read_value`] takes.
///
/// ```
/// let tools = tool_review::read_bytes(br#"[{"name": "get_time", "input_schema": {"type": "object"}}]"#)?;
/// assert_eq!(tools[0].name(), "get_time");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
/// If the bytes hold anything but tools, or two tools share a name.
pub fn read_bytes(bytes: &[u8]) -> Result<Vec<Declaration>, ReadError> {
    let mut declarations = Vec::new();
    for value in text::values(&decode_text(bytes)?)? {
        declarations.append(&mut formats::declarations(&value)?);
    }
    reject_duplicates(declarations)
}

/// Reads one tool, an array of tools, an object with a `tools` array, or a JSON-RPC reply that holds
/// one. A tool is in MCP's, OpenAI's or Anthropic's shape; a vendor's built-in tools are skipped.
///
/// ```
/// let request = serde_json::json!({"model": "model-name", "tools": [
///     {"type": "function", "function": {"name": "get_time", "parameters": {"type": "object"}}}
/// ]});
/// assert_eq!(tool_review::read_value(&request)?[0].name(), "get_time");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
/// If the value holds anything but tools, or two tools share a name.
pub fn read_value(value: &Value) -> Result<Vec<Declaration>, ReadError> {
    reject_duplicates(formats::declarations(value)?)
}

fn reject_duplicates(declarations: Vec<Declaration>) -> Result<Vec<Declaration>, ReadError> {
    let mut seen = BTreeSet::new();
    if let Some(name) = declarations
        .iter()
        .map(Declaration::name)
        .find(|name| !seen.insert(*name))
    {
        return Err(ReadError::new(format!(
            "two tools are named `{name}`; rename or remove one"
        )));
    }
    Ok(declarations)
}

fn read_file(path: &Path) -> Result<Vec<Declaration>, ReadError> {
    fs::read(path)
        .map_err(ReadError::new)
        .and_then(|bytes| read_bytes(&bytes))
        .map_err(|error| error.at(path.display()))
}

/// This searches for key names and does not parse, so that a damaged snapshot of a tool is
/// reported as an error and not as a removed tool.
fn is_unrelated_snapshot(file: &Path) -> bool {
    const MARKERS: [&str; 4] = [
        "inputSchema",
        "input_schema",
        "\"parameters\"",
        "\"function\"",
    ];
    let text = || decode_text(&fs::read(file).ok()?).ok();
    has_extension(file, "snap")
        && text().is_some_and(|text| !MARKERS.iter().any(|marker| text.contains(marker)))
}

fn has_extension(file: &Path, extension: &str) -> bool {
    file.extension()
        .is_some_and(|actual| actual.eq_ignore_ascii_case(extension))
}

/// The `.snap` and `.json` files under `folder`, in the order of their paths.
fn find_files(folder: &Path) -> walkdir::Result<Vec<PathBuf>> {
    // Editors and macOS leave hidden files with the same extensions.
    let is_visible = |entry: &DirEntry| !entry.file_name().as_encoded_bytes().starts_with(b".");
    let walk = WalkDir::new(folder).min_depth(1).sort_by_file_name();
    let mut files = Vec::new();
    for entry in walk.into_iter().filter_entry(is_visible) {
        let entry = entry?;
        let is_wanted = has_extension(entry.path(), "snap") || has_extension(entry.path(), "json");
        if is_wanted && !entry.file_type().is_dir() {
            files.push(entry.into_path());
        }
    }
    Ok(files)
}

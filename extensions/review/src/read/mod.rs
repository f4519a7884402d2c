//! Declarations from files, snapshots and other APIs' tool lists.

mod error;
mod shapes;
mod text;

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::{fs, io};

use serde_json::Value;
use tool_runtime::Declaration;

pub use error::ReadError;
pub use text::decode_text;

/// Reads a file as [`read_bytes`] does, or every `.snap` and `.json` file under a folder. There, a
/// snapshot of something else is passed over.
///
/// # Errors
/// If a file cannot be read or holds anything but tools, or two tools share a name.
pub fn read_path(path: impl AsRef<Path>) -> Result<Vec<Declaration>, ReadError> {
    let path = path.as_ref();
    if !path.is_dir() {
        return read_file(path);
    }
    let mut files = Vec::new();
    gather(path, &mut files).map_err(|error| ReadError::new(error).at(path.display()))?;
    files.retain(|file| !is_another_snapshot(file));
    if files.is_empty() {
        let cause = "the folder has no .json file, and no .snap file of a tool";
        return Err(ReadError::new(cause).at(path.display()));
    }
    files.sort();
    let (mut declarations, mut homes) = (Vec::new(), BTreeMap::new());
    for file in &files {
        for declaration in read_file(file)? {
            let name = declaration.name();
            if let Some(first) = homes.insert(name.to_owned(), file) {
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
/// # Errors
/// If the bytes hold anything but tools, or two tools share a name.
pub fn read_bytes(bytes: &[u8]) -> Result<Vec<Declaration>, ReadError> {
    let mut declarations = Vec::new();
    for value in text::values(&decode_text(bytes)?)? {
        declarations.append(&mut shapes::declarations(&value)?);
    }
    distinct(declarations)
}

/// Reads one tool, an array of tools, an object with a `tools` array, or a JSON-RPC reply that holds
/// one. A tool is in MCP's, OpenAI's or Anthropic's shape; a vendor's built-in tools are skipped.
///
/// # Errors
/// If the value holds anything but tools, or two tools share a name.
pub fn read_value(value: &Value) -> Result<Vec<Declaration>, ReadError> {
    distinct(shapes::declarations(value)?)
}

fn distinct(declarations: Vec<Declaration>) -> Result<Vec<Declaration>, ReadError> {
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

/// It goes by words and not by whether the file parses, so that a damaged snapshot of a tool is
/// refused, and does not pass for a removed tool.
fn is_another_snapshot(file: &Path) -> bool {
    const SIGNS: [&str; 4] = [
        "inputSchema",
        "input_schema",
        "\"parameters\"",
        "\"function\"",
    ];
    let text = || decode_text(&fs::read(file).ok()?).ok();
    has_ending(file, "snap")
        && text().is_some_and(|text| !SIGNS.iter().any(|sign| text.contains(sign)))
}

fn has_ending(file: &Path, ending: &str) -> bool {
    file.extension()
        .is_some_and(|end| end.eq_ignore_ascii_case(ending))
}

fn gather(folder: &Path, files: &mut Vec<PathBuf>) -> io::Result<()> {
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        let path = entry.path();
        // Editors and macOS leave hidden files with the same endings.
        if entry.file_name().as_encoded_bytes().starts_with(b".") {
            continue;
        }
        if entry.file_type()?.is_dir() {
            gather(&path, files)?;
        } else if has_ending(&path, "snap") || has_ending(&path, "json") {
            files.push(path);
        }
    }
    Ok(())
}

//! Tests on public data that is not part of this repository. They fail when it is missing.

mod bends;
mod real_tools;
mod schema_suite;

use std::fs;
use std::path::PathBuf;

use serde::Deserialize;
use serde_json::Value;
use tool_runtime::Declaration;

/// The text of each file in `folder` with this extension, in order of name.
fn files(folder: &str, extension: &str) -> Vec<(PathBuf, String)> {
    let folder = tool_tests::data(folder);
    let entries = fs::read_dir(&folder).unwrap_or_else(|why| panic!("{}: {why}", folder.display()));
    let mut paths: Vec<_> = entries.map(|entry| entry.unwrap().path()).collect();
    paths.retain(|path| path.extension().is_some_and(|found| found == extension));
    paths.sort();
    paths
        .into_iter()
        .map(|path| (path.clone(), fs::read_to_string(path).unwrap()))
        .collect()
}

/// One request of the Berkeley Function Calling Leaderboard.
#[derive(Deserialize)]
struct Request {
    id: String,
    tools: Vec<Declaration>,
    calls: Vec<RecordedCall>,
}

#[derive(Deserialize)]
struct RecordedCall {
    name: String,
    arguments: Value,
    valid: bool,
}

fn requests() -> Vec<Request> {
    let files = files("bfcl", "jsonl");
    let lines = files.iter().flat_map(|(_, text)| text.lines());
    lines
        .map(|line| serde_json::from_str(line).unwrap())
        .collect()
}

fn github_tools() -> Vec<Declaration> {
    let list: Value = serde_json::from_str(&files("github-tools", "json")[0].1).unwrap();
    serde_json::from_value(list["tools"].clone()).unwrap()
}

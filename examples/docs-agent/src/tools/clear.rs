//! Each tool says when to use it, what it returns, its limit and its empty case.

use tool_runtime::{ToolError, Tools, tool, tools};

use crate::project::Project;

/// Search this project's docs. Use when asked how something works and no page is named. Returns at most `limit` lines, or an empty list if none match.
#[tool(read_only, closed_world)]
fn search_docs(
    #[context] project: &Project,
    /// Keywords to look for.
    query: &str,
    /// Most lines to return.
    #[arg(default = 3, range = 1..=20)]
    limit: u8,
) -> Vec<String> {
    project.search(query, limit)
}

/// Read one docs page. Use when a .md file is named. Returns its text, at most `lines` lines, or an error if not found.
#[tool(read_only, closed_world)]
fn read_doc(
    #[context] project: &Project,
    /// File name, such as intro.md.
    page: &str,
    /// Most lines to return.
    #[arg(default = 200, range = 1..)]
    lines: u8,
) -> Result<String, ToolError> {
    project.page(page, lines)
}

/// Look up one package in the lock file. Use when asked about a dependency or its version. Returns all its versions, with no limit, or an empty list if it is not used.
#[tool(read_only, closed_world)]
fn get_package<'p>(
    #[context] project: &'p Project,
    /// Exact crate name, such as rand.
    package: &str,
) -> Vec<&'p str> {
    project.versions(package)
}

/// The three tools.
pub fn tools() -> Tools<Project> {
    tools![search_docs, read_doc, get_package]
}

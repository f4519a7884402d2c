//! Vague on purpose: the set that the clear one is measured against.

use tool_runtime::{ToolError, Tools, tool, tools};

use crate::project::Project;

/// Finds things.
#[tool(read_only, closed_world, allow(missing_docs))]
fn search_docs(
    #[context] project: &Project,
    query: &str,
    #[arg(default = 3, range = 1..=20)] limit: u8,
) -> Vec<String> {
    project.search(query, limit)
}

/// Gets content.
#[tool(read_only, closed_world, allow(missing_docs))]
fn read_doc(
    #[context] project: &Project,
    page: &str,
    #[arg(default = 200, range = 1..)] lines: u8,
) -> Result<String, ToolError> {
    project.page(page, lines)
}

/// Gets info.
#[tool(read_only, closed_world, allow(missing_docs))]
fn get_package<'p>(#[context] project: &'p Project, package: &str) -> Vec<&'p str> {
    project.versions(package)
}

/// The three tools.
pub fn tools() -> Tools<Project> {
    tools![search_docs, read_doc, get_package]
}

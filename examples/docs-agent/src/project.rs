//! What the tools read: a project's pages and its lock file.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use anyhow::{Context, Result};
use serde::Deserialize;
use tool_runtime::ToolError;

const LONGEST_EXCERPT: usize = 100;

/// A project, read once. A model's text is only ever a key into it, and never a path.
#[derive(Debug)]
pub struct Project {
    pages: BTreeMap<String, String>,
    packages: Vec<Package>,
}

#[derive(Deserialize)]
struct Lock {
    package: Vec<Package>,
}

#[derive(Debug, Deserialize)]
struct Package {
    name: String,
    version: String,
}

impl Project {
    /// Reads the Markdown files in the folder `docs`, and a Cargo lock file.
    ///
    /// # Errors
    /// If either cannot be read.
    pub fn load(docs: &Path, lock: &Path) -> Result<Self> {
        let unreadable = |path: &Path| format!("cannot read {}", path.display());
        let read = |path: &Path| fs::read_to_string(path).with_context(|| unreadable(path));
        let mut pages = BTreeMap::new();
        for entry in fs::read_dir(docs).with_context(|| unreadable(docs))? {
            let entry = entry?;
            let name = entry.file_name().to_string_lossy().into_owned();
            if name.ends_with(".md") {
                pages.insert(name, read(&entry.path())?);
            }
        }
        let locked: Lock = toml::from_str(&read(lock)?).with_context(|| unreadable(lock))?;
        let packages = locked.package;
        Ok(Self { pages, packages })
    }

    /// The lines that hold most of the query's words, as `page: line`.
    pub(crate) fn search(&self, query: &str, limit: u8) -> Vec<String> {
        let query = query.to_lowercase();
        // Without its plural, a word finds both forms.
        let words: Vec<_> = (query.split(|letter: char| !letter.is_alphanumeric()))
            .map(|word| word.strip_suffix('s').unwrap_or(word))
            .filter(|word| word.len() > 2)
            .collect();
        let mut hits = Vec::new();
        for (page, text) in &self.pages {
            for line in text.lines() {
                let lower = line.to_lowercase();
                let found = words.iter().filter(|word| lower.contains(**word)).count();
                if found > 0 {
                    hits.push((found, page, line.trim()));
                }
            }
        }
        hits.sort_by_key(|(found, ..)| std::cmp::Reverse(*found));
        (hits.iter().take(limit.into()))
            .map(|(_, page, line)| format!("{page}: {line:.LONGEST_EXCERPT$}"))
            .collect()
    }

    pub(crate) fn page(&self, name: &str, lines: u8) -> Result<String, ToolError> {
        let text = self.pages.get(name.strip_prefix("docs/").unwrap_or(name));
        let text = text.ok_or_else(|| {
            ToolError::not_found("No page has that name.").with_did_you_mean(self.pages.keys())
        })?;
        let lines: Vec<_> = text.lines().take(lines.into()).collect();
        Ok(lines.join("\n"))
    }

    pub(crate) fn versions(&self, name: &str) -> Vec<&str> {
        let plain = |name: &str| name.to_lowercase().replace('_', "-");
        (self.packages.iter())
            .filter(|package| plain(&package.name) == plain(name))
            .map(|package| package.version.as_str())
            .collect()
    }
}

//! The parameters of an input schema, however its generator spells them.

use std::collections::{HashSet, VecDeque};

use serde_json::Value;
use tool_schema::raw::{self, Unions};
use tool_schema::text::join_path;

use super::name::words;
use super::prose::{Prose, in_list};
use crate::keywords;

pub(in crate::lint) struct Parameter<'a> {
    pub(in crate::lint) name: &'a str,
    /// Such as `parcels[].zip`.
    pub(in crate::lint) path: String,
    /// The name in snake case.
    pub(in crate::lint) key: String,
    pub(in crate::lint) top_level: bool,
    pub(in crate::lint) required: bool,
    pub(in crate::lint) description: &'a str,
    pub(in crate::lint) prose: Prose,
    /// The parameter's schema, what it refers to, and the branches of its unions.
    branches: Vec<&'a Value>,
}

impl Parameter<'_> {
    pub(in crate::lint) fn is_named(&self, list: &str) -> bool {
        in_list(&self.key, list)
    }

    /// What each branch gives for `keyword`.
    fn values(&self, keyword: &str) -> impl Iterator<Item = &Value> {
        self.branches.iter().filter_map(move |it| it.get(keyword))
    }

    pub(in crate::lint) fn has(&self, keyword: &str) -> bool {
        self.values(keyword).next().is_some()
    }

    pub(in crate::lint) fn has_type(&self, kind: &str) -> bool {
        self.values("type")
            .any(|it| it == kind || raw::strings(Some(it)).any(|name| name == kind))
    }

    pub(in crate::lint) fn defaults_to_null(&self) -> bool {
        self.values("default").any(Value::is_null)
    }

    pub(in crate::lint) fn is_free_text(&self) -> bool {
        self.has_type("string")
            && !["enum", "const", "pattern", "format"]
                .iter()
                .any(|key| self.has(key))
    }

    pub(in crate::lint) fn is_page_size(&self) -> bool {
        self.is_named(
            "limit per_page page_size top top_k k n count size first take num_results max",
        ) || self.key.ends_with("_limit")
            || (self.key.starts_with("max_") && self.key.ends_with('s'))
    }

    pub(in crate::lint) fn is_paging(&self) -> bool {
        self.is_named(
            "page per_page page_size limit offset skip cursor page_token next_token start_cursor",
        ) || (self.is_named("after before") && self.prose.has_any("cursor"))
    }
}

/// Every parameter, breadth first. A type that is used twice is read once.
pub(super) fn all(root: &Value) -> Vec<Parameter<'_>> {
    let mut found: Vec<Parameter<'_>> = Vec::new();
    let (mut seen, mut paths) = (HashSet::new(), HashSet::new());
    let mut pending = VecDeque::from([(String::new(), root)]);
    while let Some((parent, schema)) = pending.pop_front() {
        for branch in raw::branches(root, [schema], Unions::All) {
            if !seen.insert(std::ptr::from_ref(branch)) {
                continue;
            }
            let (positions, rest) = keywords::items(branch);
            let positions = positions.iter().enumerate();
            pending.extend(positions.map(|(at, item)| (format!("{parent}[{at}]"), item)));
            pending.extend(rest.map(|item| (format!("{parent}[]"), item)));
            pending.extend(keywords::dependent_schemas(branch).map(|(_, it)| (parent.clone(), it)));
            let required: HashSet<_> = raw::strings(branch.get("required")).collect();
            for (name, schema) in raw::members(branch.get("properties")) {
                let path = join_path(&parent, name);
                pending.push_back((path.clone(), schema));
                if !paths.insert(path.clone()) {
                    continue;
                }
                let branches: Vec<_> = raw::branches(root, [schema], Unions::All).collect();
                let mut texts = branches
                    .iter()
                    .filter_map(|branch| branch["description"].as_str());
                let description = texts
                    .find(|text| !text.trim().is_empty())
                    .unwrap_or_default();
                found.push(Parameter {
                    name,
                    path,
                    key: words(name).join("_"),
                    top_level: parent.is_empty(),
                    required: required.contains(name.as_str()),
                    description,
                    prose: Prose::new(description),
                    branches,
                });
            }
        }
    }
    found
}

//! The parameters of an input schema, however its generator spells them.

use std::collections::VecDeque;

use serde_json::Value;

use super::name::words;
use super::prose::{Prose, among};

/// The most schemas that are followed from one, which also ends a cycle of references.
const MOST_FORMS: usize = 64;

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
    forms: Vec<&'a Value>,
}

impl Parameter<'_> {
    pub(in crate::lint) fn is_named(&self, list: &str) -> bool {
        among(&self.key, list)
    }

    pub(in crate::lint) fn has(&self, keyword: &str) -> bool {
        self.forms.iter().any(|form| form.get(keyword).is_some())
    }

    pub(in crate::lint) fn is(&self, kind: &str) -> bool {
        self.forms.iter().any(|form| has_type(form, kind))
    }

    pub(in crate::lint) fn defaults_to_null(&self) -> bool {
        self.forms
            .iter()
            .any(|form| form.get("default") == Some(&Value::Null))
    }

    pub(in crate::lint) fn is_free_text(&self) -> bool {
        self.is("string")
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
        ) || (self.is_named("after before") && self.prose.says("cursor"))
    }
}

fn has_type(schema: &Value, kind: &str) -> bool {
    let types = &schema["type"];
    types == kind
        || types
            .as_array()
            .is_some_and(|types| types.iter().any(|it| it == kind))
}

/// The schema, what it refers to, and its branches.
fn forms<'a>(schema: &'a Value, root: &'a Value) -> Vec<&'a Value> {
    let (mut forms, mut next) = (vec![schema], 0);
    while let Some(&form) = forms.get(next).filter(|_| next < MOST_FORMS) {
        let pointer = form["$ref"].as_str().and_then(|to| to.strip_prefix('#'));
        forms.extend(pointer.and_then(|pointer| root.pointer(pointer)));
        for key in ["allOf", "anyOf", "oneOf"] {
            forms.extend(form[key].as_array().into_iter().flatten());
        }
        next += 1;
    }
    forms
}

/// Outer parameters first. A type that is used twice is read once.
pub(super) fn all(root: &Value) -> Vec<Parameter<'_>> {
    let mut found: Vec<Parameter<'_>> = Vec::new();
    let mut seen = std::collections::HashSet::new();
    let mut pending = VecDeque::from([(String::new(), root)]);
    while let Some((at, schema)) = pending.pop_front() {
        for form in forms(schema, root) {
            if !seen.insert(std::ptr::from_ref(form)) {
                continue;
            }
            pending.extend(form.get("items").map(|items| (format!("{at}[]"), items)));
            for (name, schema) in form["properties"].as_object().into_iter().flatten() {
                let path = if at.is_empty() {
                    name.clone()
                } else {
                    format!("{at}.{name}")
                };
                pending.push_back((path.clone(), schema));
                if found.iter().any(|other| other.path == path) {
                    continue;
                }
                let forms = forms(schema, root);
                let mut texts = forms.iter().filter_map(|form| form["description"].as_str());
                let description = texts
                    .find(|text| !text.trim().is_empty())
                    .unwrap_or_default();
                found.push(Parameter {
                    name,
                    path,
                    key: words(name).join("_"),
                    top_level: at.is_empty(),
                    required: form["required"]
                        .as_array()
                        .is_some_and(|all| all.iter().any(|it| it == name)),
                    description,
                    prose: Prose::new(description),
                    forms,
                });
            }
        }
    }
    found
}

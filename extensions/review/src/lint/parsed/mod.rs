//! Declarations, parsed once into the words and parameters that the rules ask about.

mod index;
mod name;
mod parameter;
mod prose;

use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value;
use tool_runtime::Declaration;

pub(super) use index::{Index, first_three};
pub(super) use name::{Action, Name, words};
pub(super) use parameter::Parameter;
pub(super) use prose::{Prose, identifiers, in_list, singular};

pub(super) struct ToolSet<'a> {
    pub(super) tools: Vec<Tool<'a>>,
    pub(super) token_budget: usize,
    /// Every tool name and alias, and every key and string in a schema.
    pub(super) identifiers: BTreeSet<&'a str>,
    pub(super) has_hints: bool,
    /// How many names start with their verb.
    pub(super) verb_first: usize,
    /// The index of the first tool with each name.
    pub(super) by_name: BTreeMap<&'a str, usize>,
}

pub(super) struct Tool<'a> {
    pub(super) index: usize,
    pub(super) declaration: &'a Declaration,
    pub(super) name: Name,
    pub(super) prose: Prose,
    /// Nested parameters are included.
    pub(super) parameters: Vec<Parameter<'a>>,
    /// The words of its description that could be names.
    pub(super) mentioned: BTreeSet<&'a str>,
}

impl<'a> ToolSet<'a> {
    pub(super) fn new(declarations: &'a [Declaration], token_budget: usize) -> Self {
        let mut first_words = BTreeMap::<String, usize>::new();
        let mut identifiers = BTreeSet::new();
        for declaration in declarations {
            if let Some(word) = name::words(declaration.name()).into_iter().next() {
                *first_words.entry(word).or_default() += 1;
            }
            identifiers.insert(declaration.name());
            identifiers.extend(crate::meta::aliases(declaration).into_keys());
            let schemas = [
                Some(declaration.input_schema()),
                declaration.output_schema(),
            ];
            collect_strings(schemas.into_iter().flatten().collect(), &mut identifiers);
        }
        let shared = |word: &str| first_words.get(word).is_some_and(|count| *count > 1);
        let read = |(index, declaration): (usize, &'a Declaration)| Tool {
            index,
            declaration,
            name: Name::new(declaration, shared),
            prose: Prose::new(declaration.description()),
            parameters: parameter::all(declaration.input_schema()),
            mentioned: prose::identifiers(declaration.description())
                .map(|(_, word)| word)
                .collect(),
        };
        let tools: Vec<_> = declarations.iter().enumerate().map(read).collect();
        Self {
            has_hints: tools.iter().any(Tool::has_hints),
            verb_first: tools.iter().filter(|it| it.name.verb == Some(0)).count(),
            by_name: tools.iter().rev().map(|it| (it.name(), it.index)).collect(),
            tools,
            token_budget,
            identifiers,
        }
    }
}

fn collect_strings<'a>(mut pending: Vec<&'a Value>, found: &mut BTreeSet<&'a str>) {
    while let Some(value) = pending.pop() {
        match value {
            Value::String(text) => found.extend([text.as_str()]),
            Value::Array(items) => pending.extend(items),
            Value::Object(entries) => {
                found.extend(entries.keys().map(String::as_str));
                pending.extend(entries.values());
            }
            _ => {}
        }
    }
}

impl<'a> Tool<'a> {
    pub(super) fn name(&self) -> &'a str {
        self.declaration.name()
    }

    pub(super) fn top_level(&self) -> impl Iterator<Item = &Parameter<'a>> {
        self.parameters
            .iter()
            .filter(|parameter| parameter.top_level)
    }

    pub(super) fn hint(&self, name: &str) -> Option<bool> {
        self.declaration.annotations()?.get(name)?.as_bool()
    }

    pub(super) fn has_hints(&self) -> bool {
        self.hint("readOnlyHint")
            .or(self.hint("destructiveHint"))
            .is_some()
    }

    /// Whether the tool only reads, judged by its hint, or by its name if it has no hint.
    pub(super) fn reads(&self) -> bool {
        self.hint("readOnlyHint")
            .unwrap_or(self.name.action.reads())
    }

    pub(super) fn mentions(&self, other: &Tool<'_>) -> bool {
        self.mentioned.contains(other.name())
    }
}

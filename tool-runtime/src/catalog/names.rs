//! Tools' names: the one that a model calls, and the ones that docs and errors use for each other.

use std::collections::HashMap;

use tool_schema::names::MAX_LENGTH;

use crate::tool::{Origin, ToolDefinition};

#[derive(Default)]
pub(crate) struct Names {
    /// Every call looks here. A quick hash is safe, since no key comes from a model.
    registered: foldhash::HashMap<String, usize>,
    /// By the name before any prefix, and by the function's name.
    declared: HashMap<String, Vec<usize>>,
    places: Vec<Place>,
}

struct Place {
    name: String,
    /// The name before any prefix or renaming.
    declared: String,
    /// Which call of `RegistryBuilder::tools` brought it.
    set: usize,
    prefix: String,
}

impl Names {
    /// Adds a tool. One with a bad name is added too, so that its other mistakes are found.
    pub(crate) fn add(&mut self, tool: &ToolDefinition, set: usize) -> Result<(), String> {
        let (name, index) = (tool.name.clone(), self.places.len());
        let is_repeated = self.registered.insert(name.clone(), index).is_some();
        self.declared
            .entry(tool.declared_name().to_owned())
            .or_default()
            .push(index);
        if let Origin::Function(spec) = &tool.origin
            && spec.ident != spec.name
        {
            self.declared
                .entry(spec.ident.to_owned())
                .or_default()
                .push(index);
        }
        self.places.push(Place {
            name: name.clone(),
            declared: tool.declared_name().to_owned(),
            set,
            prefix: tool.prefix.clone(),
        });
        let well_formed = name.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_')
            && name
                .chars()
                .all(|c| c.is_ascii_alphanumeric() || matches!(c, '_' | '.' | '-'));
        if !well_formed {
            return Err("a name starts with an ASCII letter or `_`, and goes on with those, digits, `.` or `-`".into());
        }
        if name.len() > MAX_LENGTH {
            return Err(format!(
                "its name has {} characters, and model APIs take {MAX_LENGTH}; shorten it or its prefix",
                name.len()
            ));
        }
        if is_repeated {
            return Err(
                "two tools have this name; rename one, or give its set a `.prefix(..)`".into(),
            );
        }
        Ok(())
    }

    pub(crate) fn registered(&self, name: &str) -> Option<usize> {
        self.registered.get(name).copied()
    }

    pub(crate) fn name(&self, index: usize) -> &str {
        &self.places[index].name
    }

    /// The tool that the tool at `from` means by `name`: the nearest one, and none if that is in doubt.
    pub(crate) fn resolve(&self, from: usize, name: &str) -> Option<usize> {
        let own = &self.places[from];
        let nearness = |index: &usize| {
            let place = &self.places[*index];
            (
                place.set == own.set,
                place.prefix == own.prefix,
                // Whoever wrote the link could not know of a later renaming.
                place.name == name
                    && place.name.strip_prefix(&place.prefix) == Some(&place.declared),
                // A tool's own name beats a function's, with a prefix as without.
                place.declared == name,
            )
        };
        let mut found: Vec<usize> = self.declared.get(name).cloned().unwrap_or_default();
        found.extend(self.registered(name).filter(|index| !found.contains(index)));
        found.sort_by_key(nearness);
        match found[..] {
            [.., second, best] if nearness(&second) == nearness(&best) => None,
            _ => found.last().copied(),
        }
    }
}

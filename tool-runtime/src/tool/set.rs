use std::fmt;

use serde_json::Value;

use super::definition::Definitions;
use super::handler::Handler;
use super::single::Tool;
use crate::declaration::Declaration;

/// A set of tools, on its way to a [`Registry`](crate::Registry).
///
/// It comes from [`tools!`](crate::tools), from a toolset's `into_tools`, from one [`Tool`], or from
/// an iterator of tools or of other sets.
pub struct Tools<C = ()> {
    pub(crate) definitions: Definitions,
    /// One for each definition.
    pub(crate) handlers: Vec<Handler<C>>,
}

impl<C> Tools<C> {
    /// Puts `prefix`, such as `acme_` or `tournament.`, before every name. Doc links and
    /// `use_instead` follow.
    #[must_use]
    pub fn prefix(mut self, prefix: impl AsRef<str>) -> Self {
        for tool in &mut self.definitions.tools {
            tool.prefix.insert_str(0, prefix.as_ref());
            tool.name.insert_str(0, prefix.as_ref());
        }
        self
    }

    /// Gives a tool another name, in place of its own and any prefix so far. Doc links and
    /// `use_instead` follow.
    #[must_use]
    pub fn rename(mut self, tool: &str, name: impl Into<String>) -> Self {
        if let Some(tool) = self.definitions.find(tool, "rename") {
            tool.name = name.into();
        }
        self
    }

    /// Keeps the tools whose name so far `keep` takes. A link to any other becomes plain text, and a
    /// `use_instead` is dropped.
    #[must_use]
    pub fn retain(mut self, mut keep: impl FnMut(&str) -> bool) -> Self {
        let tools = self.definitions.tools.into_iter().zip(self.handlers);
        (self.definitions.tools, self.handlers) =
            tools.filter(|(tool, _)| keep(&tool.name)).unzip();
        self
    }

    /// Limits a parameter, or the items of a list parameter, to values known only at run time.
    #[must_use]
    pub fn choices(
        mut self,
        tool: &str,
        parameter: &str,
        values: impl IntoIterator<Item: Into<Value>>,
    ) -> Self {
        if let Some(tool) = self.definitions.find(tool, "choices") {
            tool.edits.choices.push((
                parameter.to_owned(),
                values.into_iter().map(Into::into).collect(),
            ));
        }
        self
    }

    /// Changes a tool's description, title, icons or `_meta`. `edit` runs when the registry is built.
    #[must_use]
    pub fn edit(
        mut self,
        tool: &str,
        edit: impl FnOnce(&mut Declaration) + Send + Sync + 'static,
    ) -> Self {
        if let Some(tool) = self.definitions.find(tool, "edit") {
            tool.edits.closures.push(Box::new(edit));
        }
        self
    }

    pub(crate) fn push(&mut self, tool: Tool<C>) {
        self.definitions.tools.push(tool.definition);
        self.handlers.push(tool.handler);
    }
}

impl<C> Default for Tools<C> {
    fn default() -> Self {
        Self {
            definitions: Definitions::default(),
            handlers: Vec::new(),
        }
    }
}

impl<C> From<Tool<C>> for Tools<C> {
    fn from(tool: Tool<C>) -> Self {
        let mut tools = Self::default();
        tools.push(tool);
        tools
    }
}

impl<C, T: Into<Self>> Extend<T> for Tools<C> {
    fn extend<I: IntoIterator<Item = T>>(&mut self, sets: I) {
        for set in sets {
            let mut set = set.into();
            self.definitions.append(set.definitions);
            self.handlers.append(&mut set.handlers);
        }
    }
}

impl<C, T: Into<Self>> FromIterator<T> for Tools<C> {
    fn from_iter<I: IntoIterator<Item = T>>(sets: I) -> Self {
        let mut all = Self::default();
        all.extend(sets);
        all
    }
}

impl<C> fmt::Debug for Tools<C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Tools").field(&self.definitions).finish()
    }
}

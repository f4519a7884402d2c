use std::fmt;

use serde_json::Value;

use super::Tool;
use crate::text::nearest;
use crate::{BuildError, Declaration};

/// A set of tools, on its way to a [`Registry`](crate::Registry).
///
/// It comes from [`tools!`](crate::tools), from a toolset's `into_tools`, from one [`Tool`], or from
/// an iterator of tools or of other sets.
pub struct Tools<C = ()> {
    pub(crate) tools: Vec<Tool<C>>,
    /// Kept for `build`, so that the methods can be chained.
    pub(crate) mistake: Option<BuildError>,
}

impl<C> Tools<C> {
    /// Puts `prefix`, such as `acme_` or `tournament.`, before every name. Doc links and
    /// `use_instead` follow.
    #[must_use]
    pub fn prefix(mut self, prefix: impl AsRef<str>) -> Self {
        for tool in &mut self.tools {
            tool.prefix.insert_str(0, prefix.as_ref());
        }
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
        if let Some(tool) = self.find(tool, "choices") {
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
        if let Some(tool) = self.find(tool, "edit") {
            tool.edits.closures.push(Box::new(edit));
        }
        self
    }

    /// Finds a tool by its name so far, or else by the name it was declared with.
    fn find(&mut self, name: &str, method: &str) -> Option<&mut Tool<C>> {
        let tools = || self.tools.iter().enumerate();
        let mut found: Vec<_> = tools()
            .filter(|(_, tool)| name.strip_prefix(&tool.prefix) == Some(tool.declared_name()))
            .collect();
        if found.is_empty() {
            found = tools()
                .filter(|(_, tool)| tool.declared_name() == name)
                .collect();
        }
        let why = match found[..] {
            [(index, _)] => return self.tools.get_mut(index),
            [] => match nearest(name, self.tools.iter().map(Tool::declared_name)).first() {
                Some(near) => format!("it is not in this set; did you mean `{near}`?"),
                None => "it is not in this set".into(),
            },
            _ => "several tools have that name; give it with its prefix".into(),
        };
        self.mistake.get_or_insert(BuildError::new(
            name,
            format!("`{method}` names it, but {why}"),
        ));
        None
    }
}

impl<C> Default for Tools<C> {
    fn default() -> Self {
        Self {
            tools: Vec::new(),
            mistake: None,
        }
    }
}

impl<C> From<Tool<C>> for Tools<C> {
    fn from(tool: Tool<C>) -> Self {
        Self {
            tools: vec![tool],
            mistake: None,
        }
    }
}

impl<C, T: Into<Self>> Extend<T> for Tools<C> {
    fn extend<I: IntoIterator<Item = T>>(&mut self, sets: I) {
        for set in sets {
            let Self { tools, mistake } = set.into();
            self.tools.extend(tools);
            self.mistake = self.mistake.take().or(mistake);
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
        f.debug_list().entries(&self.tools).finish()
    }
}

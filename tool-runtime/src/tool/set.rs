use std::fmt;

use serde_json::Value;

use super::definition::Definitions;
use super::handler::Handler;
use super::single::Tool;
use crate::declaration::Declaration;

/// A list of tools, which you can rename, filter and edit before you give it to a [`Registry`](crate::Registry).
///
/// It comes from [`tools!`](crate::tools), from a toolset's `into_tools`, or from one [`Tool`]. Join several with
/// `extend` or `collect`.
///
/// ```
/// # use tool_runtime::{Registry, Tools, tool, tools};
/// # /// Tell the time.
/// # #[tool(read_only)] fn get_time() {}
/// # /// List the notes.
/// # #[tool(read_only)] fn list_notes() {}
/// let all: Tools = [tools![get_time], tools![list_notes]].into_iter().collect();
/// assert_eq!(Registry::new(all)?.declarations().len(), 2);
/// # Ok::<(), tool_runtime::BuildError>(())
/// ```
///
/// A method that takes a tool's name accepts its present name, or the one that it was declared with. A name that
/// matches no tool is a [`BuildError`](crate::BuildError) when the registry is built.
pub struct Tools<C = ()> {
    pub(crate) definitions: Definitions,
    /// One for each definition.
    pub(crate) handlers: Vec<Handler<C>>,
}

impl<C> Tools<C> {
    /// Puts `prefix`, such as `acme_` or `tournament.`, before every tool's name.
    ///
    /// Links to these tools in doc comments, and `use_instead` in errors, get the new names too.
    ///
    /// ```
    /// # use tool_runtime::{Registry, tool, tools};
    /// # /// List the notes.
    /// # #[tool(read_only)] fn list_notes() {}
    /// let registry: Registry = Registry::new(tools![list_notes].prefix("office_"))?;
    /// assert_eq!(registry.declarations()[0].name(), "office_list_notes");
    /// # Ok::<(), tool_runtime::BuildError>(())
    /// ```
    #[must_use]
    pub fn prefix(mut self, prefix: impl AsRef<str>) -> Self {
        for tool in &mut self.definitions.tools {
            tool.prefix.insert_str(0, prefix.as_ref());
            tool.name.insert_str(0, prefix.as_ref());
        }
        self
    }

    /// Replaces a tool's whole name, including any prefix that it has so far.
    ///
    /// Links to the tool in doc comments, and `use_instead` in errors, get the new name too.
    ///
    /// ```
    /// # use tool_runtime::{Registry, tool, tools};
    /// # /// List the notes.
    /// # #[tool(read_only)] fn list_notes() {}
    /// let registry: Registry = Registry::new(tools![list_notes].rename("list_notes", "list_memos"))?;
    /// assert_eq!(registry.declarations()[0].name(), "list_memos");
    /// # Ok::<(), tool_runtime::BuildError>(())
    /// ```
    #[must_use]
    pub fn rename(mut self, tool: &str, name: impl Into<String>) -> Self {
        if let Some(tool) = self.definitions.find(tool, "rename") {
            tool.name = name.into();
        }
        self
    }

    /// Keeps only the tools for whose present name `keep` returns `true`.
    ///
    /// A doc comment's link to a removed tool becomes plain text, and a `use_instead` that names one is dropped. To
    /// offer different tools to each user, use [`Registry::view`](crate::Registry::view) instead.
    ///
    /// ```
    /// # use tool_runtime::{Registry, tool, tools};
    /// # /// List the notes.
    /// # #[tool(read_only)] fn list_notes() {}
    /// # /// Delete the notes.
    /// # #[tool(destructive)] fn delete_notes() {}
    /// let tools = tools![list_notes, delete_notes].retain(|name| !name.starts_with("delete_"));
    /// let registry: Registry = Registry::new(tools)?;
    /// assert!(registry.declaration("delete_notes").is_none());
    /// # Ok::<(), tool_runtime::BuildError>(())
    /// ```
    #[must_use]
    pub fn retain(mut self, mut keep: impl FnMut(&str) -> bool) -> Self {
        let tools = self.definitions.tools.into_iter().zip(self.handlers);
        (self.definitions.tools, self.handlers) =
            tools.filter(|(tool, _)| keep(&tool.name)).unzip();
        self
    }

    /// Limits a parameter, or the items of a list parameter, to values that are known only at run time.
    ///
    /// The values become the parameter's `enum`, and are fixed once the registry is built.
    ///
    /// ```
    /// # use tool_runtime::{Registry, tool, tools};
    /// /// Book a room.
    /// #[tool(writes)]
    /// fn book(
    ///     /// Which room.
    ///     room: &str,
    /// ) {
    /// }
    ///
    /// let registry: Registry = Registry::new(tools![book].choices("book", "room", ["attic", "cellar"]))?;
    /// assert!(registry.check("book", r#"{"room": "attic"}"#).is_ok());
    /// assert!(registry.check("book", r#"{"room": "roof"}"#).is_err());
    /// # Ok::<(), tool_runtime::BuildError>(())
    /// ```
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

    /// Changes a tool's description, title, icons or `_meta`, or makes it need approval.
    ///
    /// `edit` runs when the registry is built. A change to the name, a schema or a hint is a
    /// [`BuildError`](crate::BuildError).
    ///
    /// ```
    /// # use tool_runtime::{Registry, tool, tools};
    /// # /// List the notes.
    /// # #[tool(read_only)] fn list_notes() {}
    /// let tools = tools![list_notes].edit("list_notes", |tool| tool.set_description("List the team's notes."));
    /// let registry: Registry = Registry::new(tools)?;
    /// assert_eq!(registry.declarations()[0].description(), "List the team's notes.");
    /// # Ok::<(), tool_runtime::BuildError>(())
    /// ```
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

//! A registry's tools, and which of them can be called through one view of it.

use std::sync::Arc;

use super::config::Config;
use super::names::Names;
use super::registered::RegisteredTool;
use crate::declaration::Declaration;
use crate::error::Diagnostic;

/// What a registry and all its views have in common.
pub(crate) struct Catalog {
    pub(crate) tools: Vec<RegisteredTool>,
    pub(crate) names: Names,
    pub(crate) config: Config,
    pub(crate) warnings: Vec<Diagnostic>,
}

pub(crate) struct View {
    pub(crate) catalog: Arc<Catalog>,
    /// One for each tool.
    visible: Vec<bool>,
    pub(crate) declarations: Vec<Declaration>,
}

impl View {
    pub(crate) fn whole(catalog: Catalog) -> Arc<Self> {
        let visible = vec![true; catalog.tools.len()];
        Self::showing(Arc::new(catalog), visible)
    }

    pub(crate) fn narrowed(&self, keep: &mut dyn FnMut(&Declaration) -> bool) -> Arc<Self> {
        let tools = self.catalog.tools.iter();
        let visible = tools.map(|tool| self.visible[tool.index] && keep(&tool.declaration));
        Self::showing(Arc::clone(&self.catalog), visible.collect())
    }

    fn showing(catalog: Arc<Catalog>, visible: Vec<bool>) -> Arc<Self> {
        let shown = catalog.tools.iter().filter(|tool| visible[tool.index]);
        let declarations = shown.map(|tool| tool.declaration.clone()).collect();
        Arc::new(Self {
            catalog,
            visible,
            declarations,
        })
    }

    pub(crate) fn get(&self, name: &str) -> Option<&RegisteredTool> {
        self.visible(self.catalog.names.registered(name)?)
    }

    pub(crate) fn visible(&self, index: usize) -> Option<&RegisteredTool> {
        self.visible[index].then(|| &self.catalog.tools[index])
    }
}

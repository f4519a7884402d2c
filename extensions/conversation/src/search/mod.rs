//! The `search_tools` tool.

mod index;
mod terms;

use std::sync::Arc;

use serde::Serialize;
use tool_runtime::{BuildError, Call, Declaration, Outcome, Registry, tool, tools};

use index::Index;

pub(crate) const NAME: &str = "search_tools";
/// The most characters of a description that a search result repeats. The declaration has the rest.
const MAX_SUMMARY: usize = 120;

pub(crate) struct Search {
    index: Arc<Index>,
    /// The tool has a registry of its own, so that a search is checked and repaired like any call.
    registry: Registry<SearchContext>,
}

/// The context of one search.
struct SearchContext {
    index: Arc<Index>,
    in_view: Box<dyn Fn(&str) -> bool + Send + Sync>,
}

#[derive(Serialize)]
struct Hit {
    name: String,
    summary: String,
}

/// Find more tools. Use it when none of your tools fits the task, before you say that it cannot be done.
///
/// # Returns
/// At most `limit` tools, the best first, which you can call from your next turn on; an empty list
/// when nothing matches.
#[tool(
    read_only,
    closed_world,
    empty = "No tool matches. Try other words once; then tell the user that you have no tool for it."
)]
fn search_tools(
    #[context] context: &SearchContext,
    /// What you want to do, in a few words, such as "list open invoices"; or a tool's exact name.
    #[arg(length = 1..=2000)]
    query: &str,
    /// Most tools to return.
    #[arg(default = 5, range = 1..=10)]
    limit: usize,
) -> Vec<Hit> {
    context
        .index
        .search(query)
        .filter(|tool| (context.in_view)(tool.name()))
        .take(limit)
        .map(|tool| Hit {
            name: tool.name().to_owned(),
            summary: summary(tool.description()),
        })
        .collect()
}

fn summary(description: &str) -> String {
    let line = description.lines().next().unwrap_or_default();
    line.split_inclusive(". ")
        .next()
        .unwrap_or_default()
        .trim_end()
        .chars()
        .take(MAX_SUMMARY)
        .collect()
}

impl Search {
    pub(crate) fn new(declarations: Vec<Declaration>, topics: &str) -> Result<Self, BuildError> {
        let topics = topics.trim().trim_end_matches('.').to_owned();
        let tool = tools![search_tools].edit(NAME, move |declaration| {
            if !topics.is_empty() {
                declaration.set_description(format!(
                    "{}\n\nThere are tools for: {topics}.",
                    declaration.description()
                ));
            }
        });
        Ok(Self {
            index: Arc::new(Index::new(declarations)),
            registry: Registry::new(tool)?,
        })
    }

    pub(crate) fn contains(&self, name: &str) -> bool {
        self.index.contains(name)
    }

    pub(crate) fn declaration(&self) -> &Declaration {
        &self.registry.declarations()[0]
    }

    /// Runs a search among the tools in `view`.
    pub(crate) async fn call<C: 'static>(&self, call: Call, view: &Registry<C>) -> Outcome {
        let view = view.clone();
        let in_view = Box::new(move |name: &str| view.declaration(name).is_some());
        let context = SearchContext {
            index: Arc::clone(&self.index),
            in_view,
        };
        self.registry.call_one(&context, call).await
    }
}

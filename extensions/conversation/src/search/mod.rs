//! The `search_tools` tool.

mod index;
mod terms;

use std::collections::HashSet;
use std::sync::{Arc, Mutex, PoisonError};

use serde::Serialize;
use tool_runtime::{BuildError, Call, Declaration, Outcome, Registry, tool, tools};

use index::Index;

pub(crate) const NAME: &str = "search_tools";
/// The most characters of a description that a find repeats. The whole is in its declaration.
const SUMMARY: usize = 120;

pub(crate) struct Search {
    catalogue: Arc<Catalogue>,
    names: HashSet<String>,
    /// A registry of its own, so that a search is checked and repaired like any call.
    registry: Registry<Request>,
}

struct Catalogue {
    declarations: Vec<Declaration>,
    index: Index,
}

/// The context of one search.
struct Request {
    catalogue: Arc<Catalogue>,
    in_view: Box<dyn Fn(&str) -> bool + Send + Sync>,
    found: Mutex<Vec<String>>,
}

#[derive(Serialize)]
struct Find {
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
    #[context] request: &Request,
    /// What you want to do, in a few words, such as "list open invoices"; or a tool's exact name.
    #[arg(length = 1..=2000)]
    query: &str,
    /// Most tools to return.
    #[arg(default = 5, range = 1..=10)]
    limit: usize,
) -> Vec<Find> {
    let Catalogue {
        declarations,
        index,
    } = &*request.catalogue;
    let ranked = index
        .search(query)
        .into_iter()
        .map(|position| &declarations[position]);
    let best: Vec<_> = ranked
        .filter(|tool| (request.in_view)(tool.name()))
        .take(limit)
        .collect();
    let mut found = request.found.lock().unwrap_or_else(PoisonError::into_inner);
    found.extend(best.iter().map(|tool| tool.name().to_owned()));
    best.iter()
        .map(|tool| Find {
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
        .take(SUMMARY)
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
        let names = declarations
            .iter()
            .map(|declaration| declaration.name().to_owned())
            .collect();
        let catalogue = Arc::new(Catalogue {
            index: Index::new(&declarations),
            declarations,
        });
        Ok(Self {
            catalogue,
            names,
            registry: Registry::new(tool)?,
        })
    }

    pub(crate) fn covers(&self, name: &str) -> bool {
        self.names.contains(name)
    }

    pub(crate) fn declaration(&self) -> &Declaration {
        &self.registry.declarations()[0]
    }

    /// The outcome for the model, and the names that it found.
    pub(crate) async fn answer<C: 'static>(
        &self,
        call: Call,
        view: &Registry<C>,
    ) -> (Outcome, Vec<String>) {
        let view = view.clone();
        let in_view = Box::new(move |name: &str| view.declaration(name).is_some());
        let request = Request {
            catalogue: Arc::clone(&self.catalogue),
            in_view,
            found: Mutex::default(),
        };
        let outcome = self.registry.call_one(&request, call).await;
        (
            outcome,
            request
                .found
                .into_inner()
                .unwrap_or_else(PoisonError::into_inner),
        )
    }
}

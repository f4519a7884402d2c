use std::fmt;
use std::sync::Arc;

use tool_runtime::{Declaration, Registry};

use crate::search::{self, Search};

/// The rules that conversations share, with the search index. It is cheap to clone.
///
/// ```
/// use tool_conversation::Policy;
///
/// let policy = Policy::new().max_calls(20).max_repeats(2);
/// ```
#[derive(Clone)]
pub struct Policy {
    pub(crate) max_calls: u32,
    pub(crate) max_repeats: u32,
    pub(crate) search: Option<Arc<Search>>,
}

impl Default for Policy {
    fn default() -> Self {
        Self {
            max_calls: 50,
            max_repeats: 3,
            search: None,
        }
    }
}

impl Policy {
    /// At most 50 calls, a stop at the third equal failure, and no tool deferred.
    pub fn new() -> Self {
        Self::default()
    }

    /// How many calls a model may make, failed ones and searches included.
    #[must_use]
    pub fn max_calls(mut self, calls: u32) -> Self {
        self.max_calls = calls;
        self
    }

    /// How often one call may fail in a way that a retry cannot fix, before the conversation stops.
    #[must_use]
    pub fn max_repeats(mut self, failures: u32) -> Self {
        self.max_repeats = failures;
        self
    }

    /// Indexes the tools that `deferred` picks, and leaves them undeclared until `search_tools`
    /// finds them. Give it the whole registry; each conversation may then have a narrower view.
    ///
    /// `topics` tells the model what there is to find, as in `"orders, invoices and shipping"`.
    ///
    /// ```
    /// # use tool_conversation::{Conversation, Policy};
    /// # use tool_runtime::{Registry, tool, tools};
    /// # /// List the invoices that are not yet paid.
    /// # #[tool(read_only)]
    /// # fn list_open_invoices() -> Vec<u32> { vec![17] }
    /// # let registry: Registry = Registry::new(tools![list_open_invoices])?;
    /// let policy = Policy::new().defer(&registry, "invoices", |tool| tool.name().contains("invoice"))?;
    ///
    /// let conversation = Conversation::new(&policy, &registry);
    /// let search = &conversation.declarations()[0];
    /// assert!(search.description().ends_with("There are tools for: invoices."));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// If the registry has its own `search_tools`.
    pub fn defer<C>(
        mut self,
        registry: &Registry<C>,
        topics: &str,
        mut deferred: impl FnMut(&Declaration) -> bool,
    ) -> Result<Self, PolicyError> {
        if registry.declaration(search::NAME).is_some() {
            return Err(PolicyError(format!(
                "the registry has a tool named `{}`, which tool search needs; rename it",
                search::NAME
            )));
        }
        let deferred = registry
            .declarations()
            .iter()
            .filter(|declaration| deferred(declaration));
        let search = Search::new(deferred.cloned().collect(), topics)
            .map_err(|error| PolicyError(error.to_string()))?;
        self.search = Some(Arc::new(search));
        Ok(self)
    }

    pub(crate) fn is_deferred(&self, name: &str) -> bool {
        let search = self.search.as_ref();
        search.is_some_and(|search| search.contains(name))
    }
}

impl fmt::Debug for Policy {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Policy")
            .field("max_calls", &self.max_calls)
            .field("max_repeats", &self.max_repeats)
            .finish_non_exhaustive()
    }
}

/// Why a [`Policy`] cannot be made.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct PolicyError(String);

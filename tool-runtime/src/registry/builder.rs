use std::fmt;
use std::sync::Arc;
use std::time::Duration;

use super::{Entry, Names, Options, Registry, Shared};
use crate::declare::{Declared, declare};
use crate::tool::handler::Kind;
use crate::{BuildError, Tools, dispatch};

/// Checking and deserializing recurse, and this much fits in a 2 MiB stack in a debug build.
const DEEPEST: usize = 128;

/// Collects tools and settings for a [`Registry`].
#[must_use]
pub struct RegistryBuilder<C = ()> {
    sets: Vec<Tools<C>>,
    options: Options,
}

impl<C> Default for RegistryBuilder<C> {
    fn default() -> Self {
        let options = Options {
            repair: true,
            reveal_errors: false,
            max_argument_bytes: 4 << 20,
            max_depth: 64,
            max_concurrency: 8,
            timeout: None,
        };
        Self {
            sets: Vec::new(),
            options,
        }
    }
}

impl<C> RegistryBuilder<C> {
    /// Adds tools, after those already added.
    pub fn tools(mut self, tools: impl Into<Tools<C>>) -> Self {
        self.sets.push(tools.into());
        self
    }

    /// Whether slips that have exactly one reading are put right. On by default.
    pub fn repair(mut self, repair: bool) -> Self {
        self.options.repair = repair;
        self
    }

    /// Shows the model the first 200 characters of an error's hidden cause. For development only.
    pub fn reveal_errors(mut self, reveal: bool) -> Self {
        self.options.reveal_errors = reveal;
        self
    }

    /// The most bytes of arguments that a call may have; 4 MiB by default.
    pub fn max_argument_bytes(mut self, bytes: usize) -> Self {
        self.options.max_argument_bytes = bytes;
        self
    }

    /// How deep arguments may nest, from 1 to 128; 64 by default.
    pub fn max_depth(mut self, depth: usize) -> Self {
        self.options.max_depth = depth;
        self
    }

    /// How many read-only calls of one [`call_all`](Registry::call_all) run together; 8 by default.
    pub fn max_concurrency(mut self, calls: usize) -> Self {
        self.options.max_concurrency = calls;
        self
    }

    /// The timeout of each async or `blocking` tool that has none of its own. Off by default.
    /// A plain sync tool cannot be interrupted.
    pub fn timeout(mut self, timeout: Duration) -> Self {
        self.options.timeout = Some(timeout);
        self
    }

    /// Writes the declarations and compiles their checks.
    ///
    /// # Errors
    /// The first mistake found, with the tool that has it: a bad or repeated name, a schema that
    /// cannot be declared or enforced, or a default or example that its own schema refuses.
    pub fn build(self) -> Result<Registry<C>, BuildError> {
        let options = self.options;
        if !(1..=DEEPEST).contains(&options.max_depth) {
            return Err(BuildError::of_registry(format!(
                "`max_depth` must be from 1 to {DEEPEST}"
            )));
        }
        if options.max_concurrency == 0 {
            return Err(BuildError::of_registry(
                "`max_concurrency` must be at least 1",
            ));
        }
        let (mut names, mut tools) = (Names::default(), Vec::new());
        for (number, set) in self.sets.into_iter().enumerate() {
            set.mistake.map_or(Ok(()), Err)?;
            for tool in set.tools {
                names.add(&tool, number)?;
                tools.push(tool);
            }
        }

        let (mut entries, mut handlers) = (Vec::new(), Vec::new());
        for (index, tool) in tools.into_iter().enumerate() {
            let name = names.name(index);
            let links = |target: &str| {
                names
                    .resolve(index, target)
                    .map(|found| names.name(found).to_owned())
            };
            let Declared {
                declaration,
                check,
                slots,
            } = declare(name, &tool.origin, tool.edits, &links)
                .map_err(|why| BuildError::new(name, why))?;
            let timeout = match (&tool.handler.0, tool.timeout) {
                (Kind::Sync(_), _) => None,
                (_, own) => own.or(options.timeout),
            };
            let read_only = declaration.is_read_only();
            let entry = Entry {
                index,
                declaration,
                check,
                slots: slots.into(),
                timeout,
                read_only,
            };
            check_examples(&entry, &options)?;
            entries.push(entry);
            handlers.push(tool.handler);
        }
        let visible = vec![true; entries.len()];
        Ok(Registry::showing(
            Arc::new(Shared {
                entries,
                handlers,
                names,
                options,
            }),
            visible,
        ))
    }
}

/// A model copies an example, so it must be right without repair.
fn check_examples(entry: &Entry, options: &Options) -> Result<(), BuildError> {
    let options = Options {
        repair: false,
        ..options.clone()
    };
    for example in entry.declaration.examples() {
        if let Some(why) = dispatch::objection(entry, &options, &example.into()) {
            return Err(BuildError::new(
                entry.declaration.name(),
                format!("the example {example} is not valid: {why}"),
            ));
        }
    }
    Ok(())
}

impl<C> fmt::Debug for RegistryBuilder<C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("RegistryBuilder")
            .field("tools", &self.sets)
            .field("options", &self.options)
            .finish_non_exhaustive()
    }
}

use std::fmt;
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use super::{Entry, Names, Options, Registry, Shared};
use crate::declare::{Declared, declare};
use crate::dispatch::{self, Shape};
use crate::guard::{Guard, Guards};
use crate::store::Store;
use crate::tool::Origin;
use crate::tool::handler::Kind;
use crate::{BuildError, CheckedCall, Hook, Tools, Verdict};

/// Checking and deserializing recurse, and this much fits in a 2 MiB stack in a debug build.
const DEEPEST: usize = 128;

/// Collects tools and settings for a [`Registry`].
#[must_use]
pub struct RegistryBuilder<C = ()> {
    sets: Vec<Tools<C>>,
    options: Options,
    guards: Guards<C>,
}

impl<C> RegistryBuilder<C> {
    pub(super) fn new() -> Self {
        let options = Options {
            repair: true,
            reveal_errors: false,
            max_argument_bytes: 4 << 20,
            max_depth: 64,
            max_concurrency: 8,
            max_output: 16_000,
            timeout: None,
        };
        Self {
            sets: Vec::new(),
            options,
            guards: Guards::default(),
        }
    }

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

    /// The most characters of a result, for each tool that has no `max_output`; 16,000 by default.
    pub fn max_output(mut self, characters: usize) -> Self {
        self.options.max_output = characters;
        self
    }

    /// Adds a hook, after those already added.
    pub fn hook(mut self, hook: impl Hook<C>) -> Self
    where
        C: 'static,
    {
        self.guards.hooks.push(Box::new(hook));
        self
    }

    /// Adds a hook that only decides whether a call may run.
    pub fn guard(self, guard: impl Fn(&C, &CheckedCall) -> Verdict + Send + Sync + 'static) -> Self
    where
        C: 'static,
    {
        self.hook(Guard(guard))
    }

    /// Says whose call it is, so that no caller gets another's tokens or results. `confirm`, `once`,
    /// [`Verdict::Ask`] and [`Call::with_key`](crate::Call::with_key) need this or [`single_user`](Self::single_user).
    pub fn scope(mut self, scope: impl Fn(&C) -> String + Send + Sync + 'static) -> Self {
        self.guards.scope = Some(Box::new(scope));
        self
    }

    /// Puts every call in one scope: for a program that serves one person.
    pub fn single_user(self) -> Self {
        self.scope(|_| String::new())
    }

    /// Where tokens and run-once records are kept; a [`MemoryStore`](crate::store::MemoryStore) by default.
    pub fn store(mut self, store: impl Store + 'static) -> Self {
        self.guards.store = Arc::new(store);
        self
    }

    /// How long a person has to decide on a pending call; 15 minutes by default.
    pub fn confirmation_ttl(mut self, ttl: Duration) -> Self {
        self.guards.confirmation_ttl = ttl;
        self
    }

    /// Writes the declarations and compiles their checks.
    ///
    /// # Errors
    /// The first mistake found, with the tool that has it: a bad or repeated name, a schema that
    /// cannot be declared or enforced, or a default or example that its own schema refuses.
    pub fn build(self) -> Result<Registry<C>, BuildError> {
        let Self {
            sets,
            options,
            guards,
        } = self;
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
        for (number, set) in sets.into_iter().enumerate() {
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
            let entry = Entry {
                index,
                name: match &tool.origin {
                    Origin::Function(spec) if spec.name == name => spec.name.into(),
                    _ => name.to_owned().into(),
                },
                check,
                slots: slots.into(),
                timeout,
                shape: shape(&tool.origin, &options),
                read_only: declaration.is_read_only(),
                idempotent: declaration.is_idempotent(),
                confirm: declaration.needs_confirmation(),
                once: declaration.once(),
                declaration,
            };
            if (entry.confirm || entry.once.is_some()) && guards.scope.is_none() {
                let why = "`confirm` and `once` keep records, which must not pass between users; \
                           add `.scope(|context| ..)` to the builder, or `.single_user()`";
                return Err(BuildError::new(name, why));
            }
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
                guards,
            }),
            visible,
        ))
    }
}

fn shape(origin: &Origin, options: &Options) -> Shape {
    let spec = if let Origin::Function(spec) = origin {
        Some(spec)
    } else {
        None
    };
    Shape {
        cap: spec
            .and_then(|spec| spec.max_output)
            .unwrap_or(options.max_output),
        empty: spec.and_then(|spec| spec.empty),
        selection: spec.map(|spec| spec.selection()).unwrap_or_default(),
        check: OnceLock::new(),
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

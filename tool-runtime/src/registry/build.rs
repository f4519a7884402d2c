//! Names, declares and compiles each tool, or says which is at fault.

use std::sync::{Arc, OnceLock};

use crate::catalog::{Catalog, Config, Names, RegisteredTool, ResultOptions, View};
use crate::declare::{Declared, declare};
use crate::dispatch::checked_value;
use crate::error::BuildError;
use crate::tool::{Definitions, Origin, ToolDefinition};

/// Checking and deserializing recurse, and this much fits in a 2 MiB stack in a debug build.
const DEPTH_LIMIT: usize = 128;

pub(super) fn build(
    sets: Vec<Definitions>,
    config: Config,
    has_scope: bool,
) -> Result<Arc<View>, BuildError> {
    if !(1..=DEPTH_LIMIT).contains(&config.max_depth) {
        return Err(BuildError::of_registry(format!(
            "`max_depth` must be from 1 to {DEPTH_LIMIT}"
        )));
    }
    if config.max_concurrency == 0 {
        return Err(BuildError::of_registry(
            "`max_concurrency` must be at least 1",
        ));
    }
    if config.max_blocking_threads == 0 {
        return Err(BuildError::of_registry(
            "`max_blocking_threads` must be at least 1",
        ));
    }

    let (mut names, mut definitions) = (Names::default(), Vec::new());
    for (number, set) in sets.into_iter().enumerate() {
        set.mistake.map_or(Ok(()), Err)?;
        for definition in set.tools {
            names.add(&definition, number)?;
            definitions.push(definition);
        }
    }
    let tools = definitions.into_iter().enumerate();
    let tools = tools
        .map(|(index, definition)| register(index, definition, &names, &config, has_scope))
        .collect::<Result<_, _>>()?;
    Ok(View::whole(Catalog {
        tools,
        names,
        config,
    }))
}

fn register(
    index: usize,
    definition: ToolDefinition,
    names: &Names,
    config: &Config,
    has_scope: bool,
) -> Result<RegisteredTool, BuildError> {
    let name = names.name(index);
    let links = |target: &str| {
        names
            .resolve(index, target)
            .map(|found| names.name(found).to_owned())
    };
    let Declared {
        declaration,
        signature,
    } = declare(name, &definition.origin, definition.edits, &links)
        .map_err(|why| BuildError::new(name, why))?;
    let tool = RegisteredTool {
        index,
        name: match &definition.origin {
            Origin::Function(spec) if spec.name == name => spec.name.into(),
            _ => name.to_owned().into(),
        },
        signature,
        timeout: definition
            .timeout
            .or(config.timeout)
            .filter(|_| definition.interruptible),
        result: result_options(&definition.origin, config),
        read_only: declaration.is_read_only(),
        idempotent: declaration.is_idempotent(),
        confirm: declaration.needs_confirmation(),
        once: declaration.once(),
        declaration,
    };
    if (tool.confirm || tool.once.is_some()) && !has_scope {
        let why = "`confirm` and `once` keep records, which must not pass between users; \
                   add `.scope(|context| ..)` to the builder, or `.single_user()`";
        return Err(BuildError::new(name, why));
    }
    check_examples(&tool, config)?;
    Ok(tool)
}

fn result_options(origin: &Origin, config: &Config) -> ResultOptions {
    let spec = if let Origin::Function(spec) = origin {
        Some(spec)
    } else {
        None
    };
    ResultOptions {
        cap: spec
            .and_then(|spec| spec.max_output)
            .unwrap_or(config.max_output),
        empty: spec.and_then(|spec| spec.empty),
        selection: spec.map(|spec| spec.selection()).unwrap_or_default(),
        schema: OnceLock::new(),
    }
}

/// A model copies an example, so it must be right without repair.
fn check_examples(tool: &RegisteredTool, config: &Config) -> Result<(), BuildError> {
    let config = Config {
        repair: false,
        ..config.clone()
    };
    for example in tool.declaration.examples() {
        let refusal = checked_value(tool, &config, &example.into()).err();
        if let Some(why) = refusal.and_then(|report| report.summary()) {
            return Err(BuildError::new(
                tool.declaration.name(),
                format!("the example {example} is not valid: {why}"),
            ));
        }
    }
    Ok(())
}

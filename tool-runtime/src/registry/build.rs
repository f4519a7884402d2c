//! Names, declares and compiles each tool, or lists every mistake.

use std::ops::RangeInclusive;
use std::sync::{Arc, OnceLock};

use tool_schema::normalize::result_warning;

use crate::catalog::{Catalog, Config, Names, RegisteredTool, ResultOptions, View};
use crate::declare::{Declared, declare};
use crate::dispatch::checked_value;
use crate::error::{BuildError, Diagnostic};
use crate::tool::{Definitions, Origin, ToolDefinition};

/// Checking and deserializing recurse, and the deepest fits in a 2 MiB stack in a debug build.
const DEPTHS: RangeInclusive<usize> = 1..=128;

pub(super) fn build(
    sets: Vec<Definitions>,
    config: Config,
    has_scope: bool,
) -> Result<Arc<View>, BuildError> {
    let settings = [
        (
            !DEPTHS.contains(&config.max_depth),
            "`max_depth` must be from 1 to 128",
        ),
        (
            config.max_concurrency == 0,
            "`max_concurrency` must be at least 1",
        ),
        (
            config.max_blocking_threads == 0,
            "`max_blocking_threads` must be at least 1",
        ),
    ];
    let wrong = settings.into_iter().filter(|(is_wrong, _)| *is_wrong);
    let mut mistakes: Vec<_> = wrong.map(|(_, why)| Diagnostic::new(None, why)).collect();
    let (mut names, mut definitions) = (Names::default(), Vec::new());
    for (number, set) in sets.into_iter().enumerate() {
        mistakes.extend(set.mistakes);
        for definition in set.tools {
            let added = names.add(&definition, number);
            mistakes.extend(
                added
                    .err()
                    .map(|why| Diagnostic::new(Some(&definition.name), why)),
            );
            definitions.push(definition);
        }
    }
    let (mut tools, mut warnings) = (Vec::new(), Vec::new());
    for (index, definition) in definitions.into_iter().enumerate() {
        let of_tool = |why| Diagnostic::new(Some(names.name(index)), why);
        if let Origin::Function(spec) = &definition.origin {
            warnings.extend(result_warning(spec.output_type).map(of_tool));
        }
        match register(index, definition, &names, &config, has_scope) {
            Ok(tool) => {
                let bindings = tool.signature.bindings.iter();
                warnings.extend(
                    bindings
                        .flat_map(|binding| binding.findings.warnings.clone())
                        .map(of_tool),
                );
                tools.push(tool);
            }
            Err(found) => mistakes.extend(found.into_iter().map(of_tool)),
        }
    }
    if !mistakes.is_empty() {
        return Err(BuildError(mistakes));
    }
    warnings
        .iter()
        .for_each(|warning| tracing::warn!("{warning}"));
    Ok(View::whole(Catalog {
        tools,
        names,
        config,
        warnings,
    }))
}

fn register(
    index: usize,
    definition: ToolDefinition,
    names: &Names,
    config: &Config,
    has_scope: bool,
) -> Result<RegisteredTool, Vec<String>> {
    let name = names.name(index);
    let links = |target: &str| {
        names
            .resolve(index, target)
            .map(|found| names.name(found).to_owned())
    };
    let Declared {
        declaration,
        signature,
        mut mistakes,
    } = declare(name, &definition.origin, definition.edits, &links)?;
    let tool = RegisteredTool {
        index,
        name: match &definition.origin {
            Origin::Function(spec) if spec.name == name => spec.name.into(),
            _ => name.to_owned().into(),
        },
        signature: signature.into(),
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
        mistakes.push(why.to_owned());
    }
    check_examples(&tool, config, &mut mistakes);
    if mistakes.is_empty() {
        Ok(tool)
    } else {
        Err(mistakes)
    }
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
fn check_examples(tool: &RegisteredTool, config: &Config, mistakes: &mut Vec<String>) {
    let config = Config {
        repair: false,
        // A limit that is out of range has been reported, and must not hide or cause other mistakes.
        max_depth: Some(config.max_depth)
            .filter(|depth| DEPTHS.contains(depth))
            .unwrap_or(*DEPTHS.end()),
        ..config.clone()
    };
    for example in tool.declaration.examples() {
        let refusal = checked_value(tool, &config, &example.into()).err();
        if let Some(why) = refusal.and_then(|report| report.summary()) {
            mistakes.push(format!("the example {example} is not valid: {why}"));
        }
    }
}

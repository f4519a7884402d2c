//! Names, declares and compiles each tool, or says which is at fault.

use std::sync::{Arc, OnceLock};

use super::view::Shared;
use super::{Entry, Names, Options, View};
use crate::BuildError;
use crate::declare::{Declared, declare};
use crate::dispatch::{self, Shape};
use crate::tool::{Origin, Plan, Plans};

/// Checking and deserializing recurse, and this much fits in a 2 MiB stack in a debug build.
const DEEPEST: usize = 128;

pub(super) fn build(
    sets: Vec<Plans>,
    options: Options,
    has_scope: bool,
) -> Result<Arc<View>, BuildError> {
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

    let (mut names, mut plans) = (Names::default(), Vec::new());
    for (number, set) in sets.into_iter().enumerate() {
        set.mistake.map_or(Ok(()), Err)?;
        for plan in set.plans {
            names.add(&plan, number)?;
            plans.push(plan);
        }
    }
    let entries = plans.into_iter().enumerate();
    let entries = entries
        .map(|(index, plan)| entry(index, plan, &names, &options, has_scope))
        .collect::<Result<_, _>>()?;
    Ok(View::whole(Shared {
        entries,
        names,
        options,
    }))
}

fn entry(
    index: usize,
    plan: Plan,
    names: &Names,
    options: &Options,
    has_scope: bool,
) -> Result<Entry, BuildError> {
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
    } = declare(name, &plan.origin, plan.edits, &links)
        .map_err(|why| BuildError::new(name, why))?;
    let entry = Entry {
        index,
        name: match &plan.origin {
            Origin::Function(spec) if spec.name == name => spec.name.into(),
            _ => name.to_owned().into(),
        },
        check,
        slots: slots.into(),
        timeout: plan
            .timeout
            .or(options.timeout)
            .filter(|_| plan.interruptible),
        shape: shape(&plan.origin, options),
        read_only: declaration.is_read_only(),
        idempotent: declaration.is_idempotent(),
        confirm: declaration.needs_confirmation(),
        once: declaration.once(),
        declaration,
    };
    if (entry.confirm || entry.once.is_some()) && !has_scope {
        let why = "`confirm` and `once` keep records, which must not pass between users; \
                   add `.scope(|context| ..)` to the builder, or `.single_user()`";
        return Err(BuildError::new(name, why));
    }
    check_examples(&entry, options)?;
    Ok(entry)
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

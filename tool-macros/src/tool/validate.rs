//! Finds the errors that involve several parts of a tool, such as an option and the signature.

use syn::{FnArg, GenericParam, LitStr, PatType, ReceiverKind, Safety};

use super::model::{Owner, Tool};
use super::outline::Outline;
use super::param::{Argument, ident_of};
use crate::errors::{Errors, choices, nearest};
use crate::syntax::{is_tool_name, string_literal};

pub(super) fn validate(tool: &Tool, errors: &mut Errors) {
    signature(tool, errors);
    execution(tool, errors);
    names(tool, errors);
    added_parameters(tool, errors);
    let options = &tool.options;
    for members in options
        .exactly_one_of
        .iter()
        .chain(&options.at_least_one_of)
    {
        group(tool, members, errors);
    }
    docs(tool, errors);
}

fn signature(tool: &Tool, errors: &mut Errors) {
    let sig = &tool.sig;
    if let Safety::Unsafe(token) = &sig.safety {
        let message = "a model cannot uphold a safety contract; make the tool a safe function";
        errors.at(token, message);
    }
    let mut generics = sig.generics.params.iter();
    if let Some(generic) = generics.find(|it| !matches!(it, GenericParam::Lifetime(_))) {
        let message = "a tool has one schema, so it cannot be generic; \
            use a concrete type, or move this parameter to the `impl` of a `#[toolset]`";
        errors.at(generic, message);
    }
    if tool.owner == Owner::Module {
        return;
    }
    match sig.receiver() {
        Some(it) if matches!(it.kind, ReceiverKind::Reference(_, _, None)) => {}
        Some(receiver) => {
            let message = "calls share the value, so a tool takes `&self`; \
                keep what changes behind a `Mutex`";
            errors.at(receiver, message);
        }
        None => {
            let message = "a tool in a `#[toolset]` takes `&self`; \
                add it, or move the function out of the `impl` block";
            errors.at(&sig.ident, message);
        }
    }
    if let Some(path) = &tool.options.krate {
        errors.at(path, "give `crate = ..` once, in `#[toolset(..)]`");
    }
}

fn execution(tool: &Tool, errors: &mut Errors) {
    let options = &tool.options;
    match (tool.sig.asyncness, &options.blocking, &options.timeout_ms) {
        (Some(_), Some(blocking), _) => {
            let message = "`blocking` moves a sync function off the executor; \
                remove either it or `async`";
            errors.at(blocking, message);
        }
        (None, None, Some(timeout)) => {
            let message = "a sync function cannot be interrupted; \
                for a `timeout`, add `blocking` or make the function `async`";
            errors.at(&timeout.key, message);
        }
        _ => {}
    }
    if let (Some(once), Some("ReadOnly")) = (&options.once_ms, options.effect) {
        let message = "`once` keeps a write from running twice, and a `read_only` tool is safe \
            to repeat; remove one of them";
        errors.at(&once.key, message);
    }
}

fn added_parameters(tool: &Tool, errors: &mut Errors) {
    let options = &tool.options;
    for (option, added) in [(&options.fields, "fields"), (&options.compact, "format")] {
        let mut declared = tool.arguments().filter(|it| !it.options.flatten);
        if let Some(option) = option
            && let Some(clash) = declared.find(|it| it.name().value() == added)
        {
            let key = &option.key;
            let message = format!(
                "the option `{key}` adds a parameter named `{added}`; give this one another name"
            );
            errors.at(clash.name(), message);
        }
    }
}

fn names(tool: &Tool, errors: &mut Errors) {
    let name = tool.name();
    if !is_tool_name(&name.value()) {
        let rule = "a tool's name is 1 to 64 ASCII letters, digits, `_`, `.` or `-`, \
            and starts with a letter or `_`";
        match tool.options.name {
            Some(_) => errors.at(name, rule),
            None => errors.at(name, format!("{rule}; give one with `name = \"..\"`")),
        }
    }
    let mut seen = Vec::new();
    for argument in tool.arguments().filter(|it| !it.options.flatten) {
        let name = argument.name().value();
        if name.is_empty() {
            if let Some(rename) = &argument.options.rename {
                errors.at(rename, "a parameter's name cannot be empty");
            }
        } else if seen.contains(&name) {
            let message = format!("another parameter is already named `{name}`; rename one");
            errors.at(argument.name(), message);
        }
        seen.push(name);
    }
    for alias in tool.arguments().flat_map(|it| &it.options.aliases) {
        let name = alias.value();
        if name.is_empty() {
            errors.at(alias, "an alias cannot be empty");
        } else if seen.contains(&name) {
            let message =
                format!("`{name}` is already a parameter's name or alias; remove this one");
            errors.at(alias, message);
        }
        seen.push(name);
    }
}

fn group(tool: &Tool, members: &[LitStr], errors: &mut Errors) {
    if let [only] = members {
        errors.at(only, "an either/or group needs at least two parameters");
        return;
    }
    for (index, member) in members.iter().enumerate() {
        let name = member.value();
        let message = match tool.argument(&name) {
            _ if members[..index].iter().any(|it| it.value() == name) => {
                format!("`{name}` is in this group twice; remove one")
            }
            Some(it) if it.ty.scalar().is_some() && is_required(it) => format!(
                "`{name}` is required, so the model cannot leave it out; make its type an `Option`"
            ),
            None if !tool.flattens() => {
                format!(
                    "no parameter is named `{name}`; {}",
                    parameter_choices(tool, &name)
                )
            }
            _ => continue,
        };
        errors.at(member, message);
    }
}

fn is_required(argument: &Argument) -> bool {
    !argument.ty.is_option() && argument.options.default.is_none()
}

fn parameter_choices(tool: &Tool, name: &str) -> String {
    let names: Vec<_> = tool.arguments().map(|it| it.name().value()).collect();
    choices(name, "parameters", &names)
}

fn docs(tool: &Tool, errors: &mut Errors) {
    // A doc that is not a literal can only be checked by the runtime, when the registry is built.
    let Some(outline) = tool.docs.outline() else {
        return;
    };
    let options = &tool.options;
    if !options.allow_missing_docs {
        description(tool, &outline, errors);
    }

    let mut listed = Vec::new();
    for item in &outline.arguments {
        let name = &item.name;
        let is_named = |input: &PatType| ident_of(&input.pat).is_some_and(|it| it.value() == *name);
        let mut inputs = tool.sig.inputs.iter();
        let known = tool.argument(name).is_some()
            || inputs.any(|it| matches!(it, FnArg::Typed(it) if is_named(it)));
        if !known && !item.must_match {
            continue;
        }
        if !known && !tool.flattens() {
            let choices = parameter_choices(tool, name);
            let message = format!("`# Arguments` lists `{name}`, which is no parameter; {choices}");
            errors.at(tool.docs.holding(item), message);
        }
        listed.push((name, known));
    }
    if options.allow_missing_docs || outline.incomplete {
        return;
    }
    for argument in tool.arguments() {
        let names = [argument.ident.value(), argument.name().value()];
        // A misspelt item has its own error.
        let is_listed = listed.iter().any(|(name, known)| {
            names.contains(name)
                || !known && nearest(name, names.iter().map(String::as_str)).is_some()
        });
        let exempt = !argument.valid || argument.options.flatten;
        if argument.docs.is_blank() && !is_listed && !exempt {
            let message = format!(
                "the model needs to know what `{}` means; put a `///` comment above the parameter",
                names[1]
            );
            errors.at(&argument.ident, message);
        }
    }
}

fn description(tool: &Tool, outline: &Outline, errors: &mut Errors) {
    let options = &tool.options;
    if let Some(text) = options.description.as_ref().and_then(string_literal) {
        if text.value().trim().is_empty() {
            errors.at(text, "the description is empty; say what the tool does");
        }
    } else if !options.described && !outline.has_description && !outline.incomplete {
        let message = if tool.docs.is_blank() {
            "the model needs to know what this tool does; put a `///` comment above the function"
        } else {
            "nothing in this doc comment reaches the model, which is not shown Rust code, \
            `# Arguments`, `# Panics` or `# Implementation`; start it with what the tool does"
        };
        errors.at(&tool.sig.ident, message);
    }
}

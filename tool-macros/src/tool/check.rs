//! The mistakes that show only in a tool as a whole.

use syn::{GenericParam, LitStr, ReceiverKind, Safety};

use super::docs::Outline;
use super::param::Argument;
use super::{Owner, Tool};
use crate::errors::{Errors, choices, nearest};
use crate::syntax::string_literal;

pub(super) fn check(tool: &Tool, errors: &mut Errors) {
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

pub(crate) fn is_tool_name(name: &str) -> bool {
    let allowed = |c: char| c.is_ascii_alphanumeric() || "_.-".contains(c);
    name.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_')
        && name.len() <= 64
        && name.chars().all(allowed)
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
    match (tool.sig.asyncness, &options.blocking, &options.timeout) {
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
    if let (Some(once), Some("ReadOnly")) = (&options.once, options.effect) {
        let message = "`once` keeps a write from running twice, and a `read_only` tool is safe \
            to repeat; remove one of them";
        errors.at(&once.key, message);
    }
}

fn added_parameters(tool: &Tool, errors: &mut Errors) {
    let options = &tool.options;
    for (option, added) in [(&options.fields, "fields"), (&options.compact, "format")] {
        let mut declared = tool.arguments().filter(|it| it.options.flatten.is_none());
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
    for argument in tool.arguments().filter(|it| it.options.flatten.is_none()) {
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
                format!("no parameter is named `{name}`; {}", others(tool, &name))
            }
            _ => continue,
        };
        errors.at(member, message);
    }
}

fn is_required(argument: &Argument) -> bool {
    !argument.ty.is_option() && argument.options.default.is_none()
}

fn others(tool: &Tool, name: &str) -> String {
    let names: Vec<_> = tool.arguments().map(|it| it.name().value()).collect();
    let names: Vec<_> = names.iter().map(String::as_str).collect();
    choices(name, "parameters", &names)
}

fn docs(tool: &Tool, errors: &mut Errors) {
    // A doc that is not a literal is known only at build, where the runtime checks it.
    let Some(outline) = tool.docs.outline() else {
        return;
    };
    let options = &tool.options;
    if !options.allow_missing_docs {
        description(tool, &outline, errors);
    }

    let mut listed = Vec::new();
    for (name, line) in &outline.arguments {
        let mut idents = tool.params.iter().filter_map(|param| param.ident());
        let known = tool.argument(name).is_some() || idents.any(|it| it.value() == *name);
        if !known && !tool.flattens() {
            let others = others(tool, name);
            let message = format!("`# Arguments` lists `{name}`, which is no parameter; {others}");
            errors.at(line, message);
        }
        listed.push((name, known));
    }
    if options.allow_missing_docs || outline.unsure {
        return;
    }
    for argument in tool.arguments() {
        let names = [argument.ident.value(), argument.name().value()];
        // A misspelt item has its own error.
        let is_listed = listed.iter().any(|(name, known)| {
            names.contains(name)
                || !known && nearest(name, names.iter().map(String::as_str)).is_some()
        });
        let exempt = !argument.sound || argument.options.flatten.is_some();
        if argument.docs.is_blank() && !is_listed && !exempt {
            let message = format!(
                "the model needs to know what `{}` means; put a `///` comment above the parameter",
                names[1]
            );
            errors.at(&argument.ident, message);
        }
    }
}

fn description(tool: &Tool, outline: &Outline<'_>, errors: &mut Errors) {
    let options = &tool.options;
    if let Some(text) = options.description.as_ref().and_then(string_literal) {
        if text.value().trim().is_empty() {
            errors.at(text, "the description is empty; say what the tool does");
        }
    } else if !options.described && !outline.has_description {
        let message = if tool.docs.is_blank() {
            "the model needs to know what this tool does; put a `///` comment above the function"
        } else {
            "nothing in this doc comment reaches the model, which is not shown Rust code, \
            `# Arguments`, `# Panics` or `# Implementation`; start it with what the tool does"
        };
        errors.at(&tool.sig.ident, message);
    }
}

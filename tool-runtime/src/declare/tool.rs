//! Applies a tool's choices and edits, compiles its schema, and checks what its author wrote.

use std::collections::HashSet;

use serde_json::{Value, json};
use tool_schema::meta;
use tool_schema::model::{entries, publish};
use tool_schema::normalize::{choose, choose_as_written};
use tool_schema::raw::{members, strings};
use tool_schema::validate::{CompiledSchema, ParamBinding, Signature};

use super::docs::Links;
use super::function::from_spec;
use crate::declaration::Declaration;
use crate::tool::{Edits, Origin};

pub(crate) struct Declared {
    pub(crate) declaration: Declaration,
    pub(crate) signature: Signature,
    /// Those that still leave a tool whose examples can be checked.
    pub(crate) mistakes: Vec<String>,
}

pub(crate) fn declare(
    name: &str,
    origin: &Origin,
    edits: Edits,
    links: Links<'_>,
) -> Result<Declared, Vec<String>> {
    // Values that the programmer wrote for one parameter: what to call each, where it goes, and itself.
    let (mut written, mut mistakes) = (Vec::new(), Vec::new());
    let mut limit_to_choices = |choose: &mut dyn FnMut(_, _) -> Result<Vec<Value>, String>| {
        for (parameter, values) in &edits.choices {
            match choose(parameter, values) {
                Ok(chosen) => written.extend(
                    chosen
                        .into_iter()
                        .map(|value| ("a choice", parameter.clone(), value)),
                ),
                Err(why) => mistakes.push(format!("the choices for `{parameter}`: {why}")),
            }
        }
    };
    let (mut declaration, schema, bindings) = match origin {
        Origin::Function(spec) => {
            let (mut declaration, mut input) = from_spec(name, spec, links)?;
            limit_to_choices(&mut |parameter, values| choose(&mut input.schema, parameter, values));
            let compiled = CompiledSchema::of_types(&input.schema).map_err(|why| vec![why])?;
            mistakes.extend(
                compiled
                    .bad_defaults()
                    .map(|why| format!("a default is not valid: {why}")),
            );
            for (parameter, schema) in entries(&input.schema.properties) {
                let examples = schema
                    .list("examples")
                    .iter()
                    .map(|value| ("an example", value));
                let values = examples.chain(
                    schema
                        .keywords
                        .get("default")
                        .map(|value| ("a default", value)),
                );
                written.extend(
                    values.map(|(what, value)| (what, parameter.to_owned(), value.clone())),
                );
            }
            *declaration.input_schema_mut() = publish(input.schema);
            (declaration, compiled, input.bindings)
        }
        Origin::Dynamic(declaration) => {
            let mut declaration = declaration.clone();
            let schema = declaration.input_schema_mut();
            // Arguments are always an object, so a root with no type, such as `{}`, can mean only that.
            if *schema == true {
                *schema = json!({});
            }
            let root = schema.as_object_mut();
            if root.is_none_or(|root| root.entry("type").or_insert("object".into()) != "object") {
                return Err(vec![
                    "its input schema must have `\"type\": \"object\"` at the root".into(),
                ]);
            }
            limit_to_choices(&mut |parameter, values| choose_as_written(schema, parameter, values));
            let compiled = CompiledSchema::as_written(schema).map_err(|why| vec![why])?;
            (declaration, compiled, vec![ParamBinding::whole()])
        }
    };
    declaration.set_name(name.to_owned());
    let mut signature = Signature { schema, bindings };
    for (what, parameter, value) in written {
        if let Some(why) = signature.validation_error(&parameter, &value) {
            mistakes.push(format!("{what} is not valid: {why}"));
        }
    }

    let unedited = declaration.clone();
    edits
        .closures
        .into_iter()
        .for_each(|edit| edit(&mut declaration));
    let enforced = |of: &Declaration| {
        json!([
            of.name(),
            of.input_schema(),
            of.output_schema(),
            of.annotations()
        ])
    };
    if declaration != unedited && enforced(&declaration) != enforced(&unedited) {
        mistakes.push(
            "`edit` may change only the description, the title, the icons and `_meta`".into(),
        );
    }
    if matches!(origin, Origin::Function(spec) if !spec.allow_missing_docs)
        && declaration.description().trim().is_empty()
    {
        mistakes.push(
            "it has no description; write a doc comment that says what it does and when to use it"
                .into(),
        );
    }
    mistakes.extend(add_groups(&mut signature.schema, &declaration).err());
    mistakes.extend(add_aliases(&mut signature.schema, &declaration).err());
    // A parameter's own default is checked twice: by its schema, and by its type.
    let mut seen = HashSet::new();
    mistakes.retain(|mistake| seen.insert(mistake.clone()));
    Ok(Declared {
        declaration,
        signature,
        mistakes,
    })
}

fn add_aliases(compiled: &mut CompiledSchema, declaration: &Declaration) -> Result<(), String> {
    for (alias, name) in members(declaration.meta(meta::ALIASES)) {
        let name = name.as_str().filter(|name| compiled.declares(name));
        let name = name.ok_or_else(|| format!("the alias `{alias}` is for no parameter"))?;
        if compiled.declares(alias) {
            return Err(format!(
                "the alias `{alias}` is also a parameter's name; remove the alias"
            ));
        }
        compiled.add_alias(alias.clone(), name.to_owned());
    }
    Ok(())
}

fn add_groups(compiled: &mut CompiledSchema, declaration: &Declaration) -> Result<(), String> {
    let schema = declaration.input_schema();
    for (key, only_one) in [(meta::EXACTLY_ONE_OF, true), (meta::AT_LEAST_ONE_OF, false)] {
        for group in declaration.meta_list(key) {
            let names: Vec<String> = serde_json::from_value(group.clone())
                .map_err(|_| format!("`{key}` must hold lists of names"))?;
            for name in &names {
                if !compiled.declares(name) {
                    return Err(format!(
                        "an either/or group names `{name}`, which is not a parameter"
                    ));
                }
                let required = strings(schema.get("required")).any(|other| other == name);
                if required || schema["properties"][name].get("default").is_some() {
                    return Err(format!(
                        "`{name}` is in an either/or group, so it must be an `Option` with no default"
                    ));
                }
            }
            compiled.add_group(names, only_one);
        }
    }
    Ok(())
}

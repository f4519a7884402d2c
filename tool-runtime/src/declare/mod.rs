//! From a function's [`Spec`], or a declaration given at run time, to what the registry holds.

mod constraints;
mod docs;
mod flatten;
mod input;
mod schema;
mod selection;
pub(crate) mod spec;

use schemars::generate::SchemaSettings;
use serde_json::{Value, json};

pub(crate) use docs::Links;

use crate::check::{Check, Source};
use crate::declaration::{Declaration, Effect, meta};
use crate::json::Json;
use crate::tool::handler::Slot;
use crate::tool::{Edits, Origin};
use schema::{Orders, Plain, Side, publish};
use spec::{ErrorSpec, SchemaFn, Spec};

pub(crate) struct Declared {
    pub(crate) declaration: Declaration,
    pub(crate) check: Check,
    pub(crate) slots: Vec<Slot>,
}

pub(crate) fn declare(
    name: &str,
    origin: &Origin,
    edits: Edits,
    links: Links<'_>,
) -> Result<Declared, String> {
    let (mut declaration, slots, source) = match origin {
        Origin::Function(spec) => {
            let (declaration, slots) = from_spec(name, spec, links)?;
            (declaration, slots, Source::Rust)
        }
        Origin::Dynamic(declaration) if declaration.input_schema()["type"] != "object" => {
            return Err("its input schema must have `\"type\": \"object\"` at the root".into());
        }
        Origin::Dynamic(declaration) => (declaration.clone(), vec![Slot::whole()], Source::Written),
    };
    declaration.set_name(name.to_owned());

    // Values that the programmer wrote for one parameter: what to call each, where it goes, and itself.
    let mut written = Vec::new();
    for (parameter, values) in &edits.choices {
        let chosen = constraints::choose(declaration.input_schema_mut(), parameter, values);
        let chosen = chosen.map_err(|why| format!("the choices for `{parameter}`: {why}"))?;
        written.extend(
            chosen
                .into_iter()
                .map(|value| ("a choice", parameter.clone(), value)),
        );
    }
    let mut check = Check::compile(declaration.input_schema(), source)?;
    if source == Source::Rust {
        if let Some(why) = check.bad_default() {
            return Err(format!("a default is not valid: {why}"));
        }
        for (parameter, schema) in declaration.input_schema()["properties"]
            .as_object()
            .into_iter()
            .flatten()
        {
            let examples = schema["examples"]
                .as_array()
                .into_iter()
                .flatten()
                .map(|value| ("an example", value));
            let values = examples.chain(schema.get("default").map(|value| ("a default", value)));
            written.extend(values.map(|(what, value)| (what, parameter.clone(), value.clone())));
        }
        publish(declaration.input_schema_mut());
    }
    for (what, parameter, value) in written {
        if let Some(why) = objection(&check, &slots, &parameter, &value) {
            return Err(format!("{what} is not valid: {why}"));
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
        return Err(
            "`edit` may change only the description, the title, the icons and `_meta`".into(),
        );
    }
    if matches!(origin, Origin::Function(spec) if !spec.allow_missing_docs)
        && declaration.description().trim().is_empty()
    {
        return Err(
            "it has no description; write a doc comment that says what it does and when to use it"
                .into(),
        );
    }
    add_groups(&mut check, &declaration)?;
    Ok(Declared {
        declaration,
        check,
        slots,
    })
}

/// Why the schema or the Rust type would refuse `value` for `parameter`.
fn objection(check: &Check, slots: &[Slot], parameter: &str, value: &Value) -> Option<String> {
    let Some(json) = Json::constant(value) else {
        return Some(format!("{parameter}: no call could hold {value}"));
    };
    check.objection(parameter, &json).or_else(|| {
        let slot = slots
            .iter()
            .find(|slot| !slot.flatten && slot.keys == [parameter])?;
        (slot.verify)(&json)
            .err()
            .map(|error| format!("{parameter}: {value} is refused: {error}"))
    })
}

fn add_groups(check: &mut Check, declaration: &Declaration) -> Result<(), String> {
    let schema = declaration.input_schema();
    for (key, only_one) in [(meta::EXACTLY_ONE_OF, true), (meta::AT_LEAST_ONE_OF, false)] {
        for group in declaration.meta_list(key) {
            let names: Vec<String> = serde_json::from_value(group.clone())
                .map_err(|_| format!("`{key}` must hold lists of names"))?;
            for name in &names {
                if !check.declares(name) {
                    return Err(format!(
                        "an either/or group names `{name}`, which is not a parameter"
                    ));
                }
                let required = schema["required"]
                    .as_array()
                    .is_some_and(|names| names.iter().any(|other| other == name));
                if required || schema["properties"][name].get("default").is_some() {
                    return Err(format!(
                        "`{name}` is in an either/or group, so it must be an `Option` with no default"
                    ));
                }
            }
            check.add_group(names, only_one);
        }
    }
    Ok(())
}

/// The input schema still has its hidden keywords.
fn from_spec(
    name: &str,
    spec: &Spec,
    links: Links<'_>,
) -> Result<(Declaration, Vec<Slot>), String> {
    let docs = docs::from_attributes(spec.doc, links);
    let mut input = input::input(spec, &docs.arguments, links)?;
    let output = spec
        .output
        .map(|output| output_schema(output, &input.orders, links));
    let mut output = output
        .transpose()
        .map_err(|why| format!("its result: {why}"))?;
    selection::declare(&spec.selection(), &mut input.schema, output.as_mut())?;

    let mut description = spec
        .description
        .map_or(docs.description, |text| text.trim().replace("\r\n", "\n"));
    let groups = [
        ("exactly", spec.exactly_one_of),
        ("at least", spec.at_least_one_of),
    ];
    for (how_many, group) in groups
        .iter()
        .flat_map(|(how_many, groups)| groups.iter().map(move |group| (how_many, group)))
    {
        if !description.is_empty() || spec.allow_missing_docs {
            description = format!(
                "{description}\n\nGive {how_many} one of: {}.",
                group.join(", ")
            )
            .trim()
            .to_owned();
        }
    }

    let effect = spec.effect.unwrap_or(Effect::Destructive);
    let mut declaration = Declaration::new(name, description, input.schema)
        .with_effect(effect)
        .with_idempotent(spec.idempotent || effect == Effect::ReadOnly)
        .with_closed_world(spec.closed_world);
    if let Some(title) = spec.title {
        declaration.set_title(title);
    }
    if let Some(schema) = output {
        declaration = declaration.with_output_schema(schema);
    }
    if spec.confirm {
        declaration = declaration.with_confirm(true);
    }
    if let Some(window) = spec.once {
        declaration = declaration.with_once(window);
    }

    let example = |text: &&str| {
        serde_json::from_str(text)
            .map_err(|error| format!("the example `{text}` is not JSON: {error}"))
    };
    let mut errors: Vec<Value> = Vec::new();
    for error in spec
        .errors
        .iter()
        .map(|error| error_entry(error, declaration.is_idempotent(), links))
    {
        if !errors.contains(&error) {
            errors.push(error);
        }
    }
    let entries = [
        (meta::TAGS, json!(spec.tags)),
        (
            meta::EXAMPLES,
            spec.examples
                .iter()
                .map(example)
                .collect::<Result<Vec<Value>, _>>()?
                .into(),
        ),
        (meta::EXACTLY_ONE_OF, json!(spec.exactly_one_of)),
        (meta::AT_LEAST_ONE_OF, json!(spec.at_least_one_of)),
        (meta::ERRORS, errors.into()),
        (
            meta::ALLOW,
            spec.allow_missing_docs
                .then_some("missing_docs")
                .into_iter()
                .chain(spec.allow.iter().copied())
                .collect(),
        ),
    ];
    for (key, value) in entries.into_iter().filter(|(_, value)| *value != json!([])) {
        declaration.set_meta(key, value);
    }
    Ok((declaration, input.slots))
}

fn output_schema(output: SchemaFn, orders: &Orders, links: Links<'_>) -> Result<Value, String> {
    let mut generator = SchemaSettings::draft2020_12()
        .for_serialize()
        .into_generator();
    let raw = output(&mut generator).to_value();
    let definitions = json!({"$defs": generator.take_definitions(false)});
    let mut plain = Plain::new(&definitions, Side::Output, links);
    let mut schema = Value::from(plain.unfolded(&raw)?);
    if !plain.definitions.is_empty() {
        schema["$defs"] = plain.definitions.into();
    }
    orders.apply(&mut schema);
    publish(&mut schema);
    Ok(schema)
}

fn error_entry(error: &ErrorSpec, safe_to_repeat: bool, links: Links<'_>) -> Value {
    let mut entry = json!({"code": error.code.unwrap_or(error.kind.as_str())});
    if error.code.is_some() {
        entry["kind"] = json!(error.kind);
    }
    entry["retryable"] = error
        .retryable
        .unwrap_or(error.kind.is_retryable(safe_to_repeat))
        .into();
    if let Some(hint) = error.hint {
        entry["hint"] = hint.into();
    }
    if let Some(target) = error.use_instead {
        // An absent target never reaches a model. It is kept apart here so that a review can see it.
        match links(target) {
            Some(name) => entry["useInstead"] = name.into(),
            None => entry["absentUseInstead"] = target.into(),
        }
    }
    entry
}

//! Writes the declaration of a `#[tool]` function.

use schemars::generate::SchemaSettings;
use serde_json::{Value, json};
use tool_schema::meta;
use tool_schema::model::publish;
use tool_schema::normalize::{Direction, Normalizer, VariantOrders};

use super::docs::{Links, from_attributes, from_schema};
use super::input::{InputSchema, input_schema};
use super::selection;
use crate::declaration::{Declaration, Effect};
use crate::tool::{ErrorSpec, SchemaFn, Spec};

/// The input schema is returned separately, since it is not yet published.
pub(super) fn from_spec(
    name: &str,
    spec: &Spec,
    links: Links<'_>,
) -> Result<(Declaration, InputSchema), Vec<String>> {
    let docs = from_attributes(spec.doc, links);
    let mut input = input_schema(spec, &docs.arguments, links)?;
    let output = spec
        .output
        .map(|output| output_schema(output, &input.orders, links));
    let mut output = output
        .transpose()
        .map_err(|why| vec![format!("its result: {why}")])?;
    selection::declare(&spec.selection(), &mut input.schema, output.as_mut())
        .map_err(|why| vec![why])?;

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
    let mut declaration = Declaration::new(name, description, Value::Null)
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
                .collect::<Result<Vec<Value>, _>>()
                .map_err(|why| vec![why])?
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
    let aliases = spec
        .params
        .iter()
        .flat_map(|param| param.aliases.iter().map(|alias| (*alias, param.name)));
    if aliases.clone().next().is_some() {
        declaration.set_meta(meta::ALIASES, aliases.collect::<Value>());
    }
    for (key, value) in entries.into_iter().filter(|(_, value)| *value != json!([])) {
        declaration.set_meta(key, value);
    }
    Ok((declaration, input))
}

fn output_schema(
    output: SchemaFn,
    orders: &VariantOrders,
    links: Links<'_>,
) -> Result<Value, String> {
    let mut generator = SchemaSettings::draft2020_12()
        .for_serialize()
        .into_generator();
    let raw = output(&mut generator).to_value();
    let definitions = json!({"$defs": generator.take_definitions(false)});
    let render = |text: &str| from_schema(text, links);
    let mut normalizer = Normalizer::new(&definitions, Direction::Output, &render);
    let mut schema = normalizer.inlined(&raw)?;
    normalizer.finish(&mut schema);
    orders.apply(&mut schema);
    Ok(publish(schema))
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

//! Tries a parameter's Rust type on sample values, to learn where serde disagrees with the schema.
//!
//! A probe that a type's own parser refuses proves nothing, and teaches nothing.

use serde_json::{Value, json};

use super::normalizer::any_value;
use super::order::VariantOrders;
use super::overlap::Overlap;
use super::places::{Place, for_each_place};
use super::sample::sample;
use crate::formats::format_example;
use crate::json::{DeserializeError, Reason, Segment, TryDeserialize};
use crate::model::{Schema, SchemaMap, entries};

/// What the probes of one parameter found.
#[derive(Debug, Default)]
pub struct Findings {
    /// For the author, each with its cure.
    pub warnings: Vec<String>,
    /// Whether the type refuses a value in the form that its schema declares.
    pub refuses_own_schema: bool,
    /// Whether it has an untagged enum whose attempts can be counted.
    pub has_untagged: bool,
}

/// Corrects `schema` and its `definitions` by what the type of the parameter `name` does.
pub fn probe(
    name: &str,
    is_flattened: bool,
    schema: &mut Schema,
    definitions: &mut SchemaMap,
    try_deserialize: TryDeserialize,
    orders: &mut VariantOrders,
) -> Findings {
    let mut findings = Findings::default();
    for_each_place(
        schema,
        definitions,
        name,
        try_deserialize,
        &mut |schema, place| {
            orders.learn(schema, place);
            findings.has_untagged |= confirm_untagged(schema, place);
            // An open object has no fields to flatten, so opening it would stop the build.
            if !is_flattened || place.path != name {
                open_if_any_value(schema, place);
            }
            learn_key_format(schema, place);
            let unreadable = unreadable(schema, place).filter(|_| !findings.refuses_own_schema);
            findings.refuses_own_schema |= unreadable.is_some();
            for warning in [
                unreadable,
                ambiguous(schema, place),
                discards_errors(schema, place),
            ]
            .into_iter()
            .flatten()
            {
                if !findings.warnings.contains(&warning) {
                    findings.warnings.push(warning);
                }
            }
        },
    );
    findings
}

/// A value of a JSON type that `schema` does not take.
fn misfit(schema: &Schema, place: Place<'_>) -> Option<Value> {
    let overlap = Overlap::new(place.definitions);
    let mut values = [
        ("boolean", json!(true)),
        ("number", json!(0.5)),
        ("array", json!([[]])),
        ("object", json!({"": {}})),
    ]
    .into_iter();
    values
        .find(|(kind, _)| !overlap.takes_type(schema, kind))
        .map(|(_, value)| value)
}

/// Only serde's derive tries variants in turn, so a hand-written `Deserialize` is not held to that.
fn confirm_untagged(schema: &mut Schema, place: Place<'_>) -> bool {
    if schema.rust.failures_before.is_empty() {
        return false;
    }
    let sent = misfit(schema, place).and_then(|misfit| place.send(misfit));
    let is_derived = sent.is_some_and(|(_, errors)| errors.no_variant > place.untagged_depth);
    if !is_derived {
        schema.rust.failures_before.clear();
    }
    is_derived
}

/// schemars writes the same for an empty struct as for a `Value` that is declared to be an object.
fn open_if_any_value(schema: &mut Schema, place: Place<'_>) {
    let is_empty = schema.rust.skips_unknown_keys
        && entries(&schema.properties).next().is_none()
        && schema.pattern_properties.is_none();
    if is_empty
        && let Some((_, for_object)) = place.send(json!({}))
        && let Some((result, for_boolean)) = place.send(json!(true))
        && for_boolean == for_object
        && (result.is_ok() || for_boolean.parser > 0)
    {
        (schema.properties, schema.rust.skips_unknown_keys) = (None, false);
        schema.additional_properties = Some(any_value().into());
    }
}

/// schemars does not declare that a map's keys are dates, UUIDs or addresses.
fn learn_key_format(schema: &mut Schema, place: Place<'_>) {
    let Some(each) = schema
        .additional_properties
        .as_ref()
        .and_then(|each| each.as_object())
    else {
        return;
    };
    let send_with = |key: &str| {
        let mut map = sample(schema, place.definitions)?;
        map.as_object_mut()?
            .insert(key.to_owned(), sample(each, place.definitions)?);
        place.send(map)
    };
    let Some((result, for_no_format)) = send_with("\0") else {
        return;
    };
    let fits = |format: &&str| {
        let for_example = format_example(format).and_then(|(_, example)| send_with(example));
        for_example.is_some_and(|(_, errors)| errors.malformed < for_no_format.malformed)
    };
    if for_no_format.malformed > 0 {
        schema.rust.key_format = [
            "uuid",
            "date",
            "date-time",
            "partial-date-time",
            "ip",
            "ipv6",
        ]
        .into_iter()
        .find(fits);
        // Two variants that are both maps have one schema, so only the result shows the enum.
        schema.rust.is_untagged_map = place.untagged_depth > 0 || result.is_ok();
    }
}

/// Why the type refuses the form that is declared here, if it does.
fn unreadable(schema: &Schema, place: Place<'_>) -> Option<String> {
    // A sample string could make a parser panic, which must not end a program that cannot unwind.
    if cfg!(panic = "abort") {
        return None;
    }
    let path = place.path;
    if schema.has("enum") && schema.list("enum").is_empty() {
        return Some(format!(
            "`{path}` can have no value, as its type has no variant; remove it"
        ));
    }
    let (result, errors) = place.send(sample(schema, place.definitions)?)?;
    let Err(error) = result else {
        // A flattened `Option` discards the error, but then a sample does no better than a misfit.
        let with_misfit = || Some(place.send(misfit(schema, place)?)?.1);
        return (errors.wrong_type > 0 && with_misfit() == Some(errors)).then(|| cannot_read(path));
    };
    let is_conclusive = errors.all == errors.wrong_type + errors.missing + errors.no_variant;
    Some(match error.reason() {
        Reason::Missing(field) if schema.property(field).is_some_and(|it| it.has("default")) => {
            return None;
        }
        Reason::Missing(field) if schema.property(field).is_some() => format!(
            "`{path}` declares `{field}` as optional, but serde requires it; add `#[serde(default)]` to the field"
        ),
        Reason::Missing(field)
            if schema.properties.is_some() && !declares(schema, place, field) =>
        {
            format!(
                "serde requires `{field}` in `{path}`, but it is not declared, so no call can give it; \
             declare the field, or give it `#[serde(skip)]` or `#[serde(default)]`"
            )
        }
        Reason::WrongType | Reason::NoVariant if is_conclusive => {
            cannot_read(&deepest(path, &error, schema))
        }
        _ => return None,
    })
}

fn cannot_read(path: &str) -> String {
    format!(
        "serde cannot read `{path}` in the form that is declared. For `deserialize_with`, declare what it \
         reads with `#[schemars(with = \"..\")]`. Inside a tagged, untagged or flattened type, serde reads \
         neither integer keys nor 128-bit integers; use string keys and 64 bits there"
    )
}

/// Whether `field` is a property of `schema`, of a schema inside it, or of a recursive type.
fn declares(schema: &Schema, place: Place<'_>, field: &str) -> bool {
    fn within(schema: &mut Schema, field: &str) -> bool {
        schema.property(field).is_some() || schema.subschemas().any(|inner| within(inner, field))
    }
    let mut all = place
        .definitions
        .iter()
        .map(|(_, definition)| definition)
        .chain([schema]);
    all.any(|schema| within(&mut schema.clone(), field))
}

/// The error's own path where it says more than the place's, since a sample holds required fields.
fn deepest(place: &str, error: &DeserializeError, schema: &Schema) -> String {
    match error.path().last() {
        Some(Segment::Key(key)) if schema.requires(key) => crate::text::join_path(place, key),
        _ => place.to_owned(),
    }
}

/// Whether serde may read one variant of an untagged enum as another, which the schema tells apart.
fn ambiguous(schema: &Schema, place: Place<'_>) -> Option<String> {
    let branches = schema.any_of.as_deref().filter(|_| schema.rust.untagged)?;
    let overlap = Overlap::new(place.definitions);
    let mut pairs =
        (0..branches.len()).flat_map(|later| (0..later).map(move |earlier| (earlier, later)));
    let why = pairs.find_map(|(earlier, later)| {
        let (first, second) = (&branches[earlier], &branches[later]);
        if overlap.takes_as_list(first, second) && !is_read_as_list(schema, later, place) {
            return Some("it reads a struct from a list too".to_owned());
        }
        let keyword = overlap.ignored_difference(first, second)?;
        Some(format!(
            "it ignores `{keyword}` unless the type's own parser enforces that"
        ))
    })?;
    Some(format!(
        "serde may read a later variant of the untagged enum `{}` as an earlier one, because {why}; tag the enum",
        place.path
    ))
}

/// Whether probes show that short lists reach the branch at `index`, as they do past a struct variant.
fn is_read_as_list(union: &Schema, index: usize, place: Place<'_>) -> bool {
    let reaches = |length: usize| {
        let list = union.any_of.as_ref()?.get(index)?;
        let value = match &list.items {
            Some(item) => vec![sample(item, place.definitions)?; length].into(),
            None => sample(list, place.definitions)?,
        };
        Some(place.send(value)?.1.all >= *union.rust.failures_before.get(index)?)
    };
    // The failures of an outer enum's variants would be counted too.
    place.untagged_depth == 0 && (0..=8).all(|length| reaches(length) == Some(true))
}

/// Whether serde takes a wrong value for a property here, as it does in a flattened `Option`.
fn discards_errors(schema: &Schema, place: Place<'_>) -> Option<String> {
    if place.untagged_depth > 0 || schema.properties.is_none() || cfg!(panic = "abort") {
        return None;
    }
    let object = sample(schema, place.definitions)?;
    let (result, errors) = place.send(object.clone())?;
    (result.is_ok() && errors.missing > 0).then_some(())?;
    let mut held = entries(&schema.properties).filter(|(key, property)| {
        let sent = misfit(property, place)
            .filter(|_| !schema.requires(key))
            .and_then(|misfit| {
                let mut object = object.clone();
                object.as_object_mut()?.insert((*key).to_owned(), misfit);
                place.send(object)
            });
        sent.is_some_and(|(result, with_misfit)| {
            result.is_ok() && with_misfit.missing < errors.missing
        })
    });
    // One field alone has none to come with.
    let ((key, _), _) = (held.next()?, held.next()?);
    Some(format!(
        "`{}` flattens an `Option` that holds `{key}`, and the schema cannot say which of its fields must come \
         together; nest the struct instead",
        place.path
    ))
}

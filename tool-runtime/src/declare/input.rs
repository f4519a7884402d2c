//! A function's parameters as one object schema.

use schemars::generate::SchemaSettings;
use serde_json::{Value, json};

use super::constraints::constrain;
use super::docs::{self, Links};
use super::flatten::{self, Field};
use super::schema::{Keywords, Orders, Plain, Side, describe, set_default, shortest, text};
use super::spec::{ParamSpec, Spec};
use crate::check::hidden;
use crate::text::append;
use crate::tool::handler::Slot;

pub(super) struct Input {
    /// In plain form, with the hidden keywords.
    pub(super) schema: Value,
    pub(super) slots: Vec<Slot>,
    pub(super) orders: Orders,
}

pub(super) fn input(
    spec: &Spec,
    listed: &[(String, String)],
    links: Links<'_>,
) -> Result<Input, String> {
    let mut generator = SchemaSettings::draft2020_12()
        .for_deserialize()
        .into_generator();
    let raws: Vec<Value> = spec
        .params
        .iter()
        .map(|param| (param.schema)(&mut generator).to_value())
        .collect();
    let definitions = json!({"$defs": generator.take_definitions(false)});
    let mut plain = Plain::new(&definitions, Side::Input, links);

    let (mut properties, mut required, mut flat_enums) = (Keywords::new(), Vec::new(), Vec::new());
    let (mut slots, mut orders) = (Vec::new(), Orders::default());
    for (param, raw) in spec.params.iter().zip(&raws) {
        let blame = |why: String| format!("parameter `{}`: {why}", param.ident);
        let mut description = docs::from_attributes(param.doc, links).description;
        for (_, text) in listed
            .iter()
            .filter(|(name, _)| name == param.ident || name == param.name)
        {
            if !description.contains(text) {
                append(&mut description, text);
            }
        }
        let schema = if param.flatten {
            plain.unfolded(raw)
        } else {
            plain.schema(raw)
        }
        .map_err(blame)?;
        orders.learn(&schema, &plain.definitions, param.verify);
        let fields = if param.flatten {
            if param.options > 0 {
                return Err(blame(
                    "an `Option` cannot be flattened; make the fields optional instead".into(),
                ));
            }
            let (fields, rule) = flatten::lift(&schema, &description).map_err(blame)?;
            flat_enums.extend(rule);
            fields
        } else if description.is_empty() && !spec.allow_missing_docs {
            return Err(blame(
                "it has no description; add a `///` comment above it".into(),
            ));
        } else {
            vec![field(param, schema, &description).map_err(blame)?]
        };
        let keys = fields.iter().map(|field| field.name.clone()).collect();
        slots.push(Slot {
            keys,
            flatten: param.flatten,
            nullable: param.options > 1,
            verify: param.verify,
        });
        for Field {
            name,
            mut schema,
            required: is_required,
        } in fields
        {
            if text(&schema, "description").is_empty() && !spec.allow_missing_docs {
                return Err(blame(format!(
                    "its field `{name}` has no description; add a `///` comment above the field"
                )));
            }
            if param.exact {
                schema.insert(hidden::EXACT.into(), true.into());
            }
            required.extend(is_required.then(|| name.clone()));
            if properties.insert(name.clone(), schema.into()).is_some() {
                return Err(format!("two parameters are named `{name}`; rename one"));
            }
        }
    }

    let mut schema = json!({"type": "object", "properties": properties, "required": required, "additionalProperties": false});
    if !flat_enums.is_empty() {
        schema[hidden::FLAT_ENUMS] = flat_enums.into();
    }
    if !plain.definitions.is_empty() {
        schema["$defs"] = plain.definitions.into();
    }
    orders.apply(&mut schema);
    Ok(Input {
        schema,
        slots,
        orders,
    })
}

fn field(param: &ParamSpec, mut schema: Keywords, description: &str) -> Result<Field, String> {
    let written = |option: &str, value: &serde_json::Result<Value>| {
        value
            .as_ref()
            .cloned()
            .map_err(|error| format!("its `{option}` is not JSON: {error}"))
    };
    describe(&mut schema, description, "");
    constrain(&mut schema, param)?;
    let default = param
        .default
        .as_ref()
        .map(|default| written("default", default))
        .transpose()?;
    let default = default.filter(|default| !default.is_null() || param.options == 0);
    let required = default.is_none() && param.options == 0;
    if let Some(default) = default {
        set_default(&mut schema, default);
    }
    if !param.examples.is_empty() {
        let examples = param
            .examples
            .iter()
            .map(|example| Ok(shortest(&schema, written("example", example)?)));
        let examples = examples.collect::<Result<Value, String>>()?;
        schema.insert("examples".into(), examples);
    }
    if !required && param.options < 2 {
        schema.insert(hidden::OPTIONAL.into(), true.into());
    }
    Ok(Field {
        name: param.name.to_owned(),
        schema,
        required,
    })
}

//! A function's parameters as one object schema.

use schemars::generate::SchemaSettings;
use serde_json::{Value, json};
use tool_schema::model::{Schema, SchemaMap};
use tool_schema::normalize::{
    Direction, Field, Normalizer, VariantOrders, constrain, describe, flatten_fields, set_default,
    shortest,
};
use tool_schema::text::append;
use tool_schema::validate::ParamBinding;

use super::docs::{Links, from_attributes, from_schema};
use crate::tool::{ParamSpec, Spec};

pub(super) struct InputSchema {
    pub(super) schema: Schema,
    pub(super) bindings: Vec<ParamBinding>,
    pub(super) orders: VariantOrders,
}

pub(super) fn input_schema(
    spec: &Spec,
    listed: &[(String, String)],
    links: Links<'_>,
) -> Result<InputSchema, String> {
    let mut generator = SchemaSettings::draft2020_12()
        .for_deserialize()
        .into_generator();
    let raws: Vec<Value> = spec
        .params
        .iter()
        .map(|param| (param.schema)(&mut generator).to_value())
        .collect();
    let definitions = json!({"$defs": generator.take_definitions(false)});
    let render = |text: &str| from_schema(text, links);
    let mut normalizer = Normalizer::new(&definitions, Direction::Input, &render);

    let (mut properties, mut required, mut flattened_enums) =
        (SchemaMap::default(), Vec::new(), Vec::new());
    let (mut bindings, mut orders) = (Vec::new(), VariantOrders::default());
    for (param, raw) in spec.params.iter().zip(&raws) {
        let blame = |why: String| format!("parameter `{}`: {why}", param.ident);
        let mut description = from_attributes(param.doc, links).description;
        for (_, text) in listed
            .iter()
            .filter(|(name, _)| name == param.ident || name == param.name)
        {
            if !description.contains(text) {
                append(&mut description, text);
            }
        }
        let schema = if param.flatten {
            normalizer.inlined(raw)
        } else {
            normalizer.schema(raw)
        }
        .map_err(blame)?;
        orders.learn(&schema, &normalizer.definitions, param.try_deserialize);
        let fields = if param.flatten {
            if param.option_count > 0 {
                return Err(blame(
                    "an `Option` cannot be flattened; make the fields optional instead".into(),
                ));
            }
            let (fields, rule) = flatten_fields(&schema, &description).map_err(blame)?;
            flattened_enums.extend(rule);
            fields
        } else if description.is_empty() && !spec.allow_missing_docs {
            return Err(blame(
                "it has no description; add a `///` comment above it".into(),
            ));
        } else {
            vec![field(param, schema, &description).map_err(blame)?]
        };
        let keys = fields.iter().map(|field| field.name.clone()).collect();
        bindings.push(ParamBinding {
            keys,
            flatten: param.flatten,
            nullable: param.option_count > 1,
            try_deserialize: param.try_deserialize,
        });
        for Field {
            name,
            mut schema,
            required: is_required,
        } in fields
        {
            if schema.text("description").is_empty() && !spec.allow_missing_docs {
                return Err(blame(format!(
                    "its field `{name}` has no description; add a `///` comment above the field"
                )));
            }
            schema.rust.exact = param.exact;
            required.extend(is_required.then(|| name.clone()));
            if properties.insert(name.clone(), schema).is_some() {
                return Err(format!("two parameters are named `{name}`; rename one"));
            }
        }
    }

    let mut schema = Schema::from_value(
        &json!({"type": "object", "required": required, "additionalProperties": false}),
    );
    (schema.properties, schema.rust.flattened_enums) = (Some(properties), flattened_enums);
    normalizer.finish(&mut schema);
    orders.apply(&mut schema);
    Ok(InputSchema {
        schema,
        bindings,
        orders,
    })
}

fn field(param: &ParamSpec, mut schema: Schema, description: &str) -> Result<Field, String> {
    let written = |option: &str, value: &serde_json::Result<Value>| {
        value
            .as_ref()
            .cloned()
            .map_err(|error| format!("its `{option}` is not JSON: {error}"))
    };
    describe(&mut schema, description, "");
    constrain(&mut schema, &param.constraints)?;
    let default = param
        .default
        .as_ref()
        .map(|default| written("default", default))
        .transpose()?;
    let default = default.filter(|default| !default.is_null() || param.option_count == 0);
    let required = default.is_none() && param.option_count == 0;
    if let Some(default) = default {
        set_default(&mut schema, default);
    }
    if !param.examples.is_empty() {
        let examples = param
            .examples
            .iter()
            .map(|example| Ok(shortest(&schema, written("example", example)?)));
        let examples = examples.collect::<Result<Value, String>>()?;
        schema.set("examples", examples);
    }
    schema.rust.optional = !required && param.option_count < 2;
    Ok(Field {
        name: param.name.to_owned(),
        schema,
        required,
    })
}

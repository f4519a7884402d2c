//! A function's parameters as one object schema.

use schemars::generate::SchemaSettings;
use serde_json::{Value, json};
use tool_schema::model::{Schema, SchemaMap};
use tool_schema::normalize::{
    Direction, Field, KEEP_NULL, Normalizer, VariantOrders, constrain, describe, flatten_fields,
    probe, set_default, shortest,
};
use tool_schema::text::append;
use tool_schema::validate::ParamBinding;

use super::docs::{Links, from_attributes, from_schema};
use crate::tool::{ParamSpec, Spec};

/// Lets a model clear a struct's field by sending `null`, as distinct from leaving the field out.
///
/// Use it as a schemars `transform` on an `Option<Option<T>>` field, which schemars would otherwise declare as a plain
/// `Option`. The null is then declared, and is kept in every model API's format. serde also needs the
/// `deserialize_with` below. A tool's own parameter of that type needs neither.
///
/// ```
/// use serde::{Deserialize, Deserializer};
/// # use tool_runtime::{Registry, tool, tools};
///
/// #[derive(Deserialize, schemars::JsonSchema)]
/// struct Change {
///     /// The new note, or null to clear it.
///     #[serde(default, deserialize_with = "given")]
///     #[schemars(transform = tool_runtime::keep_null)]
///     note: Option<Option<String>>,
/// }
///
/// fn given<'de, D: Deserializer<'de>>(input: D) -> Result<Option<Option<String>>, D::Error> {
///     Option::deserialize(input).map(Some)
/// }
///
/// /// Change the order.
/// #[tool(writes)]
/// fn update(#[arg(flatten)] change: Change) -> String {
///     format!("{:?}", change.note)
/// }
///
/// # pollster::block_on(async {
/// let registry = Registry::new(tools![update])?;
/// assert_eq!(registry.call(&(), "update", r#"{"note": null}"#).await.text(), "Some(None)");
/// assert_eq!(registry.call(&(), "update", "{}").await.text(), "None");
/// # Ok::<(), tool_runtime::BuildError>(()) }).unwrap();
/// ```
pub fn keep_null(schema: &mut schemars::Schema) {
    schema.insert(KEEP_NULL.to_owned(), true.into());
}

#[derive(Default)]
pub(super) struct InputSchema {
    pub(super) schema: Schema,
    pub(super) bindings: Vec<ParamBinding>,
    pub(super) orders: VariantOrders,
}

pub(super) fn input_schema(
    spec: &Spec,
    listed: &[(String, String)],
    links: Links<'_>,
) -> Result<InputSchema, Vec<String>> {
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

    let mut input = InputSchema::default();
    let (mut properties, mut required, mut mistakes) =
        (SchemaMap::default(), Vec::new(), Vec::new());
    for (param, raw) in spec.params.iter().zip(&raws) {
        let blame = |why: String| format!("parameter `{}`: {why}", param.ident);
        let description = description(param, listed, links);
        if description.is_empty() && !param.flatten && !spec.allow_missing_docs {
            mistakes.push(blame(
                "it has no description; add a `///` comment above it".into(),
            ));
        }
        let fields = input.add(param, raw, &description, &mut normalizer);
        for mut field in fields
            .map_err(|why| mistakes.push(blame(why)))
            .unwrap_or_default()
        {
            let name = field.name;
            if param.flatten
                && field.schema.text("description").is_empty()
                && !spec.allow_missing_docs
            {
                mistakes.push(blame(format!(
                    "its field `{name}` has no description; add a `///` comment above the field"
                )));
            }
            field.schema.rust.exact = param.exact;
            required.extend(field.required.then(|| name.clone()));
            if properties.insert(name.clone(), field.schema).is_some() {
                mistakes.push(format!("two parameters are named `{name}`; rename one"));
            }
        }
    }

    let root = json!({"type": "object", "required": required, "additionalProperties": false});
    input.schema.extend(&root);
    input.schema.properties = Some(properties);
    normalizer.finish(&mut input.schema);
    input.orders.apply(&mut input.schema);
    if mistakes.is_empty() {
        Ok(input)
    } else {
        Err(mistakes)
    }
}

/// The parameter's own doc comment, then its item in the function's `# Arguments` list.
fn description(param: &ParamSpec, listed: &[(String, String)], links: Links<'_>) -> String {
    let mut description = from_attributes(param.doc, links).description;
    for (name, text) in listed {
        if (name == param.ident || name == param.name) && !description.contains(text) {
            append(&mut description, text);
        }
    }
    description
}

impl InputSchema {
    /// Binds one parameter, and gives the properties that it stands for.
    fn add(
        &mut self,
        param: &ParamSpec,
        raw: &Value,
        description: &str,
        normalizer: &mut Normalizer<'_>,
    ) -> Result<Vec<Field>, String> {
        let mut schema = if param.flatten {
            normalizer.inlined(raw)?
        } else {
            normalizer.schema(raw)?
        };
        let definitions = &mut normalizer.definitions;
        let findings = probe(
            param.name,
            param.flatten,
            &mut schema,
            definitions,
            param.try_deserialize,
            &mut self.orders,
        );
        let fields = if !param.flatten {
            vec![field(param, schema, description)?]
        } else if param.option_count > 0 {
            return Err("an `Option` cannot be flattened; make the fields optional instead".into());
        } else {
            let (fields, variants) = flatten_fields(&schema, description)?;
            self.schema.rust.flattened_enums.extend(variants);
            fields
        };
        let default = param.default.iter().flatten().next().cloned();
        self.bindings.push(ParamBinding {
            keys: fields.iter().map(|field| field.name.clone()).collect(),
            flatten: param.flatten,
            nullable: param.option_count > 1,
            try_deserialize: param.try_deserialize,
            findings,
            default: default
                .filter(|default| !default.is_null())
                .zip(param.make_default),
        });
        Ok(fields)
    }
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
        schema.rust.computed_default = param.make_default.is_some() && !default.is_null();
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

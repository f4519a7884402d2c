//! `#[arg(flatten)]`: a struct's or a tagged enum's fields become parameters.

use serde_json::json;

use super::describe::describe;
use crate::model::{Schema, SchemaMap, TaggedVariants, Unchecked, entries};
use crate::text::either;

/// One property of a tool's input schema.
#[derive(Debug)]
pub struct Field {
    /// Its key.
    pub name: String,
    /// Its normalized schema.
    pub schema: Schema,
    /// Whether every call must give it.
    pub required: bool,
}

/// The fields, and for an enum the rule that enforces each variant's own.
pub fn flatten_fields(
    schema: &Schema,
    description: &str,
) -> Result<(Vec<Field>, Option<TaggedVariants>), String> {
    let is_struct = |schema: &Schema| {
        let additional = schema.additional_properties.as_ref();
        schema.properties.is_some() && additional.is_some_and(|it| it.literal == Some(false.into()))
    };
    if schema.rust.takes_null {
        return Err("an `Option` cannot be flattened; make the fields optional instead".into());
    }
    if is_struct(schema) {
        // An enum of one variant looks like a struct, but its author cannot document the tag.
        let describe_tag = |mut field: Field| {
            if field.schema.only_value().is_some() && !field.schema.has("description") {
                describe(&mut field.schema, description, schema.text("description"));
            }
            field
        };
        return Ok((fields(schema).map(describe_tag).collect(), None));
    }
    let variants: Vec<&Schema> = schema.branches().collect();
    let value_in =
        |variant: &Schema, key: &str| variant.property(key)?.only_value().map(str::to_owned);
    let tag = variants
        .first()
        .filter(|_| variants.iter().all(|variant| is_struct(variant)))
        .and_then(|first| {
            entries(&first.properties).find_map(|(key, _)| {
                let values: Vec<_> = variants
                    .iter()
                    .map(|variant| value_in(variant, key))
                    .collect::<Option<_>>()?;
                (1..values.len())
                    .all(|index| !values[..index].contains(&values[index]))
                    .then_some((key, values))
            })
        });
    let (tag, values) = tag.ok_or(
        "only a struct, or an enum with `#[serde(tag = \"..\")]`, can be flattened, and neither may flatten a map \
         or another kind of enum; add a tag, or remove `flatten`",
    )?;

    let mut lifted: Vec<Field> = Vec::new();
    let mut own_fields = vec![(SchemaMap::default(), Vec::new()); variants.len()];
    for field in variants.iter().flat_map(|variant| fields(variant)) {
        if lifted.iter().any(|other| other.name == field.name) {
            continue;
        }
        let uses: Vec<(usize, Field)> = (variants.iter().enumerate())
            .filter_map(|(index, variant)| {
                Some((
                    index,
                    fields(variant).find(|other| other.name == field.name)?,
                ))
            })
            .collect();
        if field.name == tag {
            let mut choice = Schema::from_value(&json!({"type": "string", "enum": values}));
            describe(&mut choice, description, schema.text("description"));
            for (value, variant) in values
                .iter()
                .zip(&variants)
                .filter(|(_, variant)| variant.has("description"))
            {
                describe(
                    &mut choice,
                    "",
                    &format!("{value}: {}", variant.text("description")),
                );
            }
            lifted.push(Field {
                schema: choice,
                ..field
            });
        } else if uses.len() == variants.len()
            && uses.iter().all(|(_, other)| other.schema == field.schema)
        {
            lifted.push(field);
        } else {
            lifted.push(Field {
                schema: merged(&uses, tag, &values),
                required: is_always_required(&uses, &values),
                ..field
            });
            for (index, field) in uses {
                own_fields[index]
                    .1
                    .extend(field.required.then(|| field.name.clone()));
                own_fields[index].0.insert(field.name, field.schema);
            }
        }
    }
    let variants = own_fields.into_iter().map(|(properties, required)| Schema {
        properties: Some(properties),
        ..Schema::from_value(&json!({"required": required}))
    });
    let (tag, variants) = (tag.to_owned(), values.into_iter().zip(variants).collect());
    Ok((lifted, Some(TaggedVariants { tag, variants })))
}

fn fields(object: &Schema) -> impl Iterator<Item = Field> {
    entries(&object.properties).map(|(name, schema)| Field {
        name: name.to_owned(),
        schema: schema.clone(),
        required: object.requires(name),
    })
}

/// What is declared for a field that depends on the variant. The variant's rule does the checking.
fn merged(uses: &[(usize, Field)], tag: &str, values: &[String]) -> Schema {
    // Each distinct form of the field, docs included, and the variants that use it.
    let mut forms: Vec<(Schema, Vec<String>)> = Vec::new();
    for (index, field) in uses {
        let mut form = field.schema.clone();
        (form.rust.takes_null, form.rust.optional) = (form.rust.keeps_null, false);
        match forms.iter_mut().find(|(other, _)| *other == form) {
            Some((_, users)) => users.push(values[*index].clone()),
            None => forms.push((form, vec![values[*index].clone()])),
        }
    }
    let mut schema = match forms.len() {
        1 => forms.remove(0).0,
        _ => by_variant(forms, tag),
    };
    schema.rust.unchecked = Some(Unchecked::LeftToVariant);
    if is_always_required(uses, values) {
        return schema;
    }
    for (required, lead) in [(true, "Required"), (false, "Optional")] {
        let named: Vec<_> = uses
            .iter()
            .filter(|(_, field)| field.required == required)
            .map(|(index, _)| values[*index].clone())
            .collect();
        if !named.is_empty() {
            describe(
                &mut schema,
                "",
                &format!("{lead} when {tag} is {}.", either(&named)),
            );
        }
    }
    if uses.len() < values.len() {
        describe(&mut schema, "", "Otherwise omit it.");
    }
    schema
}

fn is_always_required(uses: &[(usize, Field)], values: &[String]) -> bool {
    uses.len() == values.len() && uses.iter().all(|(_, field)| field.required)
}

/// One schema for several forms of a field, which says what goes with which variant.
fn by_variant(mut forms: Vec<(Schema, Vec<String>)>, tag: &str) -> Schema {
    let mut docs = Vec::new();
    for (form, users) in &mut forms {
        let when = format!("When {tag} is {}", either(users));
        docs.push((when, form.text("description").to_owned()));
        form.keywords.remove("description");
    }
    if forms.iter().all(|(form, _)| *form == forms[0].0) {
        let mut schema = forms.remove(0).0;
        for (when, own) in docs.iter().filter(|(_, own)| !own.is_empty()) {
            describe(&mut schema, "", &format!("{when}: {own}"));
        }
        return schema;
    }
    let branches = forms.into_iter().zip(docs).map(|((mut form, _), docs)| {
        match docs {
            (when, own) if own.is_empty() => describe(&mut form, "", &format!("{when}.")),
            (when, own) => describe(&mut form, "", &format!("{when}: {own}")),
        }
        form
    });
    Schema {
        any_of: Some(branches.collect()),
        ..Schema::default()
    }
}

//! `#[arg(flatten)]`: a struct's or a tagged enum's fields become parameters.

use serde_json::{Value, json};

use super::schema::{Keywords, branches, describe, is_required, only_value, properties, text};
use crate::check::hidden;
use crate::text::either;

pub(super) struct Field {
    pub(super) name: String,
    pub(super) schema: Keywords,
    pub(super) required: bool,
}

/// The fields, and for an enum the rule that enforces each variant's own.
pub(super) fn lift(
    schema: &Keywords,
    description: &str,
) -> Result<(Vec<Field>, Option<Value>), String> {
    let is_struct = |schema: &Keywords| {
        schema.contains_key("properties")
            && schema.get("additionalProperties") == Some(&false.into())
    };
    if schema.contains_key(hidden::NULL) {
        return Err("an `Option` cannot be flattened; make the fields optional instead".into());
    }
    if is_struct(schema) {
        // An enum of one variant looks like a struct, but its author cannot document the tag.
        let describe_tag = |mut field: Field| {
            if only_value(&field.schema.clone().into()).is_some()
                && !field.schema.contains_key("description")
            {
                describe(&mut field.schema, description, text(schema, "description"));
            }
            field
        };
        return Ok((fields(schema).map(describe_tag).collect(), None));
    }
    let variants: Vec<&Keywords> = branches(schema).collect();
    let value_in = |variant: &Keywords, key: &str| {
        only_value(variant.get("properties")?.get(key)?).map(str::to_owned)
    };
    let tag = variants
        .first()
        .filter(|_| variants.iter().all(|variant| is_struct(variant)))
        .and_then(|first| {
            properties(first).find_map(|(key, _)| {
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
    let mut own_fields = vec![(Keywords::new(), Vec::new()); variants.len()];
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
        if field.name == *tag {
            let mut choice = Keywords::from_iter([
                ("type".into(), "string".into()),
                ("enum".into(), json!(values)),
            ]);
            describe(&mut choice, description, text(schema, "description"));
            for (value, variant) in values
                .iter()
                .zip(&variants)
                .filter(|(_, variant)| variant.contains_key("description"))
            {
                describe(
                    &mut choice,
                    "",
                    &format!("{value}: {}", text(variant, "description")),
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
                own_fields[index].0.insert(field.name, field.schema.into());
            }
        }
    }
    let rules = values.iter().zip(own_fields).map(|(value, (properties, required))| {
        json!([value, {"properties": properties, "required": required}])
    });
    Ok((
        lifted,
        Some(json!({"tag": tag, "variants": rules.collect::<Value>()})),
    ))
}

fn fields(object: &Keywords) -> impl Iterator<Item = Field> {
    properties(object).map(|(name, schema)| Field {
        name: name.clone(),
        schema: schema.as_object().cloned().unwrap_or_default(),
        required: is_required(object, name),
    })
}

/// What is declared for a field that depends on the variant. The variant's rule does the checking.
fn merged(uses: &[(usize, Field)], tag: &str, values: &[String]) -> Keywords {
    // Each distinct form of the field, docs included, and the variants that use it.
    let mut forms: Vec<(Keywords, Vec<String>)> = Vec::new();
    for (index, field) in uses {
        let mut form = field.schema.clone();
        form.retain(|name, _| name != hidden::NULL && name != hidden::OPTIONAL);
        match forms.iter_mut().find(|(other, _)| *other == form) {
            Some((_, users)) => users.push(values[*index].clone()),
            None => forms.push((form, vec![values[*index].clone()])),
        }
    }
    let mut schema = match forms.len() {
        1 => forms.remove(0).0,
        _ => by_variant(forms, tag),
    };
    schema.insert(hidden::ANY.into(), false.into());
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
fn by_variant(mut forms: Vec<(Keywords, Vec<String>)>, tag: &str) -> Keywords {
    let mut docs = Vec::new();
    for (form, users) in &mut forms {
        let when = format!("When {tag} is {}", either(users));
        docs.push((when, text(form, "description").to_owned()));
        form.remove("description");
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
        Value::from(form)
    });
    Keywords::from_iter([("anyOf".into(), branches.collect())])
}

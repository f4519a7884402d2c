//! The size limits of the strict modes.

use serde_json::Value;

use super::walk::{list, properties, requires, visit};
use super::{Lowering, Unfit};

/// What a request's strict tools have spent so far.
#[derive(Clone, Copy, Default)]
pub(crate) struct Budget {
    tools: usize,
    optional: usize,
    unions: usize,
}

/// Anthropic's limits are summed over the request.
pub(super) fn anthropic(tool: &mut Lowering) -> Result<(), Unfit> {
    let spent = &mut tool.budget;
    spent.tools += 1;
    visit(&mut tool.schema, &mut |node, _| {
        spent.optional += properties(node)
            .filter(|(name, _)| !requires(node, name))
            .count();
        spent.unions += usize::from(node.contains_key("anyOf"));
    });
    within(
        "the request",
        &[
            (spent.tools, 20, "strict tools"),
            (spent.optional, 24, "optional parameters"),
            (spent.unions, 16, "unions"),
        ],
    )
}

/// OpenAI's limits hold for each schema.
pub(super) fn openai(tool: &mut Lowering) -> Result<(), Unfit> {
    let length = |value: &Value| {
        value
            .as_str()
            .map_or_else(|| value.to_string().len(), |text| text.chars().count())
    };
    let (mut count, mut values, mut characters, mut largest_enum) = (0, 0, 0, 0);
    visit(&mut tool.schema, &mut |node, _| {
        let listed = list(node.get("enum"));
        let size: usize = listed.iter().map(length).sum();
        let definitions = node
            .get("$defs")
            .and_then(Value::as_object)
            .into_iter()
            .flatten();
        count += properties(node).count();
        values += listed.len();
        characters += size
            + properties(node)
                .chain(definitions)
                .map(|(name, _)| name.chars().count())
                .sum::<usize>();
        largest_enum = largest_enum.max(if listed.len() > 250 { size } else { 0 });
    });
    within(
        "the schema",
        &[
            (count, 5_000, "properties"),
            (levels(&tool.schema), 10, "levels"),
            (values, 1_000, "enum values"),
            (characters, 120_000, "characters in names and values"),
            (largest_enum, 15_000, "characters in one large enum"),
        ],
    )
}

fn levels(schema: &Value) -> usize {
    let named = |key: &str| {
        schema[key]
            .as_object()
            .into_iter()
            .flat_map(|all| all.values())
    };
    let inside = named("properties")
        .chain(schema.get("items"))
        .map(levels)
        .max();
    let beside = named("$defs")
        .chain(list(schema.get("anyOf")))
        .map(levels)
        .max();
    inside.map_or(0, |below| below + 1).max(beside.unwrap_or(0))
}

fn within(whole: &str, limits: &[(usize, usize, &str)]) -> Result<(), Unfit> {
    match limits.iter().find(|(spent, limit, _)| spent > limit) {
        Some((_, limit, what)) => Err(Unfit::new(
            "",
            format!("{whole} would have more than {limit} {what}"),
        )),
        None => Ok(()),
    }
}

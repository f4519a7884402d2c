//! The size limits of the strict modes.

use serde_json::Value;
use tool_schema::raw::{list, members};

use super::walk::{properties, required, visit};
use super::{Lowering, Unsupported};

/// Anthropic's limits are summed over the request.
pub(super) fn anthropic(tool: &mut Lowering) -> Result<(), Unsupported> {
    let used = &mut tool.budget;
    used.tools += 1;
    visit(&mut tool.schema, &mut |node, _| {
        let required = required(node);
        used.optional += properties(node)
            .filter(|(name, _)| !required.contains(name.as_str()))
            .count();
        used.unions += usize::from(node.contains_key("anyOf"));
    });
    check_limits(
        "the request",
        &[
            (used.tools, 20, "strict tools"),
            (used.optional, 24, "optional parameters"),
            (used.unions, 16, "unions"),
        ],
    )
}

/// OpenAI's limits hold for each schema.
pub(super) fn openai(tool: &mut Lowering) -> Result<(), Unsupported> {
    let length = |value: &Value| {
        value
            .as_str()
            .map_or_else(|| value.to_string().len(), |text| text.chars().count())
    };
    let (mut count, mut values, mut characters, mut largest_enum) = (0, 0, 0, 0);
    visit(&mut tool.schema, &mut |node, _| {
        let listed = list(node.get("enum"));
        let size: usize = listed.iter().map(length).sum();
        count += properties(node).count();
        values += listed.len();
        characters += size
            + properties(node)
                .chain(members(node.get("$defs")))
                .map(|(name, _)| name.chars().count())
                .sum::<usize>();
        largest_enum = largest_enum.max(if listed.len() > 250 { size } else { 0 });
    });
    check_limits(
        "the schema",
        &[
            (count, 5_000, "properties"),
            (depth(&tool.schema), 10, "levels"),
            (values, 1_000, "enum values"),
            (characters, 120_000, "characters in names and values"),
            (largest_enum, 15_000, "characters in one large enum"),
        ],
    )
}

fn depth(schema: &Value) -> usize {
    let named = |key: &str| members(schema.get(key)).map(|(_, child)| child);
    let inside = named("properties")
        .chain(schema.get("items"))
        .map(depth)
        .max();
    let beside = named("$defs")
        .chain(list(schema.get("anyOf")))
        .map(depth)
        .max();
    inside.map_or(0, |below| below + 1).max(beside.unwrap_or(0))
}

fn check_limits(subject: &str, limits: &[(usize, usize, &str)]) -> Result<(), Unsupported> {
    match limits.iter().find(|(used, limit, _)| used > limit) {
        Some((_, limit, what)) => Err(Unsupported::new(
            "",
            format!("{subject} would have more than {limit} {what}"),
        )),
        None => Ok(()),
    }
}

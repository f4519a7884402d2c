//! Normalizes unions: unit variants go in one `enum`, null is set apart, and the rest stay branches.

use serde_json::{Value, json};

use super::describe::describe;
use super::normalizer::{Direction, Normalizer};
use super::overlap::Overlap;
use crate::model::{RustType, Schema};
use crate::raw::{list, members};

impl Normalizer<'_> {
    pub(super) fn union(&mut self, raw: &[Value], only_one: bool) -> Result<Schema, String> {
        let (mut branches, mut takes_null, mut kinds) = (Vec::<Schema>::new(), false, 0);
        let (mut untagged, mut failures) = (false, Vec::new());
        let is_option = matches!(raw, [_, null] if null["type"] == "null");
        for (raw, failed) in raw.iter().zip(failures_before(raw)) {
            let mut branch = self.schema(raw)?;
            takes_null |=
                std::mem::take(&mut branch.rust.takes_null) || branch.text("type") == "null";
            if branch.text("type") == "null" {
                continue;
            }
            kinds += 1;
            if let Some(name) = raw
                .get("const")
                .and_then(Value::as_str)
                .filter(|_| branch.has("description"))
            {
                branch.set(
                    "description",
                    format!("{name}: {}", branch.text("description")),
                );
            }
            let has_names = is_names(&mut branch);
            let mut earlier = branches.iter_mut().filter(|_| has_names);
            if let Some(names) = earlier.find_map(|other| is_names(other).then_some(other)) {
                add_names(names, &branch);
            } else if is_bare_union(&mut branch) {
                untagged |= branch.rust.untagged;
                branches.extend(branch.any_of.into_iter().flatten());
                failures.extend(branch.rust.failures_before.iter().filter(|_| is_option));
            } else if !branches.contains(&branch) {
                branches.push(branch);
            }
            failures.resize(branches.len(), failed);
        }
        untagged |= !only_one && kinds > 1;
        let mut normal = match branches.len() {
            0 if takes_null => return Ok(Schema::from_value(&json!({"type": "null"}))),
            0 => Schema::from_value(&json!({"enum": []})),
            1 => branches.remove(0),
            _ => {
                let mut union = self.several(branches, only_one, untagged)?;
                if union.rust.untagged {
                    union.rust.failures_before = failures;
                }
                union
            }
        };
        if takes_null && normal.rust.unchecked.is_none() {
            normal.rust.takes_null = true;
        }
        Ok(normal)
    }

    fn several(
        &self,
        branches: Vec<Schema>,
        only_one: bool,
        untagged: bool,
    ) -> Result<Schema, String> {
        let mut normal = Schema::default();
        if self.direction == Direction::Input {
            let overlap = Overlap::new(&self.definitions);
            let mut pairs = (0..branches.len())
                .flat_map(|later| (0..later).map(move |earlier| (earlier, later)));
            if untagged {
                normal.rust.untagged = true;
                if let Some(key) = pairs.find_map(|(earlier, later)| {
                    overlap.lost_key(&branches[earlier], &branches[later])
                }) {
                    return Err(format!(
                        "an earlier variant of an untagged enum also fits a later one's values, so serde would drop `{key}`; \
                         put the larger variant first, add `#[serde(deny_unknown_fields)]`, or tag the enum"
                    ));
                }
            } else if only_one
                && pairs.any(|(a, b)| overlap.may_share_a_value(&branches[a], &branches[b]))
            {
                // `anyOf` is taken more widely, but says the same only when no value fits two branches.
                normal.one_of = Some(branches);
                return Ok(normal);
            }
        }
        normal.any_of = Some(branches);
        Ok(normal)
    }
}

/// For each variant of an untagged enum, the fewest attempts that must fail before serde tries it.
///
/// An enum may have tagged variants before its untagged ones, and serde tries all those as one. So
/// whatever looks tagged counts as a single attempt.
fn failures_before(variants: &[Value]) -> impl Iterator<Item = usize> {
    let is_name = |schema: &Value| schema.get("const").or(schema.get("enum")).is_some();
    let looks_tagged = |variant: &&Value| {
        is_name(variant)
            || variant["additionalProperties"] == false && list(variant.get("required")).len() == 1
            || members(variant.get("properties")).any(|(_, property)| is_name(property))
    };
    let tagged = variants.iter().take_while(looks_tagged).count();
    (0..variants.len()).map(move |index| index.saturating_sub(tagged.saturating_sub(1)))
}

/// Whether the branch is an `anyOf` and nothing else, so that its branches can stand in its place.
fn is_bare_union(branch: &mut Schema) -> bool {
    let only_untagged = RustType {
        untagged: branch.rust.untagged,
        failures_before: branch.rust.failures_before.clone(),
        ..RustType::default()
    };
    branch.keywords.is_empty()
        && branch.rust == only_untagged
        && branch.any_of.as_ref().map(Vec::len) == Some(branch.subschemas().count())
}

/// Whether the branch is a list of unit variants' names, with no other rule.
fn is_names(branch: &mut Schema) -> bool {
    let known = ["type", "enum", "description", "deprecated"];
    branch.text("type") == "string"
        && branch.has("enum")
        && branch
            .keywords
            .keys()
            .all(|name| known.contains(&name.as_str()))
        && branch.subschemas().next().is_none()
}

fn add_names(names: &mut Schema, branch: &Schema) {
    // schemars lists the undocumented variants first, in one branch.
    if !names.has("description") {
        names.rust.shuffled = true;
    }
    names.keywords.remove("deprecated");
    describe(names, "", branch.text("description"));
    if let Some(Value::Array(values)) = names.keywords.get_mut("enum") {
        let new: Vec<_> = branch
            .list("enum")
            .iter()
            .filter(|value| !values.contains(value))
            .cloned()
            .collect();
        values.extend(new);
    }
}

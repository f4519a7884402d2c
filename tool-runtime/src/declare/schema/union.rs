//! Enums: all the names in one `enum`, null set apart, and a union only where variants carry data.

use serde_json::{Value, json};

use super::overlap::Overlap;
use super::plain::{Plain, Side};
use super::{Keywords, describe, list, text};
use crate::check::hidden;

impl Plain<'_> {
    pub(super) fn union(&mut self, raw: &[Value], only_one: bool) -> Result<Keywords, String> {
        let (mut branches, mut takes_null, mut kinds) = (Vec::<Keywords>::new(), false, 0);
        let mut untagged = false;
        for raw in raw {
            let mut branch = self.schema(raw)?;
            takes_null |= branch.remove(hidden::NULL).is_some() || text(&branch, "type") == "null";
            if text(&branch, "type") == "null" {
                continue;
            }
            kinds += 1;
            if let Some(name) = raw
                .get("const")
                .and_then(Value::as_str)
                .filter(|_| branch.contains_key("description"))
            {
                branch.insert(
                    "description".into(),
                    format!("{name}: {}", text(&branch, "description")).into(),
                );
            }
            if let Some(names) = branches
                .iter_mut()
                .find(|other| is_names(other) && is_names(&branch))
            {
                add_names(names, &branch);
            } else if branch
                .keys()
                .all(|name| name == "anyOf" || name == hidden::UNTAGGED)
            {
                untagged |= branch.contains_key(hidden::UNTAGGED);
                branches.extend(
                    list(&branch, "anyOf")
                        .iter()
                        .filter_map(Value::as_object)
                        .cloned(),
                );
            } else if !branches.contains(&branch) {
                branches.push(branch);
            }
        }
        untagged |= !only_one && kinds > 1;
        let mut plain = match branches.len() {
            0 if takes_null => return Ok(Keywords::from_iter([("type".into(), "null".into())])),
            0 => Keywords::from_iter([("enum".into(), json!([]))]),
            1 => branches.remove(0),
            _ => self.several(branches, only_one, untagged)?,
        };
        if takes_null && !plain.contains_key(hidden::ANY) {
            plain.insert(hidden::NULL.into(), true.into());
        }
        Ok(plain)
    }

    fn several(
        &self,
        branches: Vec<Keywords>,
        only_one: bool,
        untagged: bool,
    ) -> Result<Keywords, String> {
        let mut plain = Keywords::new();
        let mut keyword = "anyOf";
        if self.side == Side::Input {
            let overlap = Overlap::new(&self.definitions);
            let mut pairs = (0..branches.len())
                .flat_map(|later| (0..later).map(move |earlier| (earlier, later)));
            if untagged {
                plain.insert(hidden::UNTAGGED.into(), true.into());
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
                keyword = "oneOf";
            }
        }
        plain.insert(
            keyword.into(),
            branches.into_iter().map(Value::from).collect(),
        );
        Ok(plain)
    }
}

fn is_names(branch: &Keywords) -> bool {
    let known = [
        "type",
        "enum",
        "description",
        "deprecated",
        hidden::SHUFFLED,
    ];
    text(branch, "type") == "string"
        && branch.contains_key("enum")
        && branch.keys().all(|name| known.contains(&name.as_str()))
}

fn add_names(names: &mut Keywords, branch: &Keywords) {
    // schemars lists the undocumented variants first, in one branch.
    if !names.contains_key("description") {
        names.insert(hidden::SHUFFLED.into(), true.into());
    }
    names.remove("deprecated");
    describe(names, "", text(branch, "description"));
    if let Some(Value::Array(values)) = names.get_mut("enum") {
        let new: Vec<_> = list(branch, "enum")
            .iter()
            .filter(|value| !values.contains(value))
            .cloned()
            .collect();
        values.extend(new);
    }
}

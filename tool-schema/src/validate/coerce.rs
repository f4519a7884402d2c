//! Coerces a value that has the wrong type or spelling.

use super::names::fold;
use super::node::{Additional, Id, Node, ROOT, Types, object_rules};
use super::placeholder::is_blank;
use super::repair::Repairer;
use super::report::{Fix, Report};
use super::violation::is_in_enum;
use crate::json::{Json, Number, PathRef, parse_with};

impl<'a> Repairer<'_, 'a> {
    /// Replaces `value` if its type or spelling is wrong and exactly one coercion applies.
    pub(super) fn coerce(&mut self, id: Id, value: &mut Json<'a>, path: PathRef<'_>) {
        let node = &self.validator.nodes[id];
        if node.types.intersects(Types::of(value)) && is_in_enum(node, value) {
            return;
        }
        let mut candidates = Vec::new();
        candidates.extend(coerce_scalar(node, value));
        let depth = self.settings.max_depth.saturating_sub(path.depth());
        let text = value.as_str().map(str::trim);
        let wanted = node.types.intersects(Types::ARRAY | Types::OBJECT);
        let encoded = text.filter(|text| wanted && text.starts_with(['[', '{']));
        let decoded = encoded.and_then(|text| decode(text, depth));
        if let Some(decoded) = &decoded {
            self.validator.spend(decoded.weight());
            if node.types.intersects(Types::of(decoded)) {
                candidates.push((decoded.clone(), Fix::EncodedJson));
            } else if let Some(list) = self.as_single_item(id, decoded) {
                candidates.push((list, Fix::EncodedJson));
            }
        }
        // Text that may be several items, none, or a broken list is not taken for one item.
        let doubtful = match (text, &decoded) {
            (_, Some(decoded)) => matches!(decoded, Json::Array(_)),
            (Some(text), None) => {
                encoded.is_some()
                    || text.is_empty()
                    || is_blank(value)
                    || text.contains([',', '\n'])
            }
            (None, None) => value.is_null(),
        };
        if !doubtful && depth > 0 {
            candidates.extend(
                self.as_single_item(id, value)
                    .map(|list| (list, Fix::SingleItem)),
            );
        }
        if candidates.len() > 1 {
            candidates.retain(|(candidate, _)| {
                self.try_repair(candidate, |repairer, copy| {
                    repairer.repair_value(id, copy, path)
                })
                .is_some()
            });
        }
        if let (Some((candidate, kind)), true) = (candidates.pop(), candidates.is_empty()) {
            *value = candidate;
            self.record(path, kind);
        }
    }

    /// `[value]`, if that is valid as it stands.
    pub(super) fn as_single_item(&mut self, id: Id, value: &Json<'a>) -> Option<Json<'a>> {
        let node = &self.validator.nodes[id];
        let item = node.array.as_ref().and_then(|rules| rules.item(0));
        if !node.types.intersects(Types::ARRAY)
            || item.is_some_and(|item| !self.validator.is_valid(item, value))
        {
            return None;
        }
        let list = Json::Array(vec![value.clone()]);
        self.validator.is_valid(id, &list).then_some(list)
    }
}

fn coerce_scalar<'a>(node: &'a Node, value: &Json<'a>) -> Option<(Json<'a>, Fix)> {
    match value {
        Json::String(text) => {
            let respelt = node.choices.as_ref().and_then(|choices| {
                let index = choices.strings.find_folded(text)?;
                Some(Json::String(choices.strings.get(index).into()))
            });
            let unquoted =
                if text.eq_ignore_ascii_case("true") || text.eq_ignore_ascii_case("false") {
                    node.types
                        .intersects(Types::BOOLEAN)
                        .then(|| Json::Bool(text.eq_ignore_ascii_case("true")))
                } else {
                    Number::parse(text)
                        .map(Json::Number)
                        .filter(|number| node.types.intersects(Types::of(number)))
                };
            match (respelt, unquoted) {
                (Some(respelt), None) => Some((respelt, Fix::ValueSpelling)),
                (None, Some(unquoted)) => Some((unquoted, Fix::Quoted)),
                _ => None,
            }
        }
        // Only integers are coerced, since `1.10` may have lost its last zero on the way.
        Json::Number(integer @ (Number::Int(_) | Number::Wide(_)))
            if node.types.intersects(Types::STRING) =>
        {
            Some((Json::String(integer.to_string().into()), Fix::Unquoted))
        }
        _ => None,
    }
}

fn decode(text: &str, depth: usize) -> Option<Json<'static>> {
    Some(parse_with(text, depth, true).ok()?.0.into_owned())
}

/// Removes or refuses a lone `{"arguments": {..}}` around the arguments.
pub(super) fn unwrap_arguments(
    nodes: &[Node],
    value: &mut Json<'_>,
    max_depth: usize,
    report: &mut Report,
) {
    let Json::Object(members) = value else { return };
    let [(key, inner)] = members.as_mut_slice() else {
        return;
    };
    if key != "arguments" {
        return;
    }
    let rules = object_rules(nodes, ROOT);
    if rules.is_some_and(|rules| {
        rules.declares(key) || rules.names.iter().any(|name| fold(name) == *key)
    }) {
        return;
    }
    let decoded = inner.as_str().and_then(|text| decode(text, max_depth));
    if !matches!(decoded.as_ref().unwrap_or(inner), Json::Object(_)) {
        return;
    }
    if rules.is_some_and(|rules| rules.additional == Additional::Closed) {
        *value = decoded.unwrap_or_else(|| std::mem::take(inner));
        report.repair(PathRef::Root, Fix::Wrapper);
    } else {
        report.problem(PathRef::Key(&PathRef::Root, key), || {
            "is not a parameter. Send what is inside it, with no wrapper.".into()
        });
    }
}

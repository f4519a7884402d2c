//! Other readings of a value that has the wrong type or spelling.

use super::fault::{is_blank, is_chosen};
use super::mend::Mender;
use super::names::fold;
use super::node::{Id, Node, Others, Types};
use super::{Check, ROOT, RepairKind, Report, link};
use crate::json::{Json, Number, Trail, parse};

impl<'a> Mender<'_, 'a> {
    /// Replaces `value` if its type or spelling is wrong and it has exactly one other reading.
    pub(super) fn reread(&mut self, id: Id, value: &mut Json<'a>, trail: Trail<'_>) {
        let node = &self.judge.nodes[id];
        if node.types.meets(Types::of(value)) && is_chosen(node, value) {
            return;
        }
        let mut readings = Vec::new();
        readings.extend(scalar_reading(node, value));
        let depth = self.settings.max_depth.saturating_sub(trail.depth());
        let text = value.as_str().map(str::trim);
        let wanted = node.types.meets(Types::ARRAY | Types::OBJECT);
        let encoded = text.filter(|text| wanted && text.starts_with(['[', '{']));
        let decoded = encoded.and_then(|text| decode(text, depth));
        if let Some(decoded) = &decoded {
            self.judge.spend(decoded.weight());
            if node.types.meets(Types::of(decoded)) {
                readings.push((decoded.clone(), RepairKind::EncodedJson));
            } else if let Some(list) = self.as_single_item(id, decoded) {
                readings.push((list, RepairKind::EncodedJson));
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
            readings.extend(
                self.as_single_item(id, value)
                    .map(|list| (list, RepairKind::SingleItem)),
            );
        }
        if readings.len() > 1 {
            readings.retain(|(reading, _)| {
                self.trial(reading, |mender, copy| mender.mend(id, copy, trail))
                    .is_some()
            });
        }
        if let (Some((reading, kind)), true) = (readings.pop(), readings.is_empty()) {
            *value = reading;
            self.record(trail, kind);
        }
    }

    /// `[value]`, if that is valid as it stands.
    pub(super) fn as_single_item(&mut self, id: Id, value: &Json<'a>) -> Option<Json<'a>> {
        let node = &self.judge.nodes[id];
        let item = node.array.as_ref().and_then(|rules| rules.item(0));
        if !node.types.meets(Types::ARRAY)
            || item.is_some_and(|item| !self.judge.is_valid(item, value))
        {
            return None;
        }
        let list = Json::Array(vec![value.clone()]);
        self.judge.is_valid(id, &list).then_some(list)
    }
}

fn scalar_reading<'a>(node: &'a Node, value: &Json<'a>) -> Option<(Json<'a>, RepairKind)> {
    match value {
        Json::String(text) => {
            let respelt = node.choices.as_ref().and_then(|choices| {
                let index = choices.strings.find_folded(text)?;
                Some(Json::String(choices.strings.get(index).into()))
            });
            let unquoted =
                if text.eq_ignore_ascii_case("true") || text.eq_ignore_ascii_case("false") {
                    node.types
                        .meets(Types::BOOLEAN)
                        .then(|| Json::Bool(text.len() == 4))
                } else {
                    Number::parse(text)
                        .map(Json::Number)
                        .filter(|number| node.types.meets(Types::of(number)))
                };
            match (respelt, unquoted) {
                (Some(respelt), None) => Some((respelt, RepairKind::ValueSpelling)),
                (None, Some(unquoted)) => Some((unquoted, RepairKind::Quoted)),
                _ => None,
            }
        }
        // Not `1.10`, whose last zero may have been lost on the way.
        Json::Number(integer @ (Number::Int(_) | Number::Wide(_)))
            if node.types.meets(Types::STRING) =>
        {
            Some((
                Json::String(integer.to_string().into()),
                RepairKind::Unquoted,
            ))
        }
        _ => None,
    }
}

fn decode(text: &str, depth: usize) -> Option<Json<'static>> {
    parse(text, depth, true).ok().map(Json::into_owned)
}

/// Deals with a lone `{"arguments": {..}}` around the whole.
#[inline]
pub(super) fn unwrap_arguments(
    check: &Check,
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
    let rules = link::object_rules(&check.nodes, ROOT);
    if rules
        .is_some_and(|rules| rules.knows(key) || rules.names.iter().any(|name| fold(name) == *key))
    {
        return;
    }
    let decoded = inner.as_str().and_then(|text| decode(text, max_depth));
    if !matches!(decoded.as_ref().unwrap_or(inner), Json::Object(_)) {
        return;
    }
    if rules.is_some_and(|rules| rules.others == Others::Closed) {
        *value = decoded.unwrap_or_else(|| std::mem::take(inner));
        report.repair(Trail::Root, RepairKind::Wrapper);
    } else {
        report.problem(Trail::Key(&Trail::Root, key), || {
            "is not a parameter. Send what is inside it, with no wrapper.".into()
        });
    }
}

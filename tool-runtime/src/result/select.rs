//! `fields` and `compact`: the model says which fields of a result it wants to pay for.

use tool_schema::json::Json;

#[derive(Debug, Default)]
pub(crate) struct Selection {
    /// With `fields`: those that are kept regardless.
    pub(crate) always: Option<&'static [&'static str]>,
    pub(crate) compact: Option<&'static [&'static str]>,
    /// The field of a page that holds its list.
    pub(crate) items: Option<&'static str>,
}

impl Selection {
    pub(crate) const FIELDS: &str = "fields";
    pub(crate) const FORMAT: &str = "format";

    pub(crate) fn is_none(&self) -> bool {
        self.always.is_none() && self.compact.is_none() && self.items.is_none()
    }

    /// Whether `key` is a parameter that was added for this, and that the function never sees.
    pub(crate) fn owns(&self, key: &str) -> bool {
        (key == Self::FIELDS && self.always.is_some())
            || (key == Self::FORMAT && self.compact.is_some())
    }

    /// The fields that a call asks for; `None` for all of them.
    pub(crate) fn wanted<'w>(&self, arguments: &'w Json<'_>) -> Option<Vec<&'w str>> {
        let mut wanted = match (
            self.always.and_then(|_| arguments.get(Self::FIELDS)),
            self.compact,
        ) {
            (Some(Json::Array(named)), _) => named.iter().filter_map(Json::as_str).collect(),
            (_, Some(compact))
                if arguments.get(Self::FORMAT).and_then(Json::as_str) != Some("detailed") =>
            {
                compact.to_vec()
            }
            _ => return None,
        };
        wanted.extend(self.always.unwrap_or_default());
        Some(wanted)
    }

    pub(crate) fn keep(&self, wanted: &[&str], result: &mut Json<'_>) {
        match (self.items, result) {
            (None, result) => keep(wanted, result),
            (Some(items), Json::Object(page)) => page
                .iter_mut()
                .filter(|(key, _)| key == items)
                .for_each(|(_, list)| keep(wanted, list)),
            _ => {}
        }
    }
}

fn keep(wanted: &[&str], value: &mut Json<'_>) {
    match value {
        Json::Array(items) => items.iter_mut().for_each(|item| keep(wanted, item)),
        Json::Object(members) => members.retain(|(key, _)| wanted.contains(&&**key)),
        _ => {}
    }
}

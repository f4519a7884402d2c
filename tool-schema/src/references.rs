//! Rewrites references to an `$id` or an anchor as pointers from the root, which is all that
//! [`raw::resolve`] follows.

use std::collections::HashMap;

use percent_encoding::{AsciiSet, CONTROLS, utf8_percent_encode};
use serde_json::Value;

use crate::raw::{self, Place};

/// The references whose target also depends on the way by which validation reached them.
pub const DYNAMIC: [&str; 2] = ["$dynamicRef", "$recursiveRef"];

const ESCAPED: &AsciiSet = &CONTROLS.add(b' ').add(b'"').add(b'#').add(b'%');

/// Makes each reference a pointer from `root`, if it leads somewhere inside. A dynamic reference is
/// given its first target.
pub fn localize(root: &mut Value) {
    let is_draft_4 = root["$schema"]
        .as_str()
        .is_some_and(|draft| draft.contains("draft-04"));
    let mut index = Index {
        id_keyword: if is_draft_4 { "id" } else { "$id" },
        places: HashMap::new(),
        references: Vec::new(),
    };
    index.add(root, "", "");
    for (place, address) in &index.references {
        if let Some(target) = index
            .find(address)
            .filter(|target| raw::resolve(root, target).is_some())
            && let Some(reference) = root.pointer_mut(place)
        {
            *reference = target.into();
        }
    }
}

struct Index {
    id_keyword: &'static str,
    /// The pointer to each resource and anchor, by its address.
    places: HashMap<String, String>,
    /// The pointer to each reference, and the whole address that it names.
    references: Vec<(String, String)>,
}

impl Index {
    fn add(&mut self, schema: &Value, pointer: &str, base: &str) {
        let Some(keywords) = schema.as_object() else {
            return;
        };
        let text = |keyword| keywords.get(keyword).and_then(Value::as_str);
        let address = join(base, text(self.id_keyword).unwrap_or_default());
        // Up to draft 7, an anchor is written as the fragment of an id.
        let (base, fragment) = split(&address);
        let anchors = text("$anchor").into_iter().chain(text("$dynamicAnchor"));
        for name in anchors.chain(["", fragment]) {
            let place = self.places.entry(format!("{base}#{name}"));
            place.or_insert_with(|| pointer.to_owned());
        }
        for keyword in DYNAMIC.into_iter().chain(["$ref"]) {
            let found = text(keyword).map(|to| (format!("{pointer}/{keyword}"), join(base, to)));
            self.references.extend(found);
        }
        for (keyword, place, inner) in raw::subschemas(keywords) {
            let pointer = match place {
                Place::Only => format!("{pointer}/{keyword}"),
                Place::Index(index) => format!("{pointer}/{keyword}/{index}"),
                Place::Name(name) => format!("{pointer}/{keyword}/{}", raw::pointer_segment(name)),
            };
            self.add(inner, &pointer, base);
        }
    }

    fn find(&self, address: &str) -> Option<String> {
        let (base, fragment) = split(address);
        let (anchor, below) = if fragment.starts_with('/') {
            ("", fragment)
        } else {
            (fragment, "")
        };
        let place = self.places.get(&format!("{base}#{anchor}"))?;
        Some(format!("#{}{below}", utf8_percent_encode(place, ESCAPED)))
    }
}

fn split(address: &str) -> (&str, &str) {
    address.split_once('#').unwrap_or((address, ""))
}

/// Resolves `reference` against `base`, which has no fragment. The result is only ever compared.
fn join(base: &str, reference: &str) -> String {
    let (path, fragment) = split(reference);
    if path.is_empty() {
        return format!("{base}#{fragment}");
    }
    let mut steps: Vec<_> = base.split('/').collect();
    // The scheme, the gap between the two slashes, and the host.
    let origin = if base.contains("://") { 3 } else { 0 };
    steps.truncate(match path.split('/').next() {
        Some(scheme) if scheme.contains(':') => 0,
        Some("") => origin,
        _ => origin.max(steps.len() - 1),
    });
    for step in path.trim_start_matches('/').split('/') {
        match step {
            "." => {}
            ".." => steps.truncate(origin.max(steps.len().saturating_sub(1))),
            step => steps.push(step),
        }
    }
    format!("{}#{fragment}", steps.join("/"))
}

//! What an output schema forbids truncation to do at one place. Every branch of a union counts, which
//! errs on the side of keeping too much.

use serde_json::Value;

use crate::raw::{self, Unions};

/// An object of unknown type with more keys than this is taken for a map.
const MOST_FIELDS: usize = 64;

#[derive(Clone)]
pub(super) struct Limits<'s> {
    root: &'s Value,
    schemas: Vec<&'s Value>,
}

impl<'s> Limits<'s> {
    pub(super) fn new(root: &'s Value) -> Self {
        Self::gather(root, [root])
    }

    fn gather(root: &'s Value, schemas: impl IntoIterator<Item = &'s Value>) -> Self {
        let schemas = raw::branches(root, schemas, Unions::All).collect();
        Self { root, schemas }
    }

    pub(super) fn item(&self, index: usize) -> Self {
        Self::gather(
            self.root,
            self.schemas
                .iter()
                .map(|schema| schema["prefixItems"].get(index).unwrap_or(&schema["items"])),
        )
    }

    pub(super) fn member(&self, key: &str) -> Self {
        let schemas = self.schemas.iter().flat_map(|schema| {
            let patterned = raw::members(schema.get("patternProperties")).map(|(_, schema)| schema);
            patterned.chain([schema["properties"]
                .get(key)
                .unwrap_or(&schema["additionalProperties"])])
        });
        Self::gather(self.root, schemas)
    }

    /// The largest value of a keyword such as `minItems`.
    pub(super) fn least(&self, keyword: &str) -> usize {
        let counts = self
            .schemas
            .iter()
            .filter_map(|schema| usize::try_from(schema[keyword].as_u64()?).ok());
        counts.max().unwrap_or(0)
    }

    fn has(&self, keywords: &[&str]) -> bool {
        self.schemas
            .iter()
            .any(|schema| keywords.iter().any(|name| schema.get(name).is_some()))
    }

    /// Whether a string here would stop being what it is declared as, if its middle went.
    pub(super) fn is_rigid(&self) -> bool {
        self.has(&["enum", "const", "pattern", "format", "contentEncoding"])
    }

    /// Whether an object here, with this many keys, can lose some as a list loses items.
    pub(super) fn is_map(&self, keys: usize) -> bool {
        let declared = self.has(&["patternProperties"])
            || self
                .schemas
                .iter()
                .any(|schema| schema["additionalProperties"].is_object());
        !self.has(&["properties", "required"]) && (declared || keys > MOST_FIELDS)
    }
}

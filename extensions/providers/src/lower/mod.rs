//! Lowering: the steps that rewrite a schema into what an API takes.
//!
//! A step that changes how a value is written leaves a mark in the schema. `save_marks` keeps the
//! marked schema for restoring arguments, and strips the marks from the one that is sent.

mod budget;
pub(crate) mod dialects;
mod drafts;
mod grammar;
mod keywords;
mod normalize;
mod objects;
mod patterns;
mod proto;
mod references;
mod unions;
pub(crate) mod walk;

use serde_json::Value;
use tool_runtime::Declaration;

use crate::loss::{Loss, LossKind};
use crate::names::Names;
use walk::{Node, visit};

pub(crate) mod mark {
    /// On a property: it is optional, and null stands for leaving it out.
    pub(crate) const OPTIONAL: &str = "\0optional";
    /// On a list: it stands for a map.
    pub(crate) const PAIRS: &str = "\0pairs";
    /// On an object: the declared name of each renamed property.
    pub(crate) const NAMES: &str = "\0names";
    /// On a list that stands for a tuple: which branch of `items` each position takes.
    pub(crate) const POSITIONS: &str = "\0places";

    pub(super) fn is_mark(key: &str) -> bool {
        key.starts_with('\0')
    }
}

pub(crate) type Step = fn(&mut Lowering) -> Result<(), Unsupported>;

/// Why a list of steps cannot express a tool's schema.
pub(crate) struct Unsupported {
    pub(crate) path: String,
    pub(crate) reason: String,
}

impl Unsupported {
    fn new(path: &str, reason: impl Into<String>) -> Self {
        Self {
            path: path.to_owned(),
            reason: reason.into(),
        }
    }
}

/// What a request's strict tools have used of its limits so far.
#[derive(Clone, Copy, Default)]
pub(crate) struct Budget {
    tools: usize,
    optional: usize,
    unions: usize,
}

/// What it takes to map one tool's calls back to its declaration.
#[derive(Debug, Clone, Default)]
pub(crate) struct ToolMapping {
    pub(crate) name: String,
    /// The lowered schema with its marks, if anything has to be undone.
    pub(crate) marked: Option<Value>,
    pub(crate) properties: Names,
}

/// One tool's schema, part of the way through the steps.
pub(crate) struct Lowering {
    pub(crate) schema: Value,
    pub(crate) mapping: ToolMapping,
    /// A loss may be here twice. The builder drops the repeats.
    pub(crate) losses: Vec<Loss>,
    pub(crate) budget: Budget,
}

impl Lowering {
    pub(crate) fn run(
        declaration: &Declaration,
        steps: &[Step],
        budget: Budget,
    ) -> Result<Self, Unsupported> {
        let mut lowering = Self {
            schema: declaration.input_schema().clone(),
            mapping: ToolMapping {
                name: declaration.name().to_owned(),
                ..ToolMapping::default()
            },
            losses: Vec::new(),
            budget,
        };
        steps.iter().try_for_each(|step| step(&mut lowering))?;
        Ok(lowering)
    }

    pub(crate) fn add_loss(&mut self, path: &str, kind: LossKind, detail: impl Into<String>) {
        let loss = Loss {
            tool: self.mapping.name.clone(),
            path: path.to_owned(),
            kind,
            detail: detail.into(),
        };
        self.losses.push(loss);
    }

    /// Runs `change` on every schema, each before those inside it.
    fn try_visit(
        &mut self,
        mut change: impl FnMut(&mut Self, &mut Node, &str) -> Result<(), Unsupported>,
    ) -> Result<(), Unsupported> {
        let (mut schema, mut result) = (self.schema.take(), Ok(()));
        visit(&mut schema, &mut |node, path| {
            if result.is_ok() {
                result = change(self, node, path);
            }
        });
        self.schema = schema;
        result
    }
}

/// Saves the marked schema and strips its marks. No later step may leave a mark.
fn save_marks(lowering: &mut Lowering) -> Result<(), Unsupported> {
    let marked = lowering.schema.clone();
    visit(&mut lowering.schema, &mut |node, _| {
        node.retain(|key, _| !mark::is_mark(key));
    });
    lowering.mapping.marked = (marked != lowering.schema).then_some(marked);
    Ok(())
}

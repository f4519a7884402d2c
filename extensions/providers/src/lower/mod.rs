//! Lowering: the steps that rewrite a schema into what an API takes.
//!
//! A step that changes how a value is written leaves a mark in the schema. `seal` keeps the marked
//! schema as the plan for reading calls, and takes the marks out of the one that is sent.

mod budget;
pub(crate) mod dialects;
mod keywords;
mod objects;
mod proto;
mod references;
mod tidy;
mod unions;
mod walk;

use serde_json::Value;
use tool_runtime::Declaration;

use crate::names::Names;
use crate::{Loss, LossKind};
pub(crate) use budget::Budget;
use walk::Node;
pub(crate) use walk::{append, list, take, target, visit};

pub(crate) mod mark {
    /// On a property: it is optional, and null stands for leaving it out.
    pub(crate) const FORCED: &str = "\0forced";
    /// On a list: it stands for a map.
    pub(crate) const PAIRS: &str = "\0pairs";
    /// On an object: the declared name of each renamed property.
    pub(crate) const NAMES: &str = "\0names";
    /// On a list that stands for a tuple: which branch of `items` each place takes.
    pub(crate) const PLACES: &str = "\0places";

    pub(super) fn is_mark(key: &str) -> bool {
        key.starts_with('\0')
    }
}

pub(crate) type Step = fn(&mut Lowering) -> Result<(), Unfit>;

/// Why a list of steps cannot carry a tool.
pub(crate) struct Unfit {
    pub(crate) path: String,
    pub(crate) reason: String,
}

impl Unfit {
    fn new(path: &str, reason: impl Into<String>) -> Self {
        Self {
            path: path.to_owned(),
            reason: reason.into(),
        }
    }
}

/// One tool's schema, part of the way through the steps.
pub(crate) struct Lowering {
    pub(crate) tool: String,
    pub(crate) schema: Value,
    pub(crate) plan: Option<Value>,
    pub(crate) properties: Names,
    pub(crate) losses: Vec<Loss>,
    pub(crate) budget: Budget,
}

impl Lowering {
    pub(crate) fn run(
        declaration: &Declaration,
        steps: &[Step],
        budget: Budget,
    ) -> Result<Self, Unfit> {
        let mut lowering = Self {
            tool: declaration.name().to_owned(),
            schema: declaration.input_schema().clone(),
            plan: None,
            properties: Names::default(),
            losses: Vec::new(),
            budget,
        };
        steps.iter().try_for_each(|step| step(&mut lowering))?;
        Ok(lowering)
    }

    pub(crate) fn lose(&mut self, path: &str, kind: LossKind, detail: impl Into<String>) {
        let loss = Loss {
            tool: self.tool.clone(),
            path: path.to_owned(),
            kind,
            detail: detail.into(),
        };
        if !self.losses.contains(&loss) {
            self.losses.push(loss);
        }
    }

    /// Runs `change` on every schema, each before those inside it.
    fn each(
        &mut self,
        mut change: impl FnMut(&mut Self, &mut Node, &str) -> Result<(), Unfit>,
    ) -> Result<(), Unfit> {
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

/// Ends the steps that have to be undone.
fn seal(lowering: &mut Lowering) -> Result<(), Unfit> {
    let plan = lowering.schema.clone();
    lowering.plan = unmark(&mut lowering.schema).then_some(plan);
    Ok(())
}

/// Whether there were marks.
fn unmark(schema: &mut Value) -> bool {
    let mut marked = false;
    visit(schema, &mut |node, _| {
        marked |= node.keys().any(|key| mark::is_mark(key));
        node.retain(|key, _| !mark::is_mark(key));
    });
    marked
}

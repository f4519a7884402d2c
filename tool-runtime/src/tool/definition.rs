//! All that is known of a tool before the build, but for its handler. None of it is generic.

use std::fmt;
use std::time::Duration;

use serde_json::Value;
use tool_schema::text::nearest;

use super::spec::Spec;
use crate::declaration::Declaration;
use crate::error::Diagnostic;

pub(crate) struct ToolDefinition {
    /// The name that a model will call.
    pub(crate) name: String,
    pub(crate) origin: Origin,
    pub(crate) prefix: String,
    pub(crate) edits: Edits,
    pub(crate) timeout: Option<Duration>,
    /// Whether a timeout can stop it, which it cannot for a plain sync function.
    pub(crate) interruptible: bool,
}

pub(crate) enum Origin {
    Function(Box<Spec>),
    Dynamic(Declaration),
}

impl Origin {
    fn name(&self) -> &str {
        match self {
            Self::Function(spec) => spec.name,
            Self::Dynamic(declaration) => declaration.name(),
        }
    }
}

type Edit = Box<dyn FnOnce(&mut Declaration) + Send + Sync>;

/// Changes that wait for the build, when links have their final names.
#[derive(Default)]
pub(crate) struct Edits {
    pub(crate) choices: Vec<(String, Vec<Value>)>,
    pub(crate) closures: Vec<Edit>,
}

impl ToolDefinition {
    pub(super) fn of_function(spec: Spec, interruptible: bool) -> Self {
        Self {
            timeout: spec.timeout,
            interruptible,
            ..Self::new(Origin::Function(Box::new(spec)))
        }
    }

    pub(super) fn new(origin: Origin) -> Self {
        Self {
            name: origin.name().to_owned(),
            origin,
            prefix: String::new(),
            edits: Edits::default(),
            timeout: None,
            interruptible: true,
        }
    }

    /// The name before any prefix or renaming.
    pub(crate) fn declared_name(&self) -> &str {
        self.origin.name()
    }
}

/// The definitions of one set of tools.
#[derive(Default)]
pub(crate) struct Definitions {
    pub(crate) tools: Vec<ToolDefinition>,
    /// Kept for `build`, so that a set's methods can be chained.
    pub(crate) mistakes: Vec<Diagnostic>,
}

impl Definitions {
    pub(super) fn append(&mut self, mut other: Self) {
        self.tools.append(&mut other.tools);
        self.mistakes.append(&mut other.mistakes);
    }

    /// Finds a tool by its name so far, or else by the name it was declared with.
    pub(super) fn find(&mut self, name: &str, method: &str) -> Option<&mut ToolDefinition> {
        let tools = || self.tools.iter().enumerate();
        let mut found: Vec<_> = tools().filter(|(_, tool)| tool.name == name).collect();
        if found.is_empty() {
            found = tools()
                .filter(|(_, tool)| tool.declared_name() == name)
                .collect();
        }
        let why = match found[..] {
            [(index, _)] => return self.tools.get_mut(index),
            [] => match nearest(name, self.tools.iter().map(ToolDefinition::declared_name)).first()
            {
                Some(near) => format!("it is not in this set; did you mean `{near}`?"),
                None => "it is not in this set".into(),
            },
            _ => "several tools have that name; give it with its prefix".into(),
        };
        let message = format!("`{method}` names it, but {why}");
        self.mistakes.push(Diagnostic::new(Some(name), message));
        None
    }
}

impl fmt::Debug for Definitions {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list()
            .entries(self.tools.iter().map(|tool| &tool.name))
            .finish()
    }
}

use std::any::Any;

use serde_json::Value;

use crate::json::{DeserializeError, ErrorCounts, Json, TryDeserialize, attempt, same};
use crate::normalize::Findings;

/// Evaluates a parameter's default, and gives it as JSON and as itself.
pub type MakeDefault = fn() -> (serde_json::Result<Value>, Box<dyn Any>);

/// Where one Rust parameter is found in the arguments.
#[derive(Debug)]
pub struct ParamBinding {
    /// Its name, or its fields' names if it is flattened. It is empty for the whole object.
    pub keys: Vec<String>,
    /// Whether its fields stand among the other parameters.
    pub flatten: bool,
    /// Whether null differs from omitted, as for an `Option<Option<T>>`.
    pub nullable: bool,
    /// Asks its type whether it takes a value.
    pub try_deserialize: TryDeserialize,
    /// What the build learnt of its type.
    pub findings: Findings,
    /// Its `#[arg(default)]` as it was declared, and the expression that gave it.
    pub default: Option<(Value, MakeDefault)>,
}

impl ParamBinding {
    /// The one parameter of a dynamic tool.
    pub fn whole() -> Self {
        Self {
            keys: Vec::new(),
            flatten: false,
            nullable: false,
            try_deserialize: |value| value.to_value().map(drop),
            findings: Findings::default(),
            default: None,
        }
    }

    /// The parameter's own name, unless it is made of several keys.
    pub fn name(&self) -> Option<&str> {
        self.keys
            .first()
            .filter(|_| !self.flatten)
            .map(String::as_str)
    }

    /// Its value, if that is the member at `position`, as it is when a model keeps the declared order.
    pub(super) fn at_position<'v, 'a>(
        &self,
        arguments: &'v Json<'a>,
        position: usize,
    ) -> Option<&'v Json<'a>> {
        let Json::Object(members) = arguments else {
            return None;
        };
        let (key, value) = members.get(position)?;
        same(key, self.name()?).then_some(value)
    }

    /// Tries its type on its value. An omitted parameter passes.
    pub(super) fn attempt(
        &self,
        arguments: &Json<'_>,
    ) -> (Result<(), DeserializeError>, ErrorCounts) {
        match self.value(arguments, &mut None) {
            Some(value) => attempt(self.try_deserialize, value),
            None => (Ok(()), ErrorCounts::default()),
        }
    }

    /// A flattened parameter's keys are put together in `gathered`.
    pub fn value<'v, 'a>(
        &self,
        arguments: &'v Json<'a>,
        gathered: &'v mut Option<Json<'a>>,
    ) -> Option<&'v Json<'a>> {
        match (self.name(), arguments) {
            (Some(name), _) => arguments.get(name),
            (None, Json::Object(members)) if self.flatten => {
                let own = members
                    .iter()
                    .filter(|(key, _)| self.keys.iter().any(|own| own == key));
                Some(gathered.insert(Json::Object(own.cloned().collect())))
            }
            _ => Some(arguments),
        }
    }
}

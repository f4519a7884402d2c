use crate::json::{Json, TryDeserialize};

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
}

impl ParamBinding {
    /// The one parameter of a dynamic tool.
    pub fn whole() -> Self {
        Self {
            keys: Vec::new(),
            flatten: false,
            nullable: false,
            try_deserialize: |value| value.to_value().map(drop),
        }
    }

    /// The parameter's own name, unless it is made of several keys.
    pub fn name(&self) -> Option<&str> {
        self.keys
            .first()
            .filter(|_| !self.flatten)
            .map(String::as_str)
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

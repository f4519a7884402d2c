//! A parsed `#[tool]` function.

use syn::{LitStr, Signature};

use super::docs::Docs;
use super::options::Options;
use super::param::{Argument, Param};
use crate::syntax::unraw_literal;

/// Where a tool's function is written.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Owner {
    Module,
    Toolset,
}

/// A tool's options, doc comment and signature.
pub(crate) struct Tool {
    pub(super) owner: Owner,
    pub(super) options: Options,
    pub(super) docs: Docs,
    pub(super) sig: Signature,
    pub(super) params: Vec<Param>,
}

impl Tool {
    pub(crate) fn name(&self) -> LitStr {
        let name = self.options.name.clone();
        name.unwrap_or_else(|| unraw_literal(&self.sig.ident))
    }

    /// The parameters that the model gives.
    pub(super) fn arguments(&self) -> impl Iterator<Item = &Argument> {
        self.params.iter().filter_map(|param| match param {
            Param::Argument(argument) => Some(&**argument),
            _ => None,
        })
    }

    /// The parameter with this declared name or, failing that, this name in Rust.
    pub(super) fn argument(&self, name: &str) -> Option<&Argument> {
        let declared = self.arguments().find(|it| it.name().value() == name);
        declared.or_else(|| self.arguments().find(|it| it.ident.value() == name))
    }

    /// Whether a parameter is flattened. Its fields are parameters that only the runtime can see.
    pub(super) fn flattens(&self) -> bool {
        self.arguments().any(|it| it.options.flatten)
    }
}

//! What the macros record about a function. Plain data: all the work on it happens at build.

use std::time::Duration;

use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde::de::DeserializeOwned;
use serde_json::Value;
use tool_schema::json::{TryDeserialize, from_json, option_depth};
use tool_schema::normalize::Constraints;
use tool_schema::validate::MakeDefault;

use crate::declaration::Effect;
use crate::error::ErrorKind;
use crate::result::Selection;

/// Makes a type's schema; the generator decides which contract it describes.
pub(crate) type SchemaFn = fn(&mut SchemaGenerator) -> Schema;

/// The [`SchemaFn`] of `T`.
pub(crate) fn schema_of<T: JsonSchema + ?Sized>(generator: &mut SchemaGenerator) -> Schema {
    generator.subschema_for::<T>()
}

/// A function and the options in its `#[tool(..)]`.
#[derive(Debug, Default)]
pub struct Spec {
    /// The name before any prefix.
    pub name: &'static str,
    /// The function's own name, without `r#`: what a rustdoc link says.
    pub ident: &'static str,
    /// `title = ".."`.
    pub title: Option<&'static str>,
    /// The value of each `#[doc]` attribute, untouched.
    pub doc: &'static [&'static str],
    /// `description = ..`, which replaces the doc comment.
    pub description: Option<&'static str>,
    /// `read_only`, `writes` or `destructive`.
    pub effect: Option<Effect>,
    /// `idempotent`.
    pub idempotent: bool,
    /// `closed_world`.
    pub closed_world: bool,
    /// `tags(..)`.
    pub tags: &'static [&'static str],
    /// Each `exactly_one_of(..)`, by declared parameter name.
    pub exactly_one_of: &'static [&'static [&'static str]],
    /// Each `at_least_one_of(..)`, by declared parameter name.
    pub at_least_one_of: &'static [&'static [&'static str]],
    /// Each `example = ".."`: the JSON text of a whole call.
    pub examples: &'static [&'static str],
    /// `allow(missing_docs)`.
    pub allow_missing_docs: bool,
    /// The lint's rules in `allow(..)`.
    pub allow: &'static [&'static str],
    /// `timeout = ".."`.
    pub timeout: Option<Duration>,
    /// `empty = ".."`.
    pub empty: Option<&'static str>,
    /// `max_output = ..`.
    pub max_output: Option<usize>,
    /// `fields`, with the list in its `always(..)`.
    pub fields: Option<&'static [&'static str]>,
    /// `compact(..)`.
    pub compact: Option<&'static [&'static str]>,
    /// `items = ".."`.
    pub items: Option<&'static str>,
    /// `confirm`.
    pub confirm: bool,
    /// `once = ".."`.
    pub once: Option<Duration>,
    /// The parameters that the model gives, in source order.
    pub params: Vec<ParamSpec>,
    /// The schema of a successful result, if its type has one and is not `()`.
    pub output: Option<SchemaFn>,
    /// A type name that holds that of a successful result.
    pub output_type: &'static str,
    /// The derived mapping of the error type.
    pub errors: Vec<ErrorSpec>,
}

impl Spec {
    pub(crate) fn selection(&self) -> Selection {
        Selection {
            always: self.fields,
            compact: self.compact,
            items: self.items,
        }
    }
}

/// One parameter and the options in its `#[arg(..)]`.
#[derive(Debug)]
pub struct ParamSpec {
    /// The declared name, after `rename`.
    pub name: &'static str,
    /// The name in the function, without `r#`: what an `# Arguments` list says.
    pub ident: &'static str,
    /// The value of each `#[doc]` attribute, untouched.
    pub doc: &'static [&'static str],
    /// `default`, serialized.
    pub default: Option<serde_json::Result<Value>>,
    pub(crate) make_default: Option<MakeDefault>,
    /// Each `alias`.
    pub aliases: Vec<&'static str>,
    /// Each `example`, serialized.
    pub examples: Vec<serde_json::Result<Value>>,
    /// `range`, `length` and `pattern`.
    pub constraints: Constraints,
    /// `exact`.
    pub exact: bool,
    /// `flatten`.
    pub flatten: bool,
    pub(crate) schema: SchemaFn,
    /// How many `Option`s the type starts with.
    pub(crate) option_count: u8,
    pub(crate) try_deserialize: TryDeserialize,
}

impl ParamSpec {
    /// A parameter of type `T`, with no options.
    pub fn new<T: DeserializeOwned + JsonSchema>(
        ident: &'static str,
        doc: &'static [&'static str],
    ) -> Self {
        let try_deserialize: TryDeserialize = |value| from_json::<T>(value, false).map(drop);
        Self::erased(
            ident,
            doc,
            schema_of::<T>,
            option_depth::<T>(),
            try_deserialize,
        )
    }

    fn erased(
        ident: &'static str,
        doc: &'static [&'static str],
        schema: SchemaFn,
        option_count: u8,
        try_deserialize: TryDeserialize,
    ) -> Self {
        Self {
            name: ident,
            ident,
            doc,
            default: None,
            make_default: None,
            aliases: Vec::new(),
            examples: Vec::new(),
            constraints: Constraints::default(),
            exact: false,
            flatten: false,
            schema,
            option_count,
            try_deserialize,
        }
    }
}

/// One way in which a tool can fail, as its declaration lists it.
#[derive(Debug, Clone, Copy)]
pub struct ErrorSpec {
    /// The kind.
    pub kind: ErrorKind,
    /// `code = ".."`.
    pub code: Option<&'static str>,
    /// `hint = ".."`, with any `{field}` still in it.
    pub hint: Option<&'static str>,
    /// `use_instead = ".."`.
    pub use_instead: Option<&'static str>,
    /// `retryable = ..`.
    pub retryable: Option<bool>,
}

//! Parameters: their bounds, and their options as JSON.

use std::ops::{Bound, RangeBounds};

use schemars::JsonSchema;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::ToolError;
use crate::declare::spec::{ParamSpec, Spec};
use crate::tool::handler::Input;

/// A type that a model can give. One bound, so that a type without it gets one error.
#[diagnostic::on_unimplemented(
    message = "a model cannot give a value of type `{Self}`",
    label = "a parameter's type needs `Deserialize` and `JsonSchema`",
    note = "add `#[derive(serde::Deserialize, schemars::JsonSchema)]` to the type",
    note = "if it has both, check that yours is schemars 1 and not 0.8: `cargo tree -i schemars`",
    note = "if the application gives this value, take it as `#[context] name: &Type`"
)]
pub trait Argument: Sized {
    /// A parameter of this type, with no options.
    fn spec(ident: &'static str, doc: &'static [&'static str]) -> ParamSpec;

    /// The value of the parameter at `index`.
    fn read(input: Input<'_>, index: usize) -> Result<Self, ToolError>;
}

#[diagnostic::do_not_recommend]
impl<T: DeserializeOwned + JsonSchema> Argument for T {
    fn spec(ident: &'static str, doc: &'static [&'static str]) -> ParamSpec {
        ParamSpec::new::<T>(ident, doc)
    }

    fn read(input: Input<'_>, index: usize) -> Result<Self, ToolError> {
        input.read(index)
    }
}

/// A type whose values can be a default or an example.
#[diagnostic::on_unimplemented(
    message = "a value of type `{Self}` cannot be shown to the model",
    label = "a default or an example goes into the schema as JSON",
    note = "add `#[derive(serde::Serialize)]` to the type"
)]
pub trait Shown {
    /// The value as JSON.
    fn json(self) -> serde_json::Result<Value>;
}

#[diagnostic::do_not_recommend]
impl<T: Serialize> Shown for T {
    fn json(self) -> serde_json::Result<Value> {
        // Through text, which keeps an `f32` of 0.1 from becoming 0.10000000149011612.
        serde_json::from_str(&serde_json::to_string(&self)?)
    }
}

/// A type that can be the end of a `range`.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be the end of a `range`",
    label = "expected an integer or a float"
)]
pub trait Number: Serialize + Copy {}

macro_rules! numbers {
    ($($ty:ty)*) => {
        $(#[diagnostic::do_not_recommend] impl Number for $ty {})*
    };
}

numbers!(u8 u16 u32 u64 u128 usize i8 i16 i32 i64 i128 isize f32 f64);

/// The end of a range as JSON, or null if JSON cannot hold it.
pub fn number<N: Number>(end: N) -> Value {
    let exact = |value: &Value| !value.is_f64() || size_of::<N>() <= size_of::<f64>();
    end.json().ok().filter(exact).unwrap_or_default()
}

impl Spec {
    /// Adds the next parameter.
    #[must_use]
    pub fn with_param(mut self, param: ParamSpec) -> Self {
        self.params.push(param);
        self
    }
}

impl ParamSpec {
    /// `rename`.
    #[must_use]
    pub fn with_name(self, name: &'static str) -> Self {
        Self { name, ..self }
    }

    /// `default`.
    #[must_use]
    pub fn with_default(mut self, value: serde_json::Result<Value>) -> Self {
        self.default = Some(value);
        self
    }

    /// `example`.
    #[must_use]
    pub fn with_example(mut self, value: serde_json::Result<Value>) -> Self {
        self.examples.push(value);
        self
    }

    /// `range`, from a constant.
    #[must_use]
    pub fn with_range<N: Number>(self, range: impl RangeBounds<N>) -> Self {
        let (start, end) = (range.start_bound().cloned(), range.end_bound().cloned());
        self.with_ends(start.map(number), end.map(number))
    }

    /// `range`, written out.
    #[must_use]
    pub fn with_ends(mut self, start: Bound<Value>, end: Bound<Value>) -> Self {
        self.range = Some((start, end));
        self
    }

    /// `length`.
    #[must_use]
    pub fn with_length(mut self, range: impl RangeBounds<usize>) -> Self {
        self.length = Some((range.start_bound().cloned(), range.end_bound().cloned()));
        self
    }

    /// `pattern`.
    #[must_use]
    pub fn with_pattern(mut self, pattern: &'static str) -> Self {
        self.pattern = Some(pattern);
        self
    }

    /// `exact`.
    #[must_use]
    pub fn exactly(mut self) -> Self {
        self.exact = true;
        self
    }

    /// `flatten`.
    #[must_use]
    pub fn flattened(mut self) -> Self {
        self.flatten = true;
        self
    }
}

//! Parameters: their bounds, and their options as JSON.

use std::any::Any;
use std::ops::{Bound, RangeBounds};

use schemars::JsonSchema;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;
use tool_schema::validate::MakeDefault;

use crate::tool::{Input, ParamSpec, Spec};

type Lines = &'static [&'static str];

/// A type that a model can give. One bound, so that a type without it gets one error.
#[diagnostic::on_unimplemented(
    message = "a model cannot give a value of type `{Self}`",
    label = "a parameter's type needs `Deserialize` and `JsonSchema`",
    note = "add `#[derive(serde::Deserialize, schemars::JsonSchema)]` to the type",
    note = "if it has both, check that yours is schemars 1 and not 0.8: `cargo tree -i schemars`",
    note = "if the application gives this value, take it as `#[context] name: &Type`"
)]
pub trait Argument: Sized {
    /// Adds a parameter of this type, with no options yet.
    fn add<'s>(spec: &'s mut Spec, ident: &'static str, doc: Lines) -> &'s mut ParamSpec;

    /// The value of the parameter at `index`, unless the type refuses it.
    fn read(input: Input<'_>, index: usize) -> Option<Self>;

    /// As `read`, for a parameter with a `computed_default`.
    fn read_or_default(input: Input<'_>, index: usize) -> Option<Self>
    where
        Self: 'static;
}

#[diagnostic::do_not_recommend]
impl<T: DeserializeOwned + JsonSchema> Argument for T {
    fn add<'s>(spec: &'s mut Spec, ident: &'static str, doc: Lines) -> &'s mut ParamSpec {
        let index = spec.params.len();
        spec.params.push(ParamSpec::new::<T>(ident, doc));
        &mut spec.params[index]
    }

    fn read(input: Input<'_>, index: usize) -> Option<Self> {
        input.signature.read(index, input.arguments)
    }

    fn read_or_default(input: Input<'_>, index: usize) -> Option<Self>
    where
        Self: 'static,
    {
        input.signature.read_or_default(index, input.arguments)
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

    /// The value as JSON, and itself.
    fn kept(self) -> (serde_json::Result<Value>, Box<dyn Any>)
    where
        Self: 'static;
}

#[diagnostic::do_not_recommend]
impl<T: Serialize> Shown for T {
    fn json(self) -> serde_json::Result<Value> {
        // Through text, which keeps an `f32` of 0.1 from becoming 0.10000000149011612.
        serde_json::from_str(&serde_json::to_string(&self)?)
    }

    fn kept(self) -> (serde_json::Result<Value>, Box<dyn Any>)
    where
        Self: 'static,
    {
        ((&self).json(), Box::new(self))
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
fn number<N: Number>(end: N) -> Value {
    let exact = |value: &Value| !value.is_f64() || size_of::<N>() <= size_of::<f64>();
    end.json().ok().filter(exact).unwrap_or_default()
}

// These take `&mut self`, so that generated code has nothing to move or to drop on a panic.
impl ParamSpec {
    /// `rename`.
    pub fn rename(&mut self, name: &'static str) -> &mut Self {
        self.name = name;
        self
    }

    /// `default`.
    pub fn default(&mut self, value: serde_json::Result<Value>) -> &mut Self {
        self.default = Some(value);
        self
    }

    /// A `default` that may not survive being serialized and read back.
    pub fn computed_default(&mut self, make: MakeDefault) -> &mut Self {
        self.make_default = Some(make);
        self.default(make().0)
    }

    /// `alias`.
    pub fn alias(&mut self, alias: &'static str) -> &mut Self {
        self.aliases.push(alias);
        self
    }

    /// `example`.
    pub fn example(&mut self, value: serde_json::Result<Value>) -> &mut Self {
        self.examples.push(value);
        self
    }

    /// `range`, from a constant.
    pub fn range<N: Number>(&mut self, range: impl RangeBounds<N>) -> &mut Self {
        let (start, end) = (range.start_bound().cloned(), range.end_bound().cloned());
        self.constraints.range = Some((start.map(number), end.map(number)));
        self
    }

    /// The start of a `range` that is written out.
    pub fn at_least<N: Number>(&mut self, start: N) -> &mut Self {
        self.ends().0 = Bound::Included(number(start));
        self
    }

    /// The end after `..=`.
    pub fn at_most<N: Number>(&mut self, end: N) -> &mut Self {
        self.ends().1 = Bound::Included(number(end));
        self
    }

    /// The end after `..`.
    pub fn below<N: Number>(&mut self, end: N) -> &mut Self {
        self.ends().1 = Bound::Excluded(number(end));
        self
    }

    fn ends(&mut self) -> &mut (Bound<Value>, Bound<Value>) {
        self.constraints
            .range
            .get_or_insert((Bound::Unbounded, Bound::Unbounded))
    }

    /// `length`.
    pub fn length(&mut self, range: impl RangeBounds<usize>) -> &mut Self {
        self.constraints.length = Some((range.start_bound().cloned(), range.end_bound().cloned()));
        self
    }

    /// `pattern`.
    pub fn pattern(&mut self, pattern: &'static str) -> &mut Self {
        self.constraints.pattern = Some(pattern);
        self
    }

    /// `exact`.
    pub fn exact(&mut self) -> &mut Self {
        self.exact = true;
        self
    }

    /// `flatten`.
    pub fn flatten(&mut self) -> &mut Self {
        self.flatten = true;
        self
    }
}

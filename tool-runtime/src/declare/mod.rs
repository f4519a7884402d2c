//! From a function's spec, or a declaration given at run time, to what the registry holds.

mod docs;
mod function;
mod input;
mod selection;
mod tool;

pub use input::keep_null;
pub(crate) use tool::{Declared, declare};

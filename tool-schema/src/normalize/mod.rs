//! Normalizes what schemars generates into the form that every model API takes.
//!
//! The result is one [`Schema`](crate::model::Schema). It is both compiled and published, so what is
//! enforced cannot drift from what is declared.

mod choices;
mod compose;
mod constraints;
mod describe;
mod flatten;
mod normalizer;
mod order;
mod overlap;
mod places;
mod probe;
mod result;
mod sample;
mod union;

pub use choices::{choose, choose_as_written};
pub use constraints::{Constraints, constrain};
pub use describe::{describe, set_default, shortest};
pub use flatten::{Field, flatten_fields};
pub use normalizer::{Direction, KEEP_NULL, Normalizer};
pub use order::VariantOrders;
pub(crate) use probe::Findings;
pub use probe::probe;
pub use result::result_warning;

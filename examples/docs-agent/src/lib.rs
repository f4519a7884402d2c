//! Three tools over a project's docs and lock file, declared vaguely and clearly, and measured on a model.

mod bare;
pub mod measure;
mod project;
pub mod tools;

pub use project::Project;

//! The built, immutable set of tools.

mod build;
mod builder;
mod built;

pub use builder::RegistryBuilder;
pub use built::Registry;

//! One module for each thing measured.

pub mod bad_calls;
pub mod cold_build;
pub mod crates;
pub mod dispatch;
pub mod rebuild;
pub mod schema;

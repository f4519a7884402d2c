//! Tool sets and helpers that several test programs share.

mod data;
mod programs;
mod review;
pub mod zoo;

pub use data::data;
pub use programs::{assert_prints, call_over_stdio};
pub use review::reviewed;

// One item for each page of the manual, so that their Rust blocks are doctests.
include!(concat!(env!("OUT_DIR"), "/pages.rs"));

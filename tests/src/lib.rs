//! Tool sets and helpers that several test programs share.

mod programs;
mod review;
pub mod zoo;

pub use programs::{assert_prints, call_over_stdio};
pub use review::reviewed;

// One item for the README and for each page under docs/, so that their Rust blocks are doctests.
#[cfg(doctest)]
include!(concat!(env!("OUT_DIR"), "/pages.rs"));

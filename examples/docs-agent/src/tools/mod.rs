//! The same three tools, twice. Names, types and behaviour are equal; only the words differ.

pub mod clear;
pub mod vague;

//! The shop's tools, its story and its page.

mod browser;
mod tools;

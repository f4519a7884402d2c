//! The tools, and the recorded run.

mod recorded;
mod tools;

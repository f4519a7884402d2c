//! A real rig agent and its OpenAI client, against a loopback endpoint.

mod confirmation;
mod harness;
mod names;
mod overlap;
mod parts;
mod recorded;
mod results;
mod tools;

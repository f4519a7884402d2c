//! The harness, against scripted endpoints on loopback.

mod cases;
mod endpoint;
mod harness;
mod improve;
mod references;
mod report;
mod scores;
mod traces;
mod writes;

//! The harness, against scripted endpoints on loopback.

mod cases;
mod endpoint;
mod harness;
mod improve;
mod references;
mod report;
mod runtimes;
mod scores;
mod shop;
mod tasks;
mod traces;
mod writes;

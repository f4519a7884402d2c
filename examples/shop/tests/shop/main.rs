//! The shop's tools, and the four ways in which they are served.

mod chat;
mod mcp;
mod restart;
mod tools;
mod web;

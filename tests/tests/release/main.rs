//! What a release must keep: its public API, its layers, and the ways in which a user can get it.

mod api;
mod layers;
mod links;
mod numbers;
mod outside;
mod sources;
mod support;

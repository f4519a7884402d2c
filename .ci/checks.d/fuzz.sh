#!/usr/bin/env bash
# Builds the fuzz target, so that it cannot rot. docs/dispatch.md says how to run it.
set -euo pipefail

cargo fmt --manifest-path fuzz/Cargo.toml --check
cargo build --manifest-path fuzz/Cargo.toml --locked

# shellcheck shell=bash
# The comparisons with other libraries and the fuzz targets, which are workspaces of their own.
export CARGO_TARGET_DIR=$PWD/target
peers=(--manifest-path benches/peers/Cargo.toml)
step cargo fmt "${peers[@]}" --all --check
step cargo clippy "${peers[@]}" --workspace --all-targets --locked -- -D warnings
# It replays recorded tasks, and needs no model.
step cargo test "${peers[@]}" --package tool-tasks --locked

step cargo fmt --manifest-path fuzz/Cargo.toml --check
step cargo build --manifest-path fuzz/Cargo.toml --locked

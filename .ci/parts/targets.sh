# shellcheck shell=bash
# Each published crate alone, on the Rust that it states, and then as WebAssembly.
# In the workspace, one crate's features hide another's gaps.
source .ci/setup/tools.sh
check() {
    step cargo check --locked --no-default-features --package "$@"
}

check tool-rig

conda_install rust-1.89 rust=1.89
CARGO_TARGET_DIR=target/rust-1.89 check tool-sqlite

conda_install rust-1.88 rust=1.88 rust-std-wasm32-unknown-unknown=1.88
export CARGO_TARGET_DIR=$PWD/target/rust-1.88
[[ $(rustc --version) == "rustc 1.88."* ]]
for crate in runtime providers conversation agent mcp review eval redis cli; do
    check "tool-$crate"
done
check tool-runtime --features tokio,foreign-schemas
check tool-mcp --features rmcp
check tool-mcp --features client
check tool-agent --features http

wasm=(--locked --manifest-path tests/wasm/Cargo.toml)
step cargo fmt --check --manifest-path tests/wasm/Cargo.toml
step cargo clippy "${wasm[@]}" --bin calls --target wasm32-unknown-unknown -- -D warnings
step cargo build "${wasm[@]}" --bin calls --target wasm32-unknown-unknown
step cargo run "${wasm[@]}" --bin run -- "$CARGO_TARGET_DIR/wasm32-unknown-unknown/debug/calls.wasm"

# shellcheck shell=bash
# Checks each published crate alone, since in the workspace one crate's features hide another's gaps.
# The workspace has the runtime's `preserve_order` and `tokio` on, and here they are off.
for manifest in tool-schema/Cargo.toml tool-runtime/Cargo.toml extensions/*/Cargo.toml; do
    cargo check --manifest-path "$manifest" --no-default-features --locked
done
cargo check --manifest-path tool-runtime/Cargo.toml --no-default-features --features tokio --locked
cargo check --manifest-path extensions/mcp/Cargo.toml --no-default-features --features rmcp --locked
cargo check --manifest-path extensions/mcp/Cargo.toml --no-default-features --features client --locked
cargo check --manifest-path extensions/agent/Cargo.toml --features http --locked

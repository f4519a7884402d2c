# shellcheck shell=bash
# Checks each published crate alone, since in the workspace one crate's features hide another's gaps.
# The only feature is the runtime's `preserve_order`: the workspace has it on, and here it is off.
for manifest in tool-schema/Cargo.toml tool-runtime/Cargo.toml extensions/*/Cargo.toml; do
    cargo check --manifest-path "$manifest" --no-default-features --locked
done

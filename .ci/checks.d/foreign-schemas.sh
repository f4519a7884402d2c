# shellcheck shell=bash
# The workspace's own run leaves `foreign-schemas` off. This one turns it on.
if cargo tree --package tool-runtime --edges normal,build --prefix none --locked | grep '^jsonschema'; then
    echo "tool-runtime depends on jsonschema without the feature" >&2
    exit 1
fi
cargo check --package tool-runtime --no-default-features --features foreign-schemas --locked
cargo clippy --workspace --features foreign-schemas --lib --test dispatch --locked -- -D warnings
cargo test --workspace --features foreign-schemas --test dispatch --locked -- --include-ignored
cargo test --workspace --features foreign-schemas --test server --locked conformance -- --ignored

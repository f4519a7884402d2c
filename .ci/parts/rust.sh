# shellcheck shell=bash
# The checks that need only Rust.
step cargo test --workspace --locked
step cargo fmt --all --check
step cargo clippy --workspace --all-targets --locked -- -D warnings
step env RUSTDOCFLAGS='-D warnings' cargo doc --workspace --no-deps --locked

# The workspace's own run leaves `foreign-schemas` off.
if cargo tree --package tool-runtime --edges normal,build --prefix none --locked | grep '^jsonschema'; then
    echo "tool-runtime depends on jsonschema without the feature" >&2
    exit 1
fi
step cargo clippy --workspace --features foreign-schemas --lib --test dispatch --locked -- -D warnings
step cargo test --workspace --features foreign-schemas --test dispatch --locked

# shellcheck shell=bash
# The tests that need other programs. Each starts and stops its own servers, on loopback.
source .ci/setup/tools.sh
source .ci/setup/system.sh
step cargo test --workspace --tests --locked -- --ignored --skip with_data_
step cargo test --workspace --features foreign-schemas --test server --locked conformance -- --ignored

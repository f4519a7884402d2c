# shellcheck shell=bash
# The tests that read the data in $TOOL_TEST_DATA. Some hand it to the vendors' own code.
source .ci/setup/tools.sh
step cargo test --workspace --tests --locked -- --ignored with_data_
step cargo test --workspace --features foreign-schemas --test dispatch --locked -- --ignored with_data_

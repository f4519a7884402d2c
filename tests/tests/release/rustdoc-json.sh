#!/bin/sh
# rustdoc writes JSON only as an unstable option. Unlocking that for cargo too would rebuild everything.
RUSTC_BOOTSTRAP=1 exec rustdoc "$@" -Z unstable-options --output-format json

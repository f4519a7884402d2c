name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  check:
    name: ${{ matrix.part }}
    runs-on: ubuntu-24.04
    timeout-minutes: 40
    strategy:
      fail-fast: false
      matrix:
        # The part `data` is left out, since its files are not in the repository.
        part: [rust, programs, lint, targets, benches]
    steps:
      - uses: actions/checkout@v4
      # The expected compile errors and the API listings are those of this compiler.
      - run: |
          rustup toolchain install 1.95.0 --profile minimal --component clippy,rustfmt
          rustup default 1.95.0
      - uses: mamba-org/setup-micromamba@v2
        if: matrix.part != 'rust' && matrix.part != 'benches'
      - run: .ci/run ${{ matrix.part }}

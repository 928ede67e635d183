name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  part:
    strategy:
      fail-fast: false
      matrix:
        part: [tests, web, checks]
    runs-on: ubuntu-latest
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install 1.95 --profile minimal --component clippy,rustfmt && rustup default 1.95
      - uses: actions/cache@v4
        with:
          path: |
            ~/.cargo/registry
            target
          key: ${{ matrix.part }}-${{ hashFiles('**/Cargo.lock', '**/Cargo.toml', '.ci/*') }}
      - run: bash .ci/run ${{ matrix.part }}

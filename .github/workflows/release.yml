# Builds the library on each platform and assembles the zip that holds them all.
name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  library:
    strategy:
      matrix:
        # The library needs at least the glibc that it was built with, so Linux is an old one.
        os: [ubuntu-22.04, ubuntu-22.04-arm, windows-latest, macos-latest, macos-15-intel]
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v5
      - run: rustup toolchain install stable --profile minimal --no-self-update
      - run: cargo +stable xtask package
      - uses: actions/upload-artifact@v5
        with:
          name: library-${{ matrix.os }}
          path: addons/keyline/bin/
          if-no-files-found: error

  zip:
    needs: library
    runs-on: ubuntu-22.04
    steps:
      - uses: actions/checkout@v5
      - run: rustup toolchain install stable --profile minimal --no-self-update
      - uses: actions/download-artifact@v6
        with:
          pattern: library-*
          path: target/libraries
          merge-multiple: true
      - run: cargo +stable xtask package --libraries target/libraries
      - uses: actions/upload-artifact@v5
        with:
          name: keyline
          path: dist/keyline-*.zip
          if-no-files-found: error

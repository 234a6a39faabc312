# Builds the library for every platform, and publishes the zip that holds them all.
name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  ios:
    runs-on: macos-26
    steps:
      - uses: actions/checkout@v5
      - run: rustup toolchain install stable --profile minimal --no-self-update
      - run: cargo +stable xtask package --platforms ios
      - uses: actions/upload-artifact@v6
        with:
          name: ios
          path: target/libraries/
          if-no-files-found: error

  zip:
    needs: ios
    # It comes with Android's NDK, and sets ANDROID_NDK_HOME.
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v5
      - run: rustup toolchain install stable --profile minimal --no-self-update
      - uses: mamba-org/setup-micromamba@v2
      - uses: actions/download-artifact@v7
        with:
          name: ios
          path: target/ios
      - run: cargo +stable xtask package --platforms all,android --libraries target/ios
      - uses: actions/upload-artifact@v6
        with:
          name: keyline
          path: dist/keyline-*.zip
          if-no-files-found: error

  publish:
    if: github.ref_type == 'tag'
    needs: zip
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v7
        with:
          name: keyline
      # This fails if the tag is not the version in Cargo.toml, which names the zip.
      - run: gh release create "$TAG" "keyline-${TAG#v}.zip" --title "Keyline ${TAG#v}" --generate-notes
        env:
          GH_REPO: ${{ github.repository }}
          GH_TOKEN: ${{ github.token }}
          TAG: ${{ github.ref_name }}

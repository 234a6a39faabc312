# Builds the zip with every platform's library, and tests it in official Godot on each desktop
# system. A tag's zip is published only if all of that passes.
name: Test and release

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: ${{ github.ref }}
  cancel-in-progress: true

defaults:
  run:
    shell: bash

jobs:
  ios:
    runs-on: macos-26
    steps:
      - uses: actions/checkout@v5
      - name: Check that a tag is the version
        if: github.ref_type == 'tag'
        run: grep -Fx "version = \"${GITHUB_REF_NAME#v}\"" Cargo.toml && grep -Fx "## ${GITHUB_REF_NAME#v}" CHANGELOG.md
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
      - name: Make room for eleven builds
        run: sudo rm -rf /usr/share/dotnet /usr/local/.ghcup /opt/hostedtoolcache/CodeQL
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

  newest-godot:
    runs-on: ubuntu-24.04
    outputs:
      version: ${{ steps.find.outputs.version }}
    steps:
      # The release that GitHub calls latest may be a patch of an older line.
      - id: find
        run: |
          version=$(gh release list --repo godotengine/godot --json tagName --jq '.[].tagName' |
            sed -n 's/^\(4\..*\)-stable$/\1/p' | sort --version-sort | tail -n 1)
          echo "version=${version:?}" >> "$GITHUB_OUTPUT"
        env:
          GH_TOKEN: ${{ github.token }}

  test:
    needs: [zip, newest-godot]
    name: Godot ${{ matrix.godot }} on ${{ matrix.system.runner }}
    runs-on: ${{ matrix.system.runner }}
    timeout-minutes: 120
    strategy:
      fail-fast: false
      matrix:
        godot: ["4.6.3", "${{ needs.newest-godot.outputs.version }}"]
        # No runner has a GPU. Linux draws with Mesa, and Windows with ANGLE on its software Direct3D.
        system:
          - runner: ubuntu-24.04
            download: linux.x86_64
            program: Godot_*
            render: --renderer compatibility,mobile,forward_plus,gles
            editor: true
          - runner: ubuntu-24.04-arm
            download: linux.arm64
            program: Godot_*
            render: --quick
          - runner: windows-2025
            download: win64.exe
            program: Godot_*_console.exe
            render: --quick --renderer gles
          - runner: windows-11-arm
            download: windows_arm64.exe
            program: Godot_*_console.exe
          - runner: macos-26
            download: macos.universal
            program: Godot.app/Contents/MacOS/Godot
    steps:
      - uses: actions/checkout@v5
      - run: rustup toolchain install stable --profile minimal --no-self-update
      - uses: actions/download-artifact@v7
        with:
          name: keyline
          path: dist
      - name: Install Godot
        run: |
          gh release download "$TAG" --repo godotengine/godot --pattern "Godot_v${TAG}_$DOWNLOAD.zip" --output godot.zip
          unzip -q godot.zip -d godot
          echo "GODOT4_BIN=$GITHUB_WORKSPACE/$(find godot -type f -path "godot/$PROGRAM")" >> "$GITHUB_ENV"
        env:
          GH_TOKEN: ${{ github.token }}
          TAG: ${{ matrix.godot }}-stable
          DOWNLOAD: ${{ matrix.system.download }}
          PROGRAM: ${{ matrix.system.program }}
      - name: Install software renderers
        if: runner.os == 'Linux'
        run: |
          sudo apt-get update
          sudo apt-get install -y xvfb libgl1-mesa-dri libegl-mesa0 libegl1 libgles2 mesa-vulkan-drivers \
            libxcursor1 libxinerama1 libxrandr2 libxi6 libxkbcommon0
      - run: cargo +stable xtask test --suite api --zip dist/keyline-*.zip
      - if: matrix.system.render
        run: cargo +stable xtask test --suite render ${{ matrix.system.render }} --zip dist/keyline-*.zip
      - if: matrix.system.editor
        run: cargo +stable xtask test --suite editor --zip dist/keyline-*.zip
      - if: failure()
        uses: actions/upload-artifact@v6
        with:
          name: pictures-${{ matrix.godot }}-${{ matrix.system.runner }}
          path: target/test-images
          if-no-files-found: ignore

  publish:
    if: github.ref_type == 'tag'
    needs: test
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v5
      - uses: actions/download-artifact@v7
        with:
          name: keyline
      - run: |
          awk -v version="${TAG#v}" '$1 == "##" { shown = $2 == version; next } shown' CHANGELOG.md > notes.md
          gh release create "$TAG" "keyline-${TAG#v}.zip" --title "Keyline ${TAG#v}" --notes-file notes.md
        env:
          GH_REPO: ${{ github.repository }}
          GH_TOKEN: ${{ github.token }}
          TAG: ${{ github.ref_name }}

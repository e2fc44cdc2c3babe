# Builds and tests a wheel and an archive for each system. A tag also gets a draft release, which a person publishes.
name: release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { runner: ubuntu-24.04, system: linux-x86_64, binary: banrye }
          - { runner: ubuntu-24.04-arm, system: linux-aarch64, binary: banrye }
          - { runner: macos-15, system: macos-aarch64, binary: banrye }
          - { runner: macos-15-intel, system: macos-x86_64, binary: banrye }
          - { runner: windows-2025, system: windows-x86_64, binary: banrye.exe }
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 60
    env:
      NAME: banrye-${{ matrix.system }}
      BINARY: ${{ matrix.binary }}
      RUSTUP_TOOLCHAIN: "1.95"
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
      - uses: actions/setup-node@v5
        with:
          node-version: "22"
      - uses: actions/setup-java@v5
        with:
          distribution: temurin
          java-version: "21"
      - name: Install Rust
        run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal
      - name: Test the golden seeds and the solvers
        run: cargo test --locked --package banrye-generator --package banrye-fast --package banrye-naive
      - name: Build the wheel
        run: scripts/build-wheel dist
      - name: Test the installed wheel
        run: scripts/check-wheel dist
      - name: Pack the wheel's binary into an archive
        run: |
          python -m zipfile --extract dist/*.whl wheel
          mkdir "$NAME"
          cp -R wheel/*.data/scripts/"$BINARY" LICENSE README.md docs examples "$NAME"
          chmod +x "$NAME/$BINARY"
          if [ "$RUNNER_OS" = Windows ]; then
            python -m zipfile --create "dist/$NAME.zip" "$NAME"
          else
            tar -czf "dist/$NAME.tar.gz" "$NAME"
          fi
      - name: Test the archive
        run: |
          python -c 'import shutil, sys; shutil.unpack_archive(sys.argv[1], "unpacked")' dist/"$NAME".*
          cd "unpacked/$NAME"
          "./$BINARY" fuzz --cases 2000
          "./$BINARY" fuzz swans examples/swans/faulty.cpp --cases 2000 || code=$?
          [ "${code:-0}" = 1 ]
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.system }}
          path: dist
          if-no-files-found: error

  draft:
    if: github.ref_type == 'tag'
    needs: build
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v5
        with:
          path: dist
          merge-multiple: true
      - name: Draft the release
        env:
          GH_TOKEN: ${{ github.token }}
        run: gh release create "$GITHUB_REF_NAME" dist/* --draft --repo "$GITHUB_REPOSITORY" --title "$GITHUB_REF_NAME"

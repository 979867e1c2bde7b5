# A tag such as v0.2.0 makes a GitHub release, with the binaries and the npm package.
# This workflow has not been run.
name: Release

on:
  push:
    tags: ["v[0-9]+.*"]

permissions:
  contents: write

jobs:
  release:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: taiki-e/create-gh-release-action@v1
        with:
          token: ${{ github.token }}

  binaries:
    needs: release
    strategy:
      fail-fast: false
      matrix:
        include:
          # The oldest image, so that the binaries run on the most versions of glibc.
          - { target: x86_64-unknown-linux-gnu, os: ubuntu-22.04 }
          - { target: aarch64-unknown-linux-gnu, os: ubuntu-22.04-arm }
          - { target: universal-apple-darwin, os: macos-latest }
          - { target: x86_64-pc-windows-msvc, os: windows-latest }
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v4
      - run: rustup update stable --no-self-update
      - uses: taiki-e/upload-rust-binary-action@v1
        with:
          bin: shadelog
          target: ${{ matrix.target }}
          profile: dist
          locked: true
          include: LICENSE-APACHE,LICENSE-MIT,README.md
          checksum: sha256
          token: ${{ github.token }}

  npm:
    needs: release
    runs-on: ubuntu-latest
    defaults:
      run:
        working-directory: web
    steps:
      - uses: actions/checkout@v4
      - run: rustup update stable --no-self-update && rustup target add wasm32-unknown-unknown
      - run: npm pack
      - run: gh release upload "$GITHUB_REF_NAME" shadelog-*.tgz
        env:
          GH_TOKEN: ${{ github.token }}

name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  gate:
    name: Every check and test
    runs-on: ubuntu-latest
    # The tests are written for Debian's Mesa, Weston and Chromium.
    container: node:22-bookworm
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
      - run: .ci/run

  desktop:
    name: What ${{ matrix.os }} can run
    strategy:
      fail-fast: false
      matrix:
        os: [windows-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
      - run: npm test
      - if: ${{ !cancelled() && runner.os == 'Windows' }}
        run: node tools/setup.mjs test:windows

  binary:
    name: The binary on ${{ matrix.os }}
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, windows-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 20
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - name: Read the pinned Deno version
        id: pin
        run: |
          echo "deno=$(jq --raw-output .optionalDependencies.deno package.json)" >> "$GITHUB_OUTPUT"
          echo "DENO_DIR=$RUNNER_TEMP/deno" >> "$GITHUB_ENV"
      - uses: denoland/setup-deno@v2
        with:
          deno-version: ${{ steps.pin.outputs.deno }}
      - name: Install a software Vulkan driver
        if: runner.os == 'Linux'
        run: |
          sudo apt-get update
          sudo apt-get install --yes libsdl2-2.0-0 libvulkan-dev mesa-vulkan-drivers
      - run: deno task compile
      - name: Build, run and check the real binary
        run: >-
          deno test --allow-ffi --allow-env --allow-read --allow-write --allow-run --allow-sys
          tests/packaging/binary_test.ts -- --no-skips --real-binary
      - uses: actions/upload-artifact@v4
        with:
          name: gantry-${{ runner.os }}-${{ runner.arch }}
          path: dist/gantry*

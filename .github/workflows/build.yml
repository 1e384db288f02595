name: Build

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { os: ubuntu-24.04, targets: test }
          - { os: macos-latest, targets: build test-go test-ui }
          - { os: windows-latest, targets: build test-go test-ui }
    runs-on: ${{ matrix.os }}
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-go@v6
        with:
          go-version-file: go.mod
      - uses: actions/setup-node@v5
        with:
          node-version: 22
      - if: runner.os == 'Windows'
        run: choco install make --no-progress
      - if: runner.os == 'Linux'
        name: Let bubblewrap make its namespaces
        run: sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
      - run: make ${{ matrix.targets }}
        env:
          # On Linux, a test that lacks a program fails. The image has PowerShell, and build/setup.sh installs the rest.
          FAIL_ON_SKIP: ${{ runner.os == 'Linux' && '1' || '' }}
      - if: ${{ !cancelled() && runner.os != 'Linux' }}
        name: Try the keychain, the sandbox, the shell, undo and the bin
        run: build/bin/gander-cli doctor --no-model

  package:
    if: github.ref_type == 'tag'
    strategy:
      matrix:
        include:
          # The oldest Linux that can build it, so that its C library is no newer than the users'.
          - { os: ubuntu-latest, container: "ubuntu:22.04" }
          - { os: macos-latest, container: "" }
    runs-on: ${{ matrix.os }}
    container: ${{ matrix.container }}
    timeout-minutes: 60
    steps:
      - if: runner.os == 'Linux'
        run: |
          apt-get update -qq
          apt-get install -y -qq --no-install-recommends ca-certificates git make xz-utils
          git config --system --add safe.directory "$GITHUB_WORKSPACE"
      - uses: actions/checkout@v5
      - uses: actions/setup-go@v6
        with:
          go-version-file: go.mod
      - uses: actions/setup-node@v5
        with:
          node-version: 22
      - run: make package VERSION="${GITHUB_REF_NAME#v}" RELEASES_URL="$GITHUB_API_URL/repos/$GITHUB_REPOSITORY/releases/latest"
      - uses: actions/upload-artifact@v5
        with:
          name: ${{ matrix.os }}
          path: build/bin/packages/*
          if-no-files-found: error

  release:
    needs: [test, package]
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v6
        with:
          merge-multiple: true
      - run: sha256sum gander* > SHA256SUMS
      - run: gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --verify-tag --generate-notes --prerelease="$EARLY" gander* SHA256SUMS
        env:
          EARLY: ${{ contains(github.ref_name, '-') }}
          GH_TOKEN: ${{ github.token }}

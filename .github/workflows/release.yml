name: Release
on:
  push:
    tags: ["v*"]
permissions:
  contents: read
defaults:
  run:
    shell: bash
jobs:
  test:
    uses: ./.github/workflows/ci.yml

  emulated:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v5
      - uses: mamba-org/setup-micromamba@v2
      - run: >
          sudo apt-get update && sudo apt-get install -y --no-install-recommends wine wine64
          gcc-mingw-w64-x86-64-win32 qemu-user
      - run: scripts/release-check windows arm64 macos

  # Each runner that is shipped is built and started on its own platform.
  runner:
    strategy:
      matrix:
        os: [ubuntu-24.04, ubuntu-24.04-arm, macos-15-intel, macos-15, windows-2025, windows-11-arm]
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v5
      - if: runner.os == 'Linux'
        uses: mamba-org/setup-micromamba@v2
      - run: scripts/package runner
      - run: echo '{"session_id":"a"}' | target/release/ponytail hook claude session-start | grep "PONYTAIL MODE ACTIVE"
      - uses: actions/upload-artifact@v4
        with:
          name: runner-${{ matrix.os }}
          path: target/packages/*.tgz

  publish:
    needs: [test, emulated, runner]
    runs-on: ubuntu-24.04
    environment: release
    permissions:
      contents: write
      id-token: write
      packages: write
    steps:
      - uses: actions/checkout@v5
      - uses: mamba-org/setup-micromamba@v2
      - uses: actions/setup-node@v5
        with:
          node-version: 24
          registry-url: https://registry.npmjs.org
      - uses: actions/download-artifact@v5
        with:
          path: runners
          merge-multiple: true
      - name: Check that the tag is the version
        run: test "$GITHUB_REF_NAME" = "v$(node -p 'require("./package.json").version')"
      - run: npm ci && scripts/package npm python
      - name: Publish to npm, the runners first
        run: for package in ./runners/*.tgz ./target/packages/*.tgz; do npm publish --provenance "$package"; done
        env:
          NODE_AUTH_TOKEN: ${{ secrets.NPM_TOKEN }}
      - run: mkdir dist && cp target/packages/ponytail_wasm-* dist
      - uses: pypa/gh-action-pypi-publish@release/v1
      - run: cargo publish --locked -p ponytail-wasm
        env:
          CARGO_REGISTRY_TOKEN: ${{ secrets.CARGO_REGISTRY_TOKEN }}
      - name: Publish the component, and list its digests in the release
        run: |
          echo "$GH_TOKEN" | "$(scripts/tool oras)/bin/oras" login ghcr.io --username "$GITHUB_ACTOR" --password-stdin
          scripts/publish-oci "ghcr.io/${GITHUB_REPOSITORY_OWNER,,}" >notes
          gh release create "$GITHUB_REF_NAME" --notes-file notes ponytail.wasm runners/*.tgz
        env:
          GH_TOKEN: ${{ github.token }}

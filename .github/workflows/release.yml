# Pushing a tag such as v0.2.0 tests that commit, and publishes it on npm and as a GitHub release.
# npm has to know this workflow as a trusted publisher. For the very first release it cannot yet,
# so that one needs the secret NPM_TOKEN.
name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  pack:
    runs-on: ubuntu-latest
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - name: Check that the tag is the package's version
        run: test "$GITHUB_REF_NAME" = "v$(node -p 'require("./package.json").version')"
      - run: rustup update stable && rustup default stable
      - run: .ci/run
      # npm compares this field with the repository that the provenance names.
      - run: npm pkg set "repository.url=git+$GITHUB_SERVER_URL/$GITHUB_REPOSITORY.git"
      - run: npm pack
      - uses: actions/upload-artifact@v4
        with:
          name: package
          path: shouldertap-*.tgz
          if-no-files-found: error

  # The packed package is the same everywhere, so these need no Rust. They hold back no release.
  systems:
    needs: pack
    strategy:
      fail-fast: false
      matrix:
        os: [macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 20
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - uses: actions/download-artifact@v4
        with:
          name: package
      - run: tar -xzf shouldertap-*.tgz --strip-components=1 package/pkg
      - run: npm ci --ignore-scripts
      - run: node --test tests/js/hosts/launcher.test.mjs tests/agents/powershell.test.mjs
      - run: node --test tests/js/hosts/install.test.mjs
        if: runner.os == 'macOS'

  # A job of its own, so that nothing that the tests install runs with the right to publish.
  publish:
    needs: pack
    runs-on: ubuntu-latest
    timeout-minutes: 10
    permissions:
      contents: write
      id-token: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          name: package
      - uses: actions/setup-node@v4
        with:
          node-version: 24
      - name: Publish on npm
        run: |
          if [ -n "$NPM_TOKEN" ]; then
            registry=$(npm config get registry)
            npm config set "${registry#https:}:_authToken" "$NPM_TOKEN"
          fi
          npm publish ./shouldertap-*.tgz --provenance --access public
        env:
          NPM_TOKEN: ${{ secrets.NPM_TOKEN }}
      - run: gh release create "$GITHUB_REF_NAME" ./shouldertap-*.tgz --verify-tag --generate-notes
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}

name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  actions: read
  contents: read

jobs:
  affected:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0
      - uses: actions/setup-node@v4
        with:
          node-version: 20
          cache: npm
      - uses: mamba-org/setup-micromamba@v2
      - uses: nrwl/nx-set-shas@v4
      - run: npm ci
      - run: npm run test-data -- "$RUNNER_TEMP/test-data"
      - run: echo "WS_SHARED_TEST_DATA=$RUNNER_TEMP/test-data" >> "$GITHUB_ENV"
      - run: npx prettier --check .
      - run: npx nx affected -t build typecheck lint test

  installs:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 24
          cache: npm
      - uses: mamba-org/setup-micromamba@v2
      - run: npm ci
      - run: npm run toolchain
      - run: npx vitest run tools/test/installs.test.ts packages/submodule/test/package.test.ts packages/nx-plugin/test/consumer.test.ts
        env:
          WS_SHARED_TEST_INSTALLS: '1'
          WS_SHARED_TEST_NX: 21.0.0

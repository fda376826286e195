# Copy to .github/workflows/validate.yaml in a repository that has ws-shared in its package.json.
name: Validate

on:
  pull_request:

permissions:
  contents: read

jobs:
  validate:
    runs-on: ubuntu-latest
    timeout-minutes: 20
    defaults:
      run:
        # A login shell has micromamba's programs on PATH.
        shell: bash -leo pipefail {0}
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0
          submodules: true
      - uses: actions/setup-node@v4
        with:
          node-version: 22
          cache: npm
      - uses: mamba-org/setup-micromamba@v2
        with:
          environment-name: gitops
          create-args: kubernetes-helm=4.2 kustomize=5.8.1
      - run: npm ci
      - name: Generated files are current
        run: npx ws-shared generate --check
      # Annotates findings, writes the diff to the summary and keeps the cache.
      # Without the submodule, name it as <owner>/<repository>@<tag>.
      - uses: ./libs/workspace-shared
        if: ${{ !cancelled() }}
        with:
          new-only: true

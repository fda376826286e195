# Copy to .github/workflows/validate.yaml in a repository that has ws-shared in its package.json.
name: Validate

on:
  pull_request:

permissions:
  contents: read
  # For the comment. Without it, the report is only in the job's summary.
  pull-requests: write

jobs:
  validate:
    runs-on: ubuntu-latest
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v4
        with:
          submodules: true
      - uses: actions/setup-node@v4
        with:
          node-version: 22
          cache: npm
      - uses: mamba-org/setup-micromamba@v2
        id: programs
        with:
          environment-name: gitops
          create-args: kubernetes-helm=4.2 kustomize=5.8.1
      - name: Put Helm and kustomize on the PATH
        env:
          PROGRAMS: ${{ steps.programs.outputs.environment-path }}
        run: echo "$PROGRAMS/bin" >> "$GITHUB_PATH"
      - run: npm ci
      - name: Generated files are current
        run: npx ws-shared generate --check
      # Fetches the base, annotates findings, comments on the pull request and keeps the cache.
      # Without the submodule, name it as <owner>/<repository>@<tag>.
      - uses: ./libs/workspace-shared
        if: ${{ !cancelled() }}
        with:
          new-only: true

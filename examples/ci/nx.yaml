# Copy to .github/workflows/nx.yaml in a repository where "ws-shared init" has set Nx up.
name: Nx

on:
  pull_request:

permissions:
  contents: read

jobs:
  affected:
    runs-on: ubuntu-latest
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v4
        with:
          # Nx needs the history to find where the branch began.
          fetch-depth: 0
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
        run: npx nx sync:check
      # Without --new-only, the errors that an affected overlay had before fail it too.
      - name: Validate what the pull request affects
        if: ${{ !cancelled() }}
        env:
          NX_BASE: origin/${{ github.base_ref }}
        run: npx nx affected -t validate --new-only

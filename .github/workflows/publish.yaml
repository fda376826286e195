name: Publish

on:
  push:
    tags: ['v[0-9]*']

permissions:
  contents: write

jobs:
  publish:
    runs-on: ubuntu-latest
    timeout-minutes: 15
    env:
      NPM_TOKEN: ${{ secrets.NPM_TOKEN }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 24
          cache: npm
      - run: npm ci
      - name: Pack the version that the tag names
        run: |
          npm pack
          test -f "ws-shared-${GITHUB_REF_NAME#v}.tgz"
      - name: Attach it to a release
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          case "$GITHUB_REF_NAME" in *-*) prerelease=true ;; *) prerelease=false ;; esac
          gh release create "$GITHUB_REF_NAME" ws-shared-*.tgz --verify-tag --generate-notes --prerelease="$prerelease"
      - name: Publish it to npm
        if: env.NPM_TOKEN != ''
        run: |
          registry=$(npm config get registry)
          npm config set "${registry#*:}:_authToken" "$NPM_TOKEN"
          # A prerelease or a backport must not become "latest".
          git fetch --quiet --tags
          newest=$(git tag --list 'v[0-9]*' --sort=-version:refname | grep -v -- - | head -n 1)
          if [ "$GITHUB_REF_NAME" = "$newest" ]; then channel=latest; else channel=other; fi
          npm publish ./ws-shared-*.tgz --tag "$channel"

name: Publish

on:
  push:
    tags: ['v[0-9]*']

permissions:
  contents: write
  # npm's trusted publishing and its provenance both take the job's identity from this.
  id-token: write

defaults:
  run:
    shell: bash

# Each step passes over what an earlier run has done, so a failed run can be started again.
jobs:
  publish:
    runs-on: ubuntu-latest
    timeout-minutes: 15
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          # It comes with npm 11.5.1 or newer, which trusted publishing needs.
          node-version: 24
      - run: npm ci --ignore-scripts
      - name: Pack the version that the tag names
        run: |
          # npm accepts provenance only for a package that names the repository which built it.
          npm pkg set repository.type=git "repository.url=git+$GITHUB_SERVER_URL/$GITHUB_REPOSITORY.git"
          npm pack
          if [ ! -f "ws-shared-${GITHUB_REF_NAME#v}.tgz" ]; then
            echo "::error::package.json does not have the version of $GITHUB_REF_NAME. Make tags with \"ws-shared release\"."
            exit 1
          fi
      - name: Find out whether it is the latest
        id: rank
        run: |
          # Fetching the tags would fail, because the checkout has replaced this annotated tag with a plain one.
          tags=$(git ls-remote --tags --refs --sort=-version:refname origin 'v[0-9]*')
          # A prerelease or a backport must not become "latest".
          newest=$(awk -F/ '$3 !~ /-/ { print $3; exit }' <<< "$tags")
          if [ "$GITHUB_REF_NAME" = "$newest" ]; then latest=true; else latest=false; fi
          echo "latest=$latest" >> "$GITHUB_OUTPUT"
      - name: Attach it to a release
        env:
          GH_TOKEN: ${{ github.token }}
          LATEST: ${{ steps.rank.outputs.latest }}
        run: |
          tag=$GITHUB_REF_NAME
          tarball="ws-shared-${tag#v}.tgz"
          if ! assets=$(gh release view "$tag" --json assets --jq '.assets[] | select(.state == "uploaded") | .name'); then
            touch CHANGELOG.md
            awk -v version="${tag#v}" '{ sub(/\r$/, "") } /^## / { wanted = $2 == version; next } wanted' CHANGELOG.md > "$RUNNER_TEMP/notes.md"
            case "$tag" in *-*) prerelease=true ;; *) prerelease=false ;; esac
            gh release create "$tag" --draft --verify-tag --title "$tag" --notes-file "$RUNNER_TEMP/notes.md" --prerelease="$prerelease"
          fi
          # Lock files hold the tarball's checksum, so only an unfinished upload is replaced.
          grep -qxF "$tarball" <<< "$assets" || gh release upload "$tag" "$tarball" --clobber
          gh release edit "$tag" --draft=false --latest="$LATEST"
      - name: Publish it to npm
        env:
          TRUSTED: ${{ vars.NPM_TRUSTED_PUBLISHING }}
          NPM_TOKEN: ${{ secrets.NPM_TOKEN }}
          LATEST: ${{ steps.rank.outputs.latest }}
          # npm refuses provenance from a private repository.
          PROVENANCE: ${{ github.event.repository.visibility == 'public' }}
        run: |
          version=${GITHUB_REF_NAME#v}
          if [ "$TRUSTED" != true ] && [ -z "$NPM_TOKEN" ]; then
            echo "Publishing to npm is not set up. See docs/versions.md#publishing."
            exit 0
          fi
          if [ -n "$NPM_TOKEN" ]; then
            registry=$(npm config get registry)
            npm config set "${registry#*:}:_authToken" "$NPM_TOKEN"
          fi
          if [ "$(npm view "ws-shared@$version" version 2> /dev/null)" = "$version" ]; then
            echo "npm has $version already."
            exit 0
          fi
          if [ "$LATEST" = true ]; then channel=latest; else channel=other; fi
          npm publish "./ws-shared-$version.tgz" --tag "$channel" --access public --provenance="$PROVENANCE"

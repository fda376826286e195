name: ws-shared
description: Annotates a pull request with its findings, and says what it changes in one comment and in the job's summary.

inputs:
  base:
    description: The ref to compare with. Without one, every unit is checked and nothing is compared.
    default: ${{ github.base_ref && format('origin/{0}', github.base_ref) || '' }}
  new-only:
    description: Fail only on findings that the base does not have.
    default: 'false'
  fail-on:
    description: Also fail on broken, lost-protection, public, removed or data-loss; a list.
    default: ''
  offline:
    description: Ask no remote, and skip overlays with remote input.
    default: 'false'
  plugins:
    description: Run kustomize plugins, if the settings allow them. A branch can then run any program.
    default: 'false'
  comment:
    description: Keep one comment on the pull request up to date, if the token may write it.
    default: 'true'
  comment-key:
    description: Tells this job's comment from that of another job, such as in a matrix.
    default: ${{ github.workflow }}/${{ github.job }}
  token:
    description: The token that writes the comment.
    default: ${{ github.token }}

# Inputs reach the shell only as variables, since a branch's name can hold any command.
# setup-micromamba puts its programs on the PATH of login shells only, but on Debian such a shell
# drops what setup-* actions added. So the steps put a login's own folders before the job's PATH.
runs:
  using: composite
  steps:
    - id: cache
      uses: actions/cache/restore@v4
      with:
        path: ${{ runner.temp }}/ws-shared
        key: ws-shared-${{ github.job }}-${{ github.sha }}
        restore-keys: ws-shared-

    # The pin checks read the messages of the branch's commits, so the base alone is too little.
    - name: Fetch the base
      if: ${{ inputs.base != '' }}
      shell: bash
      env:
        BASE: ${{ inputs.base }}
      run: |
        args=(--quiet --no-recurse-submodules)
        if [ "$(git rev-parse --is-shallow-repository)" = true ]; then
          args+=(--unshallow)
        elif git merge-base --end-of-options "$BASE" HEAD > /dev/null 2>&1; then
          exit 0
        fi
        git fetch "${args[@]}" origin '+refs/heads/*:refs/remotes/origin/*' '+refs/tags/*:refs/tags/*' ||
          echo '::warning::The history could not be fetched. Check out with fetch-depth: 0.'

    - name: Validate
      shell: bash
      env:
        WS_SHARED_CACHE_DIR: ${{ runner.temp }}/ws-shared
        REPORT: ${{ runner.temp }}/ws-shared-comment.md
        BASE: ${{ inputs.base }}
        NEW_ONLY: ${{ inputs.new-only }}
        FAIL_ON: ${{ inputs.fail-on }}
        OFFLINE: ${{ inputs.offline }}
        PLUGINS: ${{ inputs.plugins }}
      run: |
        PATH="$(bash -lc 'printf "\n%s\n" "$PATH"' | tail -n 1 | tr : '\n' | sed -E '\#^((/usr(/local)?)?/(s?bin|games))?$#d' | tr '\n' :)$PATH"
        args=(--format markdown "--output=$REPORT" --annotate)
        if [ -n "$BASE" ]; then args+=(--affected "--base=$BASE"); fi
        if [ -n "$BASE" ] && [ "$NEW_ONLY" = true ]; then args+=(--new-only); fi
        if [ -n "$BASE" ] && [ -n "$FAIL_ON" ]; then args+=("--fail-on=$FAIL_ON"); fi
        if [ "$OFFLINE" = true ]; then args+=(--offline); fi
        if [ "$PLUGINS" != true ]; then args+=(--no-plugins); fi
        rm -f "$REPORT"
        status=0
        npx --no -- ws-shared validate "${args[@]}" || status=$?
        if [ -f "$REPORT" ]; then cat "$REPORT" >> "$GITHUB_STEP_SUMMARY"; fi
        exit "$status"

    # Only this step is given the token.
    - name: Comment
      if: ${{ !cancelled() && inputs.comment == 'true' }}
      shell: bash
      env:
        REPORT: ${{ runner.temp }}/ws-shared-comment.md
        TOKEN: ${{ inputs.token }}
        COMMENT_KEY: ${{ inputs.comment-key }}
      run: |
        PATH="$(bash -lc 'printf "\n%s\n" "$PATH"' | tail -n 1 | tr : '\n' | sed -E '\#^((/usr(/local)?)?/(s?bin|games))?$#d' | tr '\n' :)$PATH"
        node "$GITHUB_ACTION_PATH/tools/action/comment.js"

    # A run that fails has built just as much, and is the likeliest to be run again.
    - if: ${{ !cancelled() && steps.cache.outputs.cache-hit != 'true' }}
      uses: actions/cache/save@v4
      with:
        path: ${{ runner.temp }}/ws-shared
        key: ${{ steps.cache.outputs.cache-primary-key }}

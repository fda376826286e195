name: ws-shared
description: Annotates a pull request with its findings, and writes what it changes to the job's summary.

inputs:
  base:
    description: The ref to compare with. Without one, every overlay is checked and there is no diff.
    default: ${{ github.base_ref && format('origin/{0}', github.base_ref) || '' }}
  new-only:
    description: Fail only on findings that the base does not have.
    default: 'false'
  fail-on:
    description: Also fail on routes that become broken, lost-protection or public; a list.
    default: ''
  offline:
    description: Ask no remote, and skip overlays with remote input.
    default: 'false'
  plugins:
    description: Run kustomize plugins, if the settings allow them. A branch can then run any program.
    default: 'false'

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
        BASE: ${{ inputs.base }}
        NEW_ONLY: ${{ inputs.new-only }}
        OFFLINE: ${{ inputs.offline }}
        PLUGINS: ${{ inputs.plugins }}
      run: |
        PATH="$(bash -lc 'printf "\n%s\n" "$PATH"' | tail -n 1 | tr : '\n' | sed -E '\#^((/usr(/local)?)?/(s?bin|games))?$#d' | tr '\n' :)$PATH"
        args=(--format github)
        if [ -n "$BASE" ]; then args+=(--affected "--base=$BASE"); fi
        if [ -n "$BASE" ] && [ "$NEW_ONLY" = true ]; then args+=(--new-only); fi
        if [ "$OFFLINE" = true ]; then args+=(--offline); fi
        if [ "$PLUGINS" != true ]; then args+=(--no-plugins); fi
        npx --no -- ws-shared validate "${args[@]}"

    - name: What this changes
      if: ${{ !cancelled() && inputs.base != '' }}
      shell: bash
      env:
        WS_SHARED_CACHE_DIR: ${{ runner.temp }}/ws-shared
        BASE: ${{ inputs.base }}
        FAIL_ON: ${{ inputs.fail-on }}
        OFFLINE: ${{ inputs.offline }}
        PLUGINS: ${{ inputs.plugins }}
      run: |
        PATH="$(bash -lc 'printf "\n%s\n" "$PATH"' | tail -n 1 | tr : '\n' | sed -E '\#^((/usr(/local)?)?/(s?bin|games))?$#d' | tr '\n' :)$PATH"
        args=(--format markdown "--base=$BASE")
        if [ -n "$FAIL_ON" ]; then args+=("--fail-on=$FAIL_ON"); fi
        if [ "$OFFLINE" = true ]; then args+=(--offline); fi
        if [ "$PLUGINS" != true ]; then args+=(--no-plugins); fi
        npx --no -- ws-shared diff "${args[@]}" >> "$GITHUB_STEP_SUMMARY"

    # A run that fails has built just as much, and is the likeliest to be run again.
    - if: ${{ !cancelled() && steps.cache.outputs.cache-hit != 'true' }}
      uses: actions/cache/save@v4
      with:
        path: ${{ runner.temp }}/ws-shared
        key: ${{ steps.cache.outputs.cache-primary-key }}

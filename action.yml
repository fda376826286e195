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

# Inputs reach the shell only as variables, since a branch's name can hold any command.
# A login shell has micromamba's programs on PATH.
runs:
  using: composite
  steps:
    - id: cache
      uses: actions/cache/restore@v4
      with:
        path: ${{ runner.temp }}/ws-shared
        key: ws-shared-${{ github.job }}-${{ github.sha }}
        restore-keys: ws-shared-

    - name: Validate
      shell: bash -leo pipefail {0}
      env:
        WS_SHARED_CACHE_DIR: ${{ runner.temp }}/ws-shared
        BASE: ${{ inputs.base }}
        NEW_ONLY: ${{ inputs.new-only }}
        OFFLINE: ${{ inputs.offline }}
      run: |
        args=(--format github)
        if [ -n "$BASE" ]; then args+=(--affected "--base=$BASE"); fi
        if [ -n "$BASE" ] && [ "$NEW_ONLY" = true ]; then args+=(--new-only); fi
        if [ "$OFFLINE" = true ]; then args+=(--offline); fi
        npx --no -- ws-shared validate "${args[@]}"

    - name: What this changes
      if: ${{ !cancelled() && inputs.base != '' }}
      shell: bash -leo pipefail {0}
      env:
        WS_SHARED_CACHE_DIR: ${{ runner.temp }}/ws-shared
        BASE: ${{ inputs.base }}
        FAIL_ON: ${{ inputs.fail-on }}
        OFFLINE: ${{ inputs.offline }}
      run: |
        args=(--format markdown "--base=$BASE")
        if [ -n "$FAIL_ON" ]; then args+=("--fail-on=$FAIL_ON"); fi
        if [ "$OFFLINE" = true ]; then args+=(--offline); fi
        npx --no -- ws-shared diff "${args[@]}" >> "$GITHUB_STEP_SUMMARY"

    # A run that fails has built just as much, and is the likeliest to be run again.
    - if: ${{ !cancelled() && steps.cache.outputs.cache-hit != 'true' }}
      uses: actions/cache/save@v4
      with:
        path: ${{ runner.temp }}/ws-shared
        key: ${{ steps.cache.outputs.cache-primary-key }}

# Consumers include this file, and then run `task workspace-shared:pin VERSION=v1.3.0`:
#
#   includes:
#     workspace-shared: { taskfile: libs/workspace-shared, optional: true }
#
# Every value goes through shellQuote and after `--` or `=`, so that it stays text.
# Further options go after `--`: `task workspace-shared:update -- --major`.
version: '3'

vars:
  # The consumer's own copy of the CLI comes before a global one.
  WS_SHARED: '{{.WS_SHARED | default "PATH=\"$PWD/node_modules/.bin:$PATH\" ws-shared"}}'

tasks:
  submodule:setup:
    desc: Add workspace-shared to the repository at REPO_PATH (optional URL and VERSION)
    aliases: [setup]
    silent: true
    vars:
      OWN_URL:
        sh: git -C {{shellQuote .TASKFILE_DIR}} remote get-url origin 2>/dev/null || true
    cmd: >-
      {{.WS_SHARED}} setup -C {{shellQuote (.REPO_PATH | default ".")}}
      {{if .VERSION}}--pin={{shellQuote .VERSION}}{{end}} {{.CLI_ARGS}}
      -- {{shellQuote (.URL | default .OWN_URL)}}

  pin:
    desc: Pin VERSION, which is a tag, a semver range, a branch or a commit (default main)
    silent: true
    cmd: '{{.WS_SHARED}} pin {{.CLI_ARGS}} -- {{shellQuote (.VERSION | default "main")}}'

  update:
    desc: Move to the newest release of this major, or along the default branch
    silent: true
    cmd: '{{.WS_SHARED}} update {{.CLI_ARGS}}'

  status:
    desc: Show what is pinned, checked out and available
    silent: true
    cmd: '{{.WS_SHARED}} status {{.CLI_ARGS}}'

  list-versions:
    desc: List the releases, newest first
    silent: true
    cmd: '{{.WS_SHARED}} list-versions {{.CLI_ARGS}}'

  dev:test:
    desc: Lint the charts and validate this repository against the edited submodule
    silent: true
    cmd: '{{.WS_SHARED}} dev test {{.CLI_ARGS}}'

  dev:commit:
    desc: Commit the changes in the submodule with the message MSG
    silent: true
    cmd: >-
      {{.WS_SHARED}} dev commit
      --message={{shellQuote (.MSG | default "Update workspace-shared components")}} {{.CLI_ARGS}}

  dev:push:
    desc: Push the submodule's commits
    silent: true
    cmd: '{{.WS_SHARED}} dev push {{.CLI_ARGS}}'

  release:tag:
    desc: Set the version VERSION in the charts and the package, then tag and push it
    silent: true
    requires: { vars: [VERSION] }
    # As a variable, which an older CLI passes over, where it would refuse --bump.
    env: { WS_SHARED_BUMP: '1' }
    cmd: '{{.WS_SHARED}} tag {{.CLI_ARGS}} -- {{shellQuote .VERSION}}'

  sync:
    desc: Push the submodule and print the command for other consumers
    silent: true
    cmd: '{{.WS_SHARED}} sync {{.CLI_ARGS}}'

  helm:lint:
    desc: Lint the shared charts
    silent: true
    cmd: '{{.WS_SHARED}} dev test --only charts {{.CLI_ARGS}}'

  validate:
    desc: Build every overlay and check its routes
    aliases: [kustomize:build, test:ingress]
    silent: true
    cmd: '{{.WS_SHARED}} validate {{.CLI_ARGS}}'

  doctor:
    desc: Check the tools and the submodule, and show what Argo CD needs
    silent: true
    cmd: '{{.WS_SHARED}} doctor {{.CLI_ARGS}}'

  docs:taskfile:
    desc: Write the list of this repository's tasks to .kiro/steering/taskfile.md
    silent: true
    # The file is written afresh, because consumers append their own sections after this task.
    cmd: |
      cd {{shellQuote .ROOT_DIR}}
      tasks=$({{shellQuote .TASK_EXE}} --taskfile {{shellQuote .ROOT_TASKFILE}} --list --color=false)
      mkdir -p .kiro/steering
      {
        printf '%s\n' '# Tasks' '' \
          'Run a task in place of the commands that it wraps. `task workspace-shared:docs:taskfile` rewrites this file.' \
          '' '| Task | Does |' '| --- | --- |'
        printf '%s\n' "$tasks" | sed -nE 's/\|/\\|/g; s/[[:space:]]+/ /g; s/ $//; s/^\* ([^ ]+): (.*)/| \1 | \2 |/p'
      } > .kiro/steering/taskfile.md

- id: ws-shared-validate
  name: ws-shared validate
  description: Refuses a commit that brings a new error into the overlays that it affects.
  # The repository's own copy, so that the hook and CI give the same answer.
  entry: npx --no -- ws-shared validate --affected --base HEAD --new-only --offline
  language: system
  pass_filenames: false
  # A commit that only deletes a file can break a route, and pre-commit lists no deleted files.
  always_run: true
  stages: [pre-commit]
  minimum_pre_commit_version: 3.2.0

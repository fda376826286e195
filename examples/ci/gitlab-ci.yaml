# Copy into .gitlab-ci.yml in a repository that has ws-shared in its package.json.
validate:
  image: condaforge/miniforge3
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
  variables:
    GIT_DEPTH: '0'
    GIT_SUBMODULE_STRATEGY: normal
    # GitLab caches only what is in the project's folder.
    WS_SHARED_CACHE_DIR: .ws-shared-cache
  cache:
    key: ws-shared
    paths: [.ws-shared-cache]
    when: always
  before_script:
    - mamba install --yes --quiet nodejs=22 kubernetes-helm=4.2 kustomize=5.8.1
    - npm ci
  script:
    - mkdir -p .git/info && echo "/$WS_SHARED_CACHE_DIR" >> .git/info/exclude
    # A pipeline for merged results has the target branch's tip in it, so that tip is its base.
    - base=${CI_MERGE_REQUEST_TARGET_BRANCH_SHA:-$CI_MERGE_REQUEST_DIFF_BASE_SHA}
    - npx ws-shared generate --check
    - npx ws-shared validate --affected --base "$base" --new-only --fail-on broken,lost-protection --format junit --output report.xml
  artifacts:
    when: always
    reports:
      junit: report.xml

resources:
  - all.yaml

resources:
  - ingress.yaml
  - web.yaml

apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - svc.yaml
helmGlobals:
  chartHome: ../libs/workspace-shared/helm
helmCharts:
  - name: traefik-ingress
    releaseName: i
    valuesFile: values.yaml

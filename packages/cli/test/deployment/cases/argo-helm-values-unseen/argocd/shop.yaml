apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: { name: shop, namespace: argocd }
spec:
  project: default
  destination: { server: 'https://kubernetes.default.svc', namespace: shop }
  sources:
    - {
        repoURL: 'https://charts.example.com',
        chart: shop,
        targetRevision: 1.0.0,
        helm: { valueFiles: [$values/values/shop.yaml] },
      }
    - { repoURL: 'https://git.example.com/gitops.git', targetRevision: main, ref: values }

apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: { name: shop, namespace: argocd }
spec:
  project: default
  destination: { server: 'https://kubernetes.default.svc', namespace: shop }
  source: { repoURL: 'https://git.example.com/gitops.git', targetRevision: main, path: app }

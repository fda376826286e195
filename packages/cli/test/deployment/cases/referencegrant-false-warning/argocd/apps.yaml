apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: { name: apps, namespace: argocd }
spec:
  project: default
  destination: { server: 'https://kubernetes.default.svc', namespace: shop }
  source: { repoURL: 'https://git.example.com/gitops.git', targetRevision: main, path: apps }
---
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: { name: infra, namespace: argocd }
spec:
  project: default
  destination: { server: 'https://kubernetes.default.svc', namespace: shop }
  source: { repoURL: 'https://git.example.com/gitops.git', targetRevision: main, path: infra }

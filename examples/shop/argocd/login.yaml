apiVersion: argoproj.io/v1alpha1
kind: Application
metadata:
  name: login
  namespace: argocd
spec:
  project: default
  source:
    repoURL: https://git.example.com/gitops.git
    path: apps/login
  destination:
    name: in-cluster
    namespace: auth
  syncPolicy:
    automated: { prune: true }
    syncOptions: [CreateNamespace=true]

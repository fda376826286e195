apiVersion: argoproj.io/v1alpha1
kind: Application
metadata:
  name: status
  namespace: argocd
spec:
  project: default
  source:
    repoURL: https://git.example.com/team/platform.git
    path: status
  destination:
    name: in-cluster
    namespace: status
  syncPolicy:
    syncOptions: [CreateNamespace=true]

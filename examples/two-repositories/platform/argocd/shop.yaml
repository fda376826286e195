apiVersion: argoproj.io/v1alpha1
kind: Application
metadata:
  name: shop
  namespace: argocd
spec:
  project: default
  source:
    repoURL: https://git.example.com/team/shop.git
    path: deploy
  destination:
    name: in-cluster
    namespace: shop
  syncPolicy:
    syncOptions: [CreateNamespace=true]

apiVersion: argoproj.io/v1alpha1
kind: Application
metadata:
  name: a
  namespace: argocd
spec:
  project: default
  source:
    repoURL: https://git.example.com/me/repo.git
    path: apps/a/overlays/lab
    targetRevision: main
    kustomize:
      patches:
        - target:
            kind: Ingress
          patch: "- op: replace\n  path: /spec/rules/0/host\n  value: a.example.com\n"
  destination:
    server: https://kubernetes.default.svc
    namespace: a
---
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata:
  name: b
  namespace: argocd
spec:
  project: default
  source:
    repoURL: https://git.example.com/me/repo.git
    path: apps/b/overlays/lab
    targetRevision: main
  destination:
    server: https://kubernetes.default.svc
    namespace: b

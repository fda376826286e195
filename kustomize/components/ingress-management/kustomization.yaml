# Gives each Ingress labelled ingress.ctoaas.co/managed: "true" its environment's host, class, TLS
# and confinement, from the ConfigMap ingress-environment-config. See docs/components.md.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component

# Unlike `patches` and `replacements`, these run in the order written.
transformers:
  - settings.yaml
  - hosts.yaml
  - host-checks.yaml
  - access.yaml
  - tls.yaml
  - finish.yaml

apiVersion: cert-manager.io/v1
kind: ClusterIssuer
metadata: { name: acme }
spec: { selfSigned: {} }

apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata: { name: shop, namespace: shop }
spec:
  parentRefs: [{ name: edge, namespace: edge }]
  hostnames: [shop.example.com]
  rules:
    - backendRefs: [{ name: proxy, namespace: login, port: 80 }]

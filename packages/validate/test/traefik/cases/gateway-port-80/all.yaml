apiVersion: v1
kind: Service
metadata:
  name: web
  namespace: p80
spec:
  ports:
    - name: http
      port: 80
---
apiVersion: gateway.networking.k8s.io/v1
kind: Gateway
metadata:
  name: g
  namespace: p80
spec:
  gatewayClassName: traefik
  listeners:
    - name: http
      port: 80
      protocol: HTTP
      allowedRoutes:
        namespaces:
          from: All
---
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata:
  name: web
  namespace: p80
spec:
  parentRefs:
    - name: g
  hostnames:
    - p80.example.com
  rules:
    - backendRefs:
        - name: web
          port: 80

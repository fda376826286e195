apiVersion: v1
kind: Service
metadata:
  name: web
  namespace: proto
spec:
  ports:
    - name: http
      port: 80
      appProtocol: http2
---
apiVersion: gateway.networking.k8s.io/v1
kind: Gateway
metadata:
  name: g
  namespace: proto
spec:
  gatewayClassName: traefik
  listeners:
    - name: http
      port: 8000
      protocol: HTTP
      allowedRoutes:
        namespaces:
          from: All
---
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata:
  name: web
  namespace: proto
spec:
  parentRefs:
    - name: g
  hostnames:
    - proto.example.com
  rules:
    - backendRefs:
        - name: web
          port: 80

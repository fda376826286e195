apiVersion: v1
kind: Service
metadata:
  name: a
  namespace: gg
spec:
  ports:
    - name: http
      port: 80
---
apiVersion: v1
kind: Service
metadata:
  name: b
  namespace: gg
spec:
  ports:
    - name: http
      port: 80
---
apiVersion: gateway.networking.k8s.io/v1
kind: Gateway
metadata:
  name: g1
  namespace: gg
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
kind: Gateway
metadata:
  name: g2
  namespace: gg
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
  name: a
  namespace: gg
spec:
  parentRefs:
    - name: g1
  hostnames:
    - gg.example.com
  rules:
    - backendRefs:
        - name: a
          port: 80
---
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata:
  name: b
  namespace: gg
spec:
  parentRefs:
    - name: g2
  hostnames:
    - gg.example.com
  rules:
    - backendRefs:
        - name: b
          port: 80

apiVersion: v1
kind: Service
metadata:
  name: nas
  namespace: ext3
spec:
  ports:
    - name: http
      port: 80
  type: ExternalName
  externalName: localhost
---
apiVersion: gateway.networking.k8s.io/v1
kind: Gateway
metadata:
  name: g
  namespace: ext3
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
  name: nas
  namespace: ext3
spec:
  parentRefs:
    - name: g
  hostnames:
    - nas3.example.com
  rules:
    - backendRefs:
        - name: nas
          port: 80

apiVersion: v1
kind: Service
metadata:
  name: web
  namespace: grant
spec:
  ports:
    - name: http
      port: 80
---
apiVersion: gateway.networking.k8s.io/v1
kind: Gateway
metadata:
  name: g
  namespace: grant
spec:
  gatewayClassName: traefik
  listeners:
    - name: https
      port: 8443
      protocol: HTTPS
      allowedRoutes:
        namespaces:
          from: All
      tls:
        certificateRefs:
          - name: gcert
            namespace: certs
---
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata:
  name: web
  namespace: grant
spec:
  parentRefs:
    - name: g
  hostnames:
    - grant.example.com
  rules:
    - backendRefs:
        - name: web
          port: 80

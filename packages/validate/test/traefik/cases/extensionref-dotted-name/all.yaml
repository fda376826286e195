apiVersion: v1
kind: Service
metadata:
  name: web
  namespace: dot
spec:
  ports:
    - name: http
      port: 80
---
apiVersion: traefik.io/v1alpha1
kind: Middleware
metadata:
  name: headers.v1
  namespace: dot
spec:
  headers:
    customRequestHeaders:
      X-A: '1'
---
apiVersion: gateway.networking.k8s.io/v1
kind: Gateway
metadata:
  name: g
  namespace: dot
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
  namespace: dot
spec:
  parentRefs:
    - name: g
  hostnames:
    - dot.example.com
  rules:
    - backendRefs:
        - name: web
          port: 80
      filters:
        - type: ExtensionRef
          extensionRef:
            group: traefik.io
            kind: Middleware
            name: headers.v1

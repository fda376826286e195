apiVersion: v1
kind: Service
metadata:
  name: a
  namespace: t
spec:
  ports:
    - name: http
      port: 80
---
apiVersion: v1
kind: Service
metadata:
  name: b
  namespace: t
spec:
  ports:
    - name: http
      port: 80
---
apiVersion: gateway.networking.k8s.io/v1
kind: Gateway
metadata:
  name: g
  namespace: t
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
  name: new
  namespace: t
spec:
  parentRefs:
    - name: g
  hostnames:
    - gt1.t
  rules:
    - backendRefs:
        - name: b
          port: 80
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: old
  namespace: t
  annotations:
    traefik.ingress.kubernetes.io/router.priority: '7'
spec:
  rules:
    - host: gt1.t
      http:
        paths:
          - path: /
            pathType: Prefix
            backend:
              service:
                name: a
                port:
                  number: 80

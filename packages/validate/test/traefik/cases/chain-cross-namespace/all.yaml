apiVersion: v1
kind: Service
metadata:
  name: web
  namespace: chain
spec:
  ports:
    - name: http
      port: 80
---
apiVersion: traefik.io/v1alpha1
kind: Middleware
metadata:
  name: hdr
  namespace: shared
spec:
  headers:
    customRequestHeaders:
      X-A: '1'
---
apiVersion: traefik.io/v1alpha1
kind: Middleware
metadata:
  name: all
  namespace: chain
spec:
  chain:
    middlewares:
      - name: hdr
        namespace: shared
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: web
  namespace: chain
  annotations:
    traefik.ingress.kubernetes.io/router.middlewares: chain-all@kubernetescrd
spec:
  rules:
    - host: chain.example.com
      http:
        paths:
          - path: /
            pathType: Prefix
            backend:
              service:
                name: web
                port:
                  number: 80

apiVersion: v1
kind: Service
metadata:
  name: web
  namespace: pair
spec:
  ports:
    - name: http
      port: 80
---
apiVersion: traefik.io/v1alpha1
kind: Middleware
metadata:
  name: https
  namespace: pair
spec:
  redirectScheme:
    scheme: https
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: redirect
  namespace: pair
  annotations:
    traefik.ingress.kubernetes.io/router.entrypoints: web
    traefik.ingress.kubernetes.io/router.middlewares: pair-https@kubernetescrd
spec:
  rules:
    - host: pair.example.com
      http:
        paths:
          - path: /
            pathType: Prefix
            backend:
              service:
                name: web
                port:
                  number: 80
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: secure
  namespace: pair
  annotations:
    traefik.ingress.kubernetes.io/router.tls: 'true'
spec:
  rules:
    - host: pair.example.com
      http:
        paths:
          - path: /
            pathType: Prefix
            backend:
              service:
                name: web
                port:
                  number: 80

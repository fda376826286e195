apiVersion: v1
kind: Service
metadata:
  name: web
  namespace: old
spec:
  ports:
    - name: http
      port: 80
---
apiVersion: traefik.containo.us/v1alpha1
kind: Middleware
metadata:
  name: hdr
  namespace: old
spec:
  headers:
    customRequestHeaders:
      X-A: '1'
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: web
  namespace: old
  annotations:
    traefik.ingress.kubernetes.io/router.middlewares: old-hdr@kubernetescrd
spec:
  rules:
    - host: old.example.com
      http:
        paths:
          - path: /
            pathType: Prefix
            backend:
              service:
                name: web
                port:
                  number: 80

apiVersion: traefik.io/v1alpha1
kind: Middleware
metadata:
  name: real
  namespace: smw
spec:
  headers:
    customRequestHeaders:
      X-A: '1'
---
apiVersion: v1
kind: Service
metadata:
  name: web
  namespace: smw
  annotations:
    traefik.ingress.kubernetes.io/service.middlewares: smw-nope@kubernetescrd
spec:
  ports:
    - name: http
      port: 80
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: web
  namespace: smw
spec:
  rules:
    - host: smw.example.com
      http:
        paths:
          - path: /
            pathType: Prefix
            backend:
              service:
                name: web
                port:
                  number: 80

apiVersion: v1
kind: Service
metadata:
  name: web
  namespace: typo
spec:
  ports:
    - name: http
      port: 80
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: web
  namespace: typo
  annotations:
    traefik.ingress.kubernetes.io/router.entrypoints: web-secure
    traefik.ingress.kubernetes.io/router.tls: 'true'
spec:
  rules:
    - host: typo.example.com
      http:
        paths:
          - path: /
            pathType: Prefix
            backend:
              service:
                name: web
                port:
                  number: 80

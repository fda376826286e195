apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: web
  namespace: blog
  annotations:
    traefik.ingress.kubernetes.io/router.entrypoint: web
spec:
  rules:
    - host: shop.example.com
      http:
        paths:
          - path: /
            pathType: Prefix
            backend:
              service:
                name: web
                port:
                  number: 80

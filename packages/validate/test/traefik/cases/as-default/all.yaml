apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: web
  namespace: x
spec:
  rules:
    - host: a.example.com
      http:
        paths:
          - path: /
            pathType: Prefix
            backend:
              service:
                name: web
                port:
                  number: 80

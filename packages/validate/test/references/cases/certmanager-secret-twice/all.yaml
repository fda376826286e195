apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: web
  namespace: x
  annotations:
    cert-manager.io/cluster-issuer: le
spec:
  tls:
    - hosts:
        - a.example.com
      secretName: t
    - hosts:
        - b.example.com
      secretName: t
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
    - host: b.example.com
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
  name: both
  namespace: x
  annotations:
    cert-manager.io/cluster-issuer: le
    cert-manager.io/issuer: ca
spec:
  tls:
    - hosts:
        - c.example.com
      secretName: c
  rules:
    - host: c.example.com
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
  name: nosecret
  namespace: x
  annotations:
    cert-manager.io/cluster-issuer: le
spec:
  tls:
    - hosts:
        - d.example.com
  rules:
    - host: d.example.com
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
  name: notls
  namespace: x
  annotations:
    cert-manager.io/cluster-issuer: le
spec:
  rules:
    - host: e.example.com
      http:
        paths:
          - path: /
            pathType: Prefix
            backend:
              service:
                name: web
                port:
                  number: 80

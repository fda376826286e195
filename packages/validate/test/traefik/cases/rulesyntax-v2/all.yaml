apiVersion: v1
kind: Service
metadata:
  name: any
  namespace: v2
spec:
  ports:
    - name: http
      port: 80
---
apiVersion: v1
kind: Service
metadata:
  name: shop
  namespace: v2
spec:
  ports:
    - name: http
      port: 80
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: any
  namespace: v2
  annotations:
    traefik.ingress.kubernetes.io/router.rulesyntax: v2
spec:
  rules:
    - host: '*.v2.example.com'
      http:
        paths:
          - path: /
            pathType: Prefix
            backend:
              service:
                name: any
                port:
                  number: 80
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: shop
  namespace: v2
spec:
  rules:
    - host: shop.v2.example.com
      http:
        paths:
          - path: /
            pathType: Prefix
            backend:
              service:
                name: shop
                port:
                  number: 80

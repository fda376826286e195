apiVersion: v1
kind: Service
metadata:
  name: any
  namespace: wc
spec:
  ports:
    - name: http
      port: 80
---
apiVersion: v1
kind: Service
metadata:
  name: shop
  namespace: wc
spec:
  ports:
    - name: http
      port: 80
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: any
  namespace: wc
spec:
  rules:
    - host: '*.wc.example.com'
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
  namespace: wc
spec:
  rules:
    - host: shop.wc.example.com
      http:
        paths:
          - path: /
            pathType: Prefix
            backend:
              service:
                name: shop
                port:
                  number: 80

apiVersion: v1
kind: Service
metadata:
  name: web
  namespace: lack
spec:
  ports:
    - name: http
      port: 80
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: web
  namespace: lack
spec:
  tls:
    - hosts:
        - b.lack.example.com
      secretName: lackcert
  rules:
    - host: b.lack.example.com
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
apiVersion: cert-manager.io/v1
kind: Certificate
metadata:
  name: c
  namespace: lack
spec:
  secretName: lackcert
  dnsNames:
    - a.lack.example.com
  issuerRef:
    name: x

apiVersion: v1
kind: Service
metadata:
  name: web
  namespace: wild
spec:
  ports:
    - name: http
      port: 80
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: web
  namespace: wild
spec:
  tls:
    - hosts:
        - a.wild.example.com
      secretName: wildcard
  rules:
    - host: a.wild.example.com
      http:
        paths:
          - path: /
            pathType: Prefix
            backend:
              service:
                name: web
                port:
                  number: 80
    - host: b.wild.example.com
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
  name: wildcard
  namespace: wild
spec:
  secretName: wildcard
  dnsNames:
    - '*.wild.example.com'
  issuerRef:
    name: x

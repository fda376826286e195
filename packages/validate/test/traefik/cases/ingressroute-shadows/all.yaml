apiVersion: v1
kind: Service
metadata:
  name: a
  namespace: irs
spec:
  ports:
    - name: http
      port: 80
---
apiVersion: v1
kind: Service
metadata:
  name: b
  namespace: irs
spec:
  ports:
    - name: http
      port: 80
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: a
  namespace: irs
spec:
  rules:
    - host: irs.example.com
      http:
        paths:
          - path: /
            pathType: Prefix
            backend:
              service:
                name: a
                port:
                  number: 80
---
apiVersion: traefik.io/v1alpha1
kind: IngressRoute
metadata:
  name: b
  namespace: irs
spec:
  routes:
    - match: Host(`irs.example.com`) && PathPrefix(`/`)
      kind: Rule
      services:
        - name: b
          port: 80

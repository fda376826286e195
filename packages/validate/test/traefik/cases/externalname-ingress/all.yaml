apiVersion: v1
kind: Service
metadata:
  name: nas
  namespace: ext
spec:
  ports:
    - name: http
      port: 80
  type: ExternalName
  externalName: localhost
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: nas
  namespace: ext
spec:
  rules:
    - host: nas.example.com
      http:
        paths:
          - path: /
            pathType: Prefix
            backend:
              service:
                name: nas
                port:
                  number: 80

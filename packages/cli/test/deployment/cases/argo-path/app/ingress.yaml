apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: shop
  namespace: shop
  annotations:
    cert-manager.io/cluster-issuer: acme
    traefik.ingress.kubernetes.io/router.middlewares: shop-login@kubernetescrd
spec:
  tls: [{ hosts: [shop.example.com], secretName: shop-tls }]
  rules:
    - host: shop.example.com
      http:
        paths:
          - {
              path: /,
              pathType: Prefix,
              backend: { service: { name: shop, port: { number: 80 } } },
            }

apiVersion: traefik.io/v1alpha1
kind: Middleware
metadata: { name: login, namespace: shop }
spec:
  forwardAuth: { address: 'http://login.example.com/check' }

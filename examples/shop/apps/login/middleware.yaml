apiVersion: traefik.io/v1alpha1
kind: Middleware
metadata:
  name: login
spec:
  forwardAuth:
    address: https://login.example.com/verify

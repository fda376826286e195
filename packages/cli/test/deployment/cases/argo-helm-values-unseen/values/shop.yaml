ingress:
  enabled: true
  hosts: [{ host: shop.example.com, paths: [{ path: / }] }]

domains:
  localDomainSuffix: lab.example.com
ingresses:
  - service:
      name: web
      namespace: shop
      port:
        number: 80
    domains:
      name: web

domains:
  localDomainSuffix: lab.example.com
ingresses:
  - service:
      name: web
      port:
        number: 80
    domains:
      name: web

environments:
  lab:
    values:
      domains: { localDomainSuffix: ig.local.example.com, publicDomainSuffix: ig.example.com }
    expectations:
      - { host: admin.ig.local.example.com, public: false }

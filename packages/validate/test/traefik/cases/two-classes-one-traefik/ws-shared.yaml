environments:
  lab:
    values:
      domains: { localDomainSuffix: two.local.example.com, publicDomainSuffix: example.com }

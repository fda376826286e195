# The required values, with which `ws-shared dev test` and `release` render this chart.
domains:
  localDomainSuffix: lab.example.com

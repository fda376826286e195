apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata: { name: shop, namespace: shop }
spec:
  interval: 1h
  chartRef: { kind: OCIRepository, name: app-template }
  values:
    service:
      app: { controller: shop, ports: { http: { port: 80 } } }
    ingress:
      app:
        className: traefik
        hosts:
          - host: shop.example.com
            paths: [{ path: /, service: { identifier: app, port: http } }]

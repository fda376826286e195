apiVersion: gateway.networking.k8s.io/v1
kind: Gateway
metadata: { name: edge, namespace: edge }
spec:
  gatewayClassName: traefik
  listeners:
    - {
        name: https,
        port: 443,
        protocol: HTTPS,
        hostname: '*.example.com',
        allowedRoutes: { namespaces: { from: All } },
        tls: { certificateRefs: [{ name: wildcard }] },
      }

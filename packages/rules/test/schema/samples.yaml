apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata: { name: shop, labels: { team: web } }
spec:
  parentRefs:
    - { name: edge, namespace: edge, sectionName: https }
    - { name: edge, namespace: edge, sectionName: http }
  hostnames: [shop.example.com, '*.shop.example.com']
  rules:
    - matches:
        - path: { type: PathPrefix, value: /api }
          method: GET
          headers: [{ name: x-beta, value: 'on' }]
          queryParams: [{ type: Exact, name: v, value: '2' }]
      filters:
        - type: URLRewrite
          urlRewrite: { path: { type: ReplacePrefixMatch, replacePrefixMatch: / } }
        - type: RequestHeaderModifier
          requestHeaderModifier: { set: [{ name: x-env, value: lab }], remove: [cookie] }
        - type: ExtensionRef
          extensionRef: { group: traefik.io, kind: Middleware, name: sso }
      backendRefs:
        - { name: api, port: 80, weight: 9 }
      timeouts: { request: 30s, backendRequest: 10s }
---
apiVersion: gateway.networking.k8s.io/v1beta1
kind: HTTPRoute
metadata: { name: redirect }
spec:
  parentRefs: [{ name: edge }]
  rules:
    - filters:
        - type: RequestRedirect
          requestRedirect: { scheme: https, statusCode: 301, port: 443 }
    - matches: [{ path: { type: Exact, value: /health } }]
      backendRefs:
        - name: web
          port: 80
          filters:
            - type: RequestMirror
              requestMirror: { backendRef: { name: shadow, port: 80 }, percent: 10 }
---
apiVersion: gateway.networking.k8s.io/v1
kind: Gateway
metadata: { name: edge }
spec:
  gatewayClassName: traefik
  addresses: [{ type: IPAddress, value: 10.0.0.1 }]
  listeners:
    - name: http
      port: 8000
      protocol: HTTP
      allowedRoutes:
        namespaces: { from: Selector, selector: { matchLabels: { team: web } } }
    - name: https
      port: 8443
      protocol: HTTPS
      hostname: '*.example.com'
      tls: { mode: Terminate, certificateRefs: [{ kind: Secret, name: edge-tls }] }
    - { name: raw, port: 5432, protocol: TCP }
---
apiVersion: gateway.networking.k8s.io/v1beta1
kind: ReferenceGrant
metadata: { name: shop }
spec:
  from: [{ group: gateway.networking.k8s.io, kind: HTTPRoute, namespace: shop }]
  to: [{ group: '', kind: Service, name: api }]
---
apiVersion: traefik.io/v1alpha1
kind: IngressRoute
metadata: { name: wiki, annotations: { note: kept } }
spec:
  entryPoints: [websecure]
  routes:
    - kind: Rule
      match: Host(`wiki.example.com`)
      priority: 10
      middlewares: [{ name: sso, namespace: auth }]
      services:
        - { name: wiki, port: 80, weight: 1, sticky: { cookie: { name: s, sameSite: lax } } }
        - { kind: Service, name: canary, port: http, scheme: https, passHostHeader: true }
  tls:
    secretName: wiki-tls
    options: { name: modern }
    domains: [{ main: example.com, sans: ['*.example.com'] }]
---
apiVersion: traefik.io/v1alpha1
kind: Middleware
metadata: { name: all }
spec:
  forwardAuth: { address: 'http://auth', trustForwardHeader: true, authResponseHeaders: [X-User] }
  ipAllowList: { sourceRange: [10.0.0.0/8], ipStrategy: { depth: 1 } }
  headers: { stsSeconds: 300, customRequestHeaders: { X-Env: lab } }
  rateLimit: { average: 10, period: 1m }
  addPrefix: { prefix: /v1 }
  chain: { middlewares: [{ name: gzip }] }
  plugin: { geoblock: { countries: [NL] } }
---
apiVersion: traefik.io/v1alpha1
kind: TraefikService
metadata: { name: split }
spec:
  weighted: { services: [{ name: a, port: 80, weight: 3 }, { kind: TraefikService, name: b }] }
---
apiVersion: traefik.io/v1alpha1
kind: TLSOption
metadata: { name: modern }
spec:
  minVersion: VersionTLS13
  sniStrict: true
  clientAuth: { clientAuthType: RequireAndVerifyClientCert, secretNames: [ca] }
---
apiVersion: cert-manager.io/v1
kind: Certificate
metadata: { name: wiki }
spec:
  secretName: wiki-tls
  dnsNames: [wiki.example.com]
  duration: 2160h
  usages: [server auth]
  privateKey: { algorithm: ECDSA, size: 256, rotationPolicy: Always }
  issuerRef: { kind: ClusterIssuer, name: letsencrypt }
  secretTemplate: { annotations: { reflect: 'true' } }
---
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: { name: shop, finalizers: [resources-finalizer.argocd.argoproj.io] }
spec:
  project: default
  destination: { server: 'https://kubernetes.default.svc', namespace: shop }
  sources:
    - repoURL: https://example.com/charts
      chart: shop
      targetRevision: 1.0.0
      helm: { valueFiles: [a.yaml], valuesObject: { any: { thing: 1 } } }
    - repoURL: https://example.com/repo.git
      path: shop
      kustomize: { namePrefix: lab-, replicas: [{ name: web, count: 2 }] }
  syncPolicy:
    automated: { prune: true, selfHeal: true }
    syncOptions: [CreateNamespace=true]
    retry: { limit: 3, backoff: { duration: 5s } }
  ignoreDifferences: [{ kind: Deployment, jsonPointers: [/spec/replicas] }]
---
apiVersion: argoproj.io/v1alpha1
kind: ApplicationSet
metadata: { name: apps }
spec:
  goTemplate: true
  generators:
    - matrix:
        generators:
          - git:
              repoURL: https://example.com/repo.git
              revision: main
              directories: [{ path: apps/*, exclude: false }]
          - list: { elements: [{ cluster: lab }] }
  template:
    metadata: { name: '{{ .path.basename }}', labels: { team: web } }
    spec:
      project: default
      destination: { name: in-cluster }
      source: { repoURL: 'https://example.com/repo.git', path: '{{ .path.path }}' }
---
apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata: { name: apps }
spec:
  interval: 10m
  path: ./apps
  prune: true
  targetNamespace: shop
  dependsOn: [{ name: infra }]
  sourceRef: { kind: GitRepository, name: flux-system }
  postBuild: { substitute: { ENV: lab }, substituteFrom: [{ kind: ConfigMap, name: settings }] }
---
apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata: { name: shop }
spec:
  interval: 1h
  chart:
    spec: { chart: shop, version: 1.0.0, sourceRef: { kind: HelmRepository, name: charts } }
  install: { crds: CreateReplace, remediation: { retries: 3 } }
  valuesFrom: [{ kind: ConfigMap, name: shop, valuesKey: lab.yaml }]
  values: { any: { thing: [1] } }

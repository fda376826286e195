// Each edit changes one application's files in place. `on` is the kind of route that it needs.
import { object, ROUTER, TRAEFIK_API } from './cluster.js';

const NGINX = 'nginx.ingress.kubernetes.io/';
const ISSUER = 'cert-manager.io/cluster-issuer';
const pod = ({ workload }) => workload.spec.template.spec;
const container = (files) => pod(files).containers[0];
const rename = (file) => (files) => (files[file].metadata.name += '-2');
const remove = (file) => (files) => Reflect.deleteProperty(files, file);
const annotate =
  (key, value) =>
  ({ route }) =>
    (route.metadata.annotations[key] = value);
const rule = ({ route }) => (route.spec.rules ?? route.spec.routes)[0];
function backend(files) {
  const { http, backendRefs, services } = rule(files);
  return http?.paths[0].backend.service ?? (backendRefs ?? services)[0];
}

type Edit = { name: string; on?: string; rule?: string; edit: (files) => unknown };
const breaking = (rule, name, edit, on?): Edit => ({ rule, name, edit, on });

export const BREAKAGES = [
  breaking('backend-not-found', 'rename the Service', rename('service')),
  breaking('backend-not-found', 'remove the Service', remove('service')),
  breaking(
    'backend-not-found',
    'move the Service',
    ({ service }) => (service.metadata.namespace = 'default'),
  ),
  breaking('backend-not-found', 'misspell the backend', (files) => (backend(files).name += 's')),
  breaking(
    'backend-not-found',
    "change the Service's port",
    ({ service }) => (service.spec.ports[0].port = 81),
  ),
  breaking(
    'backend-not-found',
    "name the pods' port",
    (files) => (backend(files).port = 8080),
    'HTTPRoute',
  ),
  breaking('middleware-not-found', 'rename the Middleware', rename('middleware')),
  breaking('middleware-not-found', 'remove the Middleware', remove('middleware')),
  breaking(
    'middleware-not-found',
    'move the Middleware',
    ({ middleware }) => (middleware.metadata.namespace = 'default'),
  ),
  breaking(
    'middleware-not-found',
    'leave out the provider',
    annotate(`${ROUTER}middlewares`, 'traefik-gzip'),
    'Ingress',
  ),
  breaking(
    'middleware-not-found',
    'chain to nothing',
    ({ middleware }) => (middleware.spec = { chain: { middlewares: [{ name: 'absent' }] } }),
  ),
  breaking(
    'service-without-endpoints',
    'change the selector',
    ({ service }) => (service.spec.selector.app = 'other'),
  ),
  breaking(
    'service-without-endpoints',
    'narrow the selector',
    ({ service }) => (service.spec.selector.tier = 'web'),
  ),
  breaking(
    'invalid-workload',
    "change the pods' label",
    ({ workload }) => (workload.spec.template.metadata.labels.app = 'other'),
  ),
  breaking(
    'invalid-workload',
    "change the workload's selector",
    ({ workload }) => (workload.spec.selector.matchLabels = { app: 'other' }),
  ),
  breaking('service-without-endpoints', 'remove the workload', remove('workload')),
  breaking(
    'service-without-endpoints',
    'move the workload',
    ({ workload }) => (workload.metadata.namespace = 'default'),
  ),
  breaking(
    'service-without-endpoints',
    'remove the selector',
    ({ service }) => delete service.spec.selector,
  ),
  breaking(
    'target-port-not-found',
    'change the targetPort',
    ({ service }) => (service.spec.ports[0].targetPort = 'web'),
  ),
  breaking(
    'target-port-not-found',
    "rename the container's port",
    (files) => (container(files).ports[0].name = 'web'),
  ),
  breaking(
    'target-port-not-found',
    "change the container's protocol",
    (files) => (container(files).ports[0].protocol = 'UDP'),
  ),
  breaking('selector-beside-endpoints', 'write endpoints', (files) => {
    const subsets = [{ addresses: [{ ip: '192.0.2.1' }], ports: [{ name: 'http', port: 80 }] }];
    files.endpoints = object('v1', 'Endpoints', files.service.metadata.name, { subsets });
    delete files.workload;
  }),
  breaking('pod-reference-not-found', 'remove the ConfigMap', remove('settings')),
  breaking(
    'pod-reference-not-found',
    "remove the ConfigMap's key",
    ({ settings }) => delete settings.data.mode,
  ),
  breaking('pod-reference-not-found', 'rename the Secret', rename('secret')),
  breaking(
    'pod-reference-not-found',
    "misspell the volume's Secret",
    (files) => (pod(files).volumes[0].secret.secretName += 's'),
  ),
  breaking('pod-reference-not-found', 'remove the ServiceAccount', remove('account')),
  breaking(
    'network-policy-blocks-route',
    "allow the Service's port",
    ({ policy }) => (policy.spec.ingress[0].ports[0].port = 80),
  ),
  breaking(
    'network-policy-blocks-route',
    'allow only neighbours',
    ({ policy }) => (policy.spec.ingress[0].from = [{ podSelector: {} }]),
  ),
  breaking('host-without-paths', 'drop the paths', (files) => delete rule(files).http, 'Ingress'),
  breaking(
    'class-not-found',
    'change the class',
    ({ route }) => (route.spec.ingressClassName = 'internal'),
    'Ingress',
  ),
  breaking(
    'tls-on-plain-entrypoint',
    'serve TLS on web',
    ({ route: { metadata } }) => {
      metadata.annotations[`${ROUTER}entrypoints`] = 'web';
      Reflect.deleteProperty(metadata.annotations, `${ROUTER}tls.options`);
    },
    'Ingress',
  ),
  breaking(
    'ignored-nginx-annotation',
    "use nginx's allow-list",
    annotate(`${NGINX}whitelist-source-range`, '192.0.2.0/24'),
    'Ingress',
  ),
  breaking(
    'ignored-nginx-annotation',
    "use nginx's login",
    annotate(`${NGINX}auth-url`, 'https://login.example.com'),
    'Ingress',
  ),
  breaking(
    'unknown-traefik-annotation',
    'misspell an annotation',
    annotate(`${ROUTER}priorty`, '1'),
    'Ingress',
  ),
  breaking(
    'invalid-ingress',
    'drop the pathType',
    (files) => delete rule(files).http.paths[0].pathType,
    'Ingress',
  ),
  breaking(
    'route-not-admitted',
    'misspell the Gateway',
    ({ route }) => (route.spec.parentRefs[0].name = 'publik'),
    'HTTPRoute',
  ),
  breaking(
    'route-not-admitted',
    "leave out the Gateway's namespace",
    ({ route }) => delete route.spec.parentRefs[0].namespace,
    'HTTPRoute',
  ),
  breaking(
    'route-not-admitted',
    'name another listener',
    ({ route }) => (route.spec.parentRefs[0].sectionName = 'web'),
    'HTTPRoute',
  ),
  breaking('issuer-not-found', 'misspell the issuer', annotate(ISSUER, 'acne'), 'Ingress'),
  breaking(
    'issuer-not-found',
    'name the other kind of issuer',
    ({ route: { metadata } }) => {
      Reflect.deleteProperty(metadata.annotations, ISSUER);
      metadata.annotations['cert-manager.io/issuer'] = 'acme';
    },
    'Ingress',
  ),
  breaking(
    'certificate-not-issued',
    'drop the secretName',
    ({ route }) => delete route.spec.tls[0].secretName,
    'Ingress',
  ),
  breaking(
    'tls-secret-not-found',
    'drop the issuer',
    ({ route }) => Reflect.deleteProperty(route.metadata.annotations, ISSUER),
    'Ingress',
  ),
  breaking(
    'tls-host-uncovered',
    'change the host alone',
    (files) => (rule(files).host = `www.${rule(files).host}`),
    'Ingress',
  ),
  breaking(
    'unknown-field',
    'put a field at the wrong depth',
    (files) => (rule(files).path = '/api'),
    'HTTPRoute',
  ),
  breaking(
    'invalid-resource',
    'redirect beside a backend',
    (files) =>
      rule(files).filters.push({
        type: 'RequestRedirect',
        requestRedirect: { hostname: 'elsewhere.example.org' },
      }),
    'HTTPRoute',
  ),
  breaking(
    'invalid-rule',
    'leave a rule open',
    (files) => (rule(files).match += ' && PathPrefix(`/`'),
    'IngressRoute',
  ),
  breaking(
    'unknown-entrypoint',
    'misspell the entrypoint',
    ({ route }) => (route.spec.entryPoints = ['http']),
    'IngressRoute',
  ),
  breaking(
    'invalid-middleware',
    'allow no address',
    ({ middleware }) => (middleware.spec = { ipAllowList: { sourceRange: [] } }),
  ),
  breaking('traefik-object-not-found', 'remove the TLSOption', remove('tlsOption'), 'Ingress'),
];

/** Of the platform, which many applications use. */
export const SHARED_BREAKAGES = [
  breaking('middleware-not-found', 'rename the shared Middleware', rename('middleware'), 'Ingress'),
  breaking('class-not-found', 'rename the IngressClass', rename('ingressClass'), 'Ingress'),
  breaking('route-not-admitted', 'rename the Gateway', rename('gateway'), 'HTTPRoute'),
  breaking('class-not-found', 'remove the GatewayClass', remove('gatewayClass'), 'HTTPRoute'),
  breaking('issuer-not-found', 'rename the ClusterIssuer', rename('issuer'), 'Ingress'),
];

const harmless = (name, edit, on?): Edit => ({ name, edit, on });

export const HARMLESS_EDITS = [
  harmless('change the image', (files) => (container(files).image += '1')),
  harmless('rename the workload', rename('workload')),
  harmless('rename the route', rename('route')),
  harmless(
    'rename the Service with its backend',
    (files) => (files.service.metadata.name = backend(files).name += '-2'),
  ),
  harmless('rename the port on all sides', (files) => {
    container(files).ports[0].name = files.service.spec.ports[0].targetPort = 'web';
    files.policy.spec.ingress[0].ports[0].port = 'web';
  }),
  harmless(
    'give the targetPort its number',
    (files) => (files.service.spec.ports[0].targetPort = container(files).ports[0].containerPort),
  ),
  harmless('renumber the named port', (files) => (container(files).ports[0].containerPort += 1)),
  harmless(
    'add a label to the pods',
    ({ workload }) => (workload.spec.template.metadata.labels.tier = 'web'),
  ),
  harmless('remove an unused key', ({ settings }) => delete settings.data.colour),
  harmless('remove an optional ConfigMap', (files) => {
    container(files).env[0].valueFrom.configMapKeyRef.optional = true;
    delete files.settings;
  }),
  harmless(
    'seal the Secret',
    (files) =>
      (files.secret = object('bitnami.com/v1alpha1', 'SealedSecret', files.secret.metadata.name, {
        spec: {},
      })),
  ),
  harmless('remove the policy', remove('policy')),
  harmless('move the Service to another file', (files) => {
    files.moved = files.service;
    delete files.service;
  }),
  harmless(
    'add an unused Middleware',
    (files) =>
      (files.spare = object(TRAEFIK_API, 'Middleware', 'spare', { spec: { compress: {} } })),
  ),
  harmless('tune nginx', annotate(`${NGINX}proxy-body-size`, '10m'), 'Ingress'),
];

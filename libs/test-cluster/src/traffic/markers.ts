import type { Resource } from '@ws-shared/manifests';

const NAME = 'loaded';
const HOST = 'loaded.example.com';
/** Traefik 2 wants Endpoints for any other Service. */
const NATIVE = { 'traefik.ingress.kubernetes.io/service.nativelb': 'true' };
const GATEWAY_API = 'gateway.networking.k8s.io/v1';

function marker(apiVersion: string, kind: string, spec: unknown, annotations = {}): Resource {
  return { apiVersion, kind, metadata: { name: NAME, annotations }, spec };
}

/**
 * One object for each provider, with the text that shows it in Traefik's configuration. A provider
 * lists everything before it reports anything, so its marker shows that all of its objects are in.
 */
export function markersFor(
  port: number,
  withCrds: boolean,
  withGateways: boolean,
): [Resource[], RegExp[]] {
  const backend = { service: { name: NAME, port: { number: 80 } } };
  const paths = [{ path: '/', pathType: 'Prefix', backend }];
  const ingress = marker(
    'networking.k8s.io/v1',
    'Ingress',
    {
      rules: [{ host: HOST, http: { paths } }],
    },
    { 'kubernetes.io/ingress.class': 'traefik' },
  );
  const service = marker(
    'v1',
    'Service',
    { ports: [{ port: 80 }] },
    withCrds && !withGateways ? NATIVE : {},
  );
  const ingressSign = /"default-loaded-[^"]*@kubernetes"/;
  if (!withCrds) return [[service, ingress], [ingressSign]];
  return [
    [
      service,
      ingress,
      marker('traefik.io/v1alpha1', 'Middleware', { compress: {} }),
      marker(GATEWAY_API, 'GatewayClass', { controllerName: 'traefik.io/gateway-controller' }),
      marker(GATEWAY_API, 'Gateway', {
        gatewayClassName: NAME,
        listeners: [{ name: 'http', protocol: 'HTTP', port }],
      }),
      marker(GATEWAY_API, 'HTTPRoute', { parentRefs: [{ name: NAME }], hostnames: [HOST] }),
    ],
    [
      ingressSign,
      /"default-loaded@kubernetescrd"/,
      ...(withGateways ? [/"httproute-default-loaded-[^"]*"/] : []),
    ],
  ];
}

export { describeMatch, describeTarget, urlOf } from './describe.js';
export { exposureOf, type Exposure } from './exposure.js';

export type { Backend, Fault, FaultCode, Middleware, Route, Scheme } from './model/route.js';
export { routesOf } from './model/routes.js';
export { entrypointsOf } from './traefik/entrypoints.js';
export { isTraefiks, traefiksOf, type TraefikSettings } from './traefik/settings.js';
export { describeShadow, shadowsOf, type Shadow } from './traefik/shadows.js';
export { tlsSecretsOf, type TlsSecret } from './tls-secrets.js';
export { ANNOTATION_KEYS, ANNOTATION_PREFIX, traefikAnnotations } from './annotations.js';
export {
  apiGroup,
  isClusterScoped,
  isKind,
  isRouteObject,
  ROUTE_KINDS,
  ROUTING_KINDS,
} from './kinds.js';
export {
  ASSUMED_TRAEFIK,
  isAssumed,
  originOf,
  since,
  type Entrypoint,
  type Origin,
  type Provider,
  type ProviderName,
  type SettingName,
  type Traefik,
} from './traefik/traefik.js';

export { ANNOTATION_KEYS, ANNOTATION_PREFIX, traefikAnnotations } from './annotations.js';
export {
  describeBackend,
  describeMatch,
  describeTarget,
  placeOf,
  treatmentOf,
  treatsAlike,
  urlOf,
} from './describe.js';
export { bypassesOf, type Bypass } from './bypasses.js';
export { MAX_RULE_DEPTH, MAX_RULE_LENGTH } from './matchers/grammar.js';
export { exposureOf, type Exposure } from './exposure.js';
export { IGNORE_ANNOTATION, ignoredRules } from './ignored.js';
export {
  apiGroup,
  isClusterScoped,
  isKind,
  isRouteObject,
  miswrittenKind,
  ROUTE_KINDS,
  ROUTING_KINDS,
} from './kinds.js';
export { ACCESS_WORDS, accessOf, type Access, type AccessLevel } from './access.js';
export {
  limitsAddresses,
  protectionOf,
  servingBindings,
  stepsOn,
  unknownBeyond,
  type Protection,
} from './protection.js';
export { isServed, takesPlainHttp } from './ranking.js';
export { honoursNginx } from './readers/nginx-annotations.js';
export { faultsOf, routesOf } from './readers/index.js';
export type {
  Backend,
  Binding,
  Fault,
  FaultCode,
  Middleware,
  Place,
  Route,
  RouteReference,
  Scheme,
} from './route.js';
export type { TraefikSettings } from './settings/stated.js';
export { hiddenTraefik, isTraefikOpen, traefiksOf } from './settings/traefiks.js';
export { traefikWorkloads, type TraefikWorkload } from './settings/workloads.js';
export { describeShadow, shadowsOf, type Shadow } from './shadows.js';
export { tlsSecretsOf, type TlsSecret } from './tls-secrets.js';
export {
  entrypointNamed,
  entrypointsOf,
  reachedBindings,
  usualEntrypoint,
} from './traefik/entrypoints.js';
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
export { fluxApiOf, fluxOf, STRICT_SINCE } from './flux.js';
export { isAddress } from './matchers/addresses.js';

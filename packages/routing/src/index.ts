export { describeMatch, describeTarget, urlOf } from './describe.js';
export { exposureOf, type Exposure } from './exposure.js';
export { ROUTING_KINDS } from './model/inventory.js';
export type { Backend, Fault, FaultCode, Middleware, Route, Scheme } from './model/route.js';
export { routesOf } from './model/routes.js';
export { entrypointsOf } from './traefik/entrypoints.js';
export { isTraefiks, type TraefikSettings } from './traefik/settings.js';
export { describeShadow, shadowsOf, type Shadow } from './traefik/shadows.js';
export { tlsSecretsOf, type TlsSecret } from './tls-secrets.js';

import type { Resource } from '@ws-shared/manifests';
import type { FieldPath } from '@ws-shared/problems';

export type Scheme = 'http' | 'https';
export type PathType = 'Exact' | 'Prefix' | 'ImplementationSpecific' | 'RegularExpression';

export type FaultCode =
  | 'resource-backend'
  | 'default-backend-ignored'
  | 'matches-nothing'
  | 'unreadable-annotation'
  | 'bare-middleware'
  | 'missing-middleware'
  | 'no-such-port'
  | 'no-backend'
  | 'unsupported-filter'
  | 'not-admitted'
  | 'no-reference-grant';

/** Why a route does not do what it says. */
export interface Fault {
  code: FaultCode;
  field: FieldPath;
  message: string;
  fix: string;
}

export interface Backend {
  /** `Service`, or the kind of another object. */
  kind: string;
  name: string;
  namespace: string;
  port?: number | string;
  /** Its share among an HTTPRoute rule's backends. */
  weight: number;
  /** Traefik answers this backend's share with 500. */
  fault?: Fault;
}

export interface Middleware {
  /** Traefik's name for it, such as `shop-sso@kubernetescrd`. */
  reference: string;
  /** Such as `forwardAuth`. Absent when the Middleware is not among the resources. */
  type?: string;
  /** The addresses that it lets through, itself or as a chain. */
  allowList?: string[];
  /** Itself or the links of its chain, where they are not among the resources. */
  unresolved: string[];
}

/** What an HTTPRoute asks of a request besides its host and path. */
export interface Condition {
  on: 'method' | 'header' | 'query';
  name: string;
  value: string;
  isPattern: boolean;
}

export interface Attachment {
  namespace: string;
  name: string;
  listener?: string;
  /** The listener's port. Absent when the Gateway is not among the resources. */
  port?: number;
  /** The listener's own hostname. */
  hostname?: string;
}

/** One host and path of an Ingress, or of an HTTPRoute on one listener. */
export interface Route {
  kind: 'Ingress' | 'HTTPRoute';
  /** The very object that was passed in, so it can key a map. */
  resource: Resource;
  /** The path entry, `defaultBackend` or match within the resource. */
  field: FieldPath;
  /** `default` when the resource names none. */
  namespace: string;
  /** Empty for every host; `*.example.com` for a wildcard. */
  host: string;
  path: string;
  pathType: PathType;
  conditions: Condition[];
  isDefaultBackend: boolean;
  className?: string;
  /** Whose class it has. `unknown` when the class is not among the resources and its name is no clue. */
  controller: 'traefik' | 'other' | 'unknown';
  gateway?: Attachment;
  /** Empty for every entrypoint, and for an HTTPRoute, whose listener decides. */
  entrypoints: string[];
  /** The one scheme that it answers. Absent when that is up to the entrypoint. */
  scheme?: Scheme;
  /** Present when it is meant for HTTPS. Without a Secret, Traefik picks a certificate. */
  tls?: { secretName?: string; /** Of a Gateway's Secret. */ secretNamespace?: string };
  middlewares: Middleware[];
  /** One for an Ingress; none for a redirect. */
  backends: Backend[];
  redirect?: { status: number; scheme?: string; hostname?: string; port?: number };
  /** Traefik's priority, where the resource settles it; otherwise its rule's length decides. */
  priority?: number;
  /** The matcher that an annotation chose for ImplementationSpecific paths. */
  pathMatcher?: string;
  /** Traefik leaves the route out, so its requests go to the next match. */
  dropped?: Fault;
  /** Traefik takes its requests and answers each with an error. */
  failing?: { status: number; fault: Fault };
}

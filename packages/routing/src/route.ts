import type { Resource } from '@ws-shared/manifests';
import type { FieldPath } from '@ws-shared/problems';
import type { Role } from './guards/plugins.js';
import type { Alternative } from './matchers/rules.js';
import type { Deployed, Lookup, Reference } from './snapshot/index.js';
import type { Traefik } from './traefik/traefik.js';

export type Scheme = 'http' | 'https';
export type PathType = 'Exact' | 'Prefix' | 'ImplementationSpecific' | 'RegularExpression';

/** A field of a deployed object. */
export interface Place {
  subject: Deployed;
  path: FieldPath;
  /** Narrows the field to a host's suffix, or to one item of a comma-separated annotation. */
  part?: 'suffix' | number;
}

/** A reference from a route, or from an object on its way, and what it leads to. */
export interface RouteReference extends Reference, Place {
  lookup: Lookup;
}

export type FaultCode =
  // The object that is referred to is absent. These faults have a `reference`.
  | 'missing-service'
  | 'missing-middleware'
  | 'missing-secret'
  | 'missing-tls-option'
  | 'missing-parent'
  | 'missing-gateway'
  | 'missing-transport'
  // A reference that cannot resolve
  | 'bare-middleware'
  | 'missing-file-middleware'
  | 'bare-tls-option'
  | 'no-such-port'
  // Gateway API
  | 'not-admitted'
  | 'no-reference-grant'
  | 'listener-port'
  | 'unsupported-filter'
  // What the API server accepts and Traefik does not serve
  | 'resource-backend'
  | 'default-backend-ignored'
  | 'matches-nothing'
  | 'no-backend'
  | 'unsupported-backend'
  | 'unreadable-annotation'
  | 'invalid-rule'
  | 'unread-rule'
  | 'unmet-rule'
  | 'invalid-route'
  | 'invalid-middleware'
  | 'name-collision'
  // What this Traefik lacks or forbids
  | 'old-api-group'
  | 'not-watched'
  | 'unknown-entrypoint'
  | 'unknown-cert-resolver'
  | 'cross-namespace'
  | 'external-name';

/** Why a route does not do what it says. Routes with one cause share one Fault object. */
export interface Fault extends Place {
  code: FaultCode;
  message: string;
  fix: string;
  /** The fault rests on an assumed setting, or on the mere absence of an object. */
  isUnproven?: true;
  reference?: RouteReference;
}

/** A step between the router and the backend: a Middleware, or a filter of an HTTPRoute. */
export interface Middleware {
  /** Traefik's name for it, such as `shop-sso@kubernetescrd`, or a filter's type. */
  reference: string;
  /** Where the route names the middleware. Missing for one that an entrypoint adds. */
  place?: Place;
  /** The Middleware object. */
  deployed?: Deployed;
  /**
   * The middleware's type, such as `forwardAuth` or `URLRewrite`. Missing when it is not among the
   * resources.
   */
  type?: string;
  role?: Role;
  /** The fields under `type`. */
  settings: Record<string, unknown>;
  /** The links of a chain. */
  links: Middleware[];
  /** The addresses that it lets through, itself or as a chain. */
  allowList?: string[];
  /** The names of the middleware, or of the links of its chain, that are not among the resources. */
  unresolved: string[];
  /** Why Traefik cannot build the middleware. */
  fault?: Fault;
}

export interface Backend {
  /** `Service`, or the kind of another object. A TraefikService that is here gives its members. */
  kind: string;
  name: string;
  namespace: string;
  port?: number | string;
  /** The backend's share of the requests is this weight's part of the sum of all weights. */
  weight: number;
  /** The map that names it and its port, in the route or in a TraefikService. */
  place: Place;
  /** The Service, if it is here. */
  service?: Deployed;
  /** The middlewares that only this backend's share of the requests goes through. */
  middlewares: Middleware[];
  /** Traefik's name for it, which must be unique. */
  traefikName?: string;
  /** Other Services with the same `traefikName`. Any one of them may get the requests. */
  namesakes?: Backend[];
  /** Traefik answers this backend's share of an HTTPRoute with 500. */
  fault?: Fault;
}

export interface Attachment {
  namespace: string;
  name: string;
  listener?: string;
  /** The listener's port. Missing when the Gateway is not among the resources. */
  port?: number;
  /** The listener's own hostname. */
  hostname?: string;
  /** The Gateways, itself included, as `namespace/name`, that its Traefik serves on the same entrypoint. */
  sharesPortWith?: string[];
}

/** A route on one entrypoint. */
export interface Binding {
  entrypoint: string;
  /** A router answers HTTP or HTTPS, never both. Missing when the manifests do not tell which. */
  scheme?: Scheme;
  /** The entrypoint's own middlewares, which run first. */
  middlewares: Middleware[];
  /** The route's own TLS options, or else the entrypoint's. Missing for the default ones. */
  tlsOptions?: TlsOptions;
  /** Traefik leaves the route out on this entrypoint. */
  dropped?: Fault;
}

export interface TlsOptions {
  /** Traefik's name for the options. */
  name: string;
  deployed?: Deployed;
  /** The options demand a client certificate. */
  verifiesClient: boolean;
  fault?: Fault;
}

/**
 * One host and path of an object, on one Traefik and, in Gateway API, on one listener. A rule with
 * alternative hosts or paths gives a route for each.
 */
export interface Route {
  /** One of `ROUTE_KINDS`. */
  kind: string;
  /** Requests are simulated only for `http`. The others are listed, and their references checked. */
  protocol: 'http' | 'grpc' | 'tls' | 'tcp' | 'udp';
  deployed: Deployed;
  /** `deployed.resource`. */
  resource: Resource;
  /** The path entry, `defaultBackend`, match or route within the resource. */
  field: FieldPath;
  /** Where its host is written, or `field` if it names none. */
  hostField: FieldPath;
  /** `default` when the resource names none. */
  namespace: string;

  /** A request must meet its host, its path and its conditions. */
  matcher: Alternative;
  /** Empty for every host; `*.example.com` for a wildcard, or for a pattern with that ending. */
  host: string;
  path: string;
  pathType: PathType;
  isDefaultBackend: boolean;
  /** The priority that the resource sets, or that follows from an HTTPRoute's match. */
  priority?: number;
  /** Where Traefik ranks it: `priority`, or else the length of its rule. */
  rank: number;
  /** A later entry of the same object has the same rule, and takes its place. */
  replacedBy?: Route;
  /**
   * The route above this one, for an IngressRoute with `parentRefs`. The parent matches first, and
   * runs its middlewares.
   */
  parent?: Route;
  children: Route[];

  className?: string;
  /** Whose class it has. `unknown` when the class is not among the resources and its name is no clue. */
  controller: 'traefik' | 'other' | 'unknown';
  /** Present when `controller` is `traefik`. */
  traefik?: Traefik;
  /** Present for an Ingress that Traefik reads as ingress-nginx would. */
  provider?: 'kubernetesIngressNGINX';
  /** An annotation of ingress-nginx that makes routers for its host which are not simulated. */
  notSimulated?: string;
  gateway?: Attachment;
  /**
   * The entrypoints as they are written. Empty for the default ones, and in Gateway API, where the
   * listener decides.
   */
  entrypoints: string[];
  /** The entrypoints that it is on. Empty for another controller's route. */
  bindings: Binding[];
  /** The one scheme that it asks for. Missing when that is up to the entrypoint. */
  scheme?: Scheme;
  /** Present when it is meant for HTTPS. Without a Secret, Traefik picks a certificate. */
  tls?: {
    secretName?: string;
    /** The namespace of a Gateway's Secret. */
    secretNamespace?: string;
    /** Where the Secret is named. */
    place?: Place;
    certResolver?: string;
    isPassthrough?: boolean;
  };

  /** The route's Middlewares. `steps` has an HTTPRoute's other filters too. */
  middlewares: Middleware[];
  steps: Middleware[];
  /** What another controller's annotations and policies put in front of it. These are not simulated. */
  guards: Middleware[];
  /** The backends that get a share of its requests. A redirect filter or a parent has none. */
  backends: Backend[];
  /** An HTTPRoute's redirect filter. */
  redirect?: { status: number; scheme?: string; hostname?: string; port?: number };

  /** Every reference on its way, through chains and TraefikServices. */
  references: RouteReference[];
  /** Every fault on its way, whatever its effect. */
  faults: Fault[];
  /** Traefik leaves the route out, so its requests go to the next match. */
  dropped?: Fault;
  /**
   * Traefik makes a router for the route, if only a broken one. Even that sets its host's TLS
   * options.
   */
  hasRouter: boolean;
  /** Traefik takes its requests and answers each with an error. */
  failing?: { status: number; fault: Fault };
}

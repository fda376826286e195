// Written by `npm run generate` from packages/core/src/values/schema.ts.

/** The values of the chart `traefik-ingress`. */
export interface Values {
  /** The port of an entry that gives none. Default `name: http`. */
  defaultServicePort?: {
    /** Port name. On an Ingress it wins over `number`. */
    name?: string | null;
    /** Port number. Gateway API needs it. */
    number?: number | null;
  } | null;
  defaultIngress?: {
    /** IngressClass. Default `traefik`; `""` for none. */
    className?: string | null;
    /** Default `/`; `""` for none, with `ImplementationSpecific`. */
    path?: string | null;
    /** Default `Prefix`. */
    pathType?: 'Prefix' | 'Exact' | 'ImplementationSpecific' | null;
    /** `public` adds a host under the public suffix. Default `internal`. */
    accessPattern?: 'internal' | 'public' | null;
  } | null;
  domains?: {
    /** Suffix of internal hosts. Required. */
    localDomainSuffix?: string | null;
    /** Suffix of public hosts. */
    publicDomainSuffix?: string | null;
  } | null;
  tls?: {
    /** Serve HTTPS. Default `false`. */
    enabled?: boolean | null;
    /** A cert-manager ClusterIssuer. */
    issuer?: string | null;
    /** A cert-manager Issuer in the Ingress's namespace. */
    namespacedIssuer?: string | null;
    /** A TLS Secret that you provide. */
    existingSecret?: string | null;
    /** Use the Secrets that `ws-shared certs` makes. */
    selfSigned?: boolean | null;
  } | null;
  traefik?: {
    router?: {
      /** Default `websecure` with TLS and `web` without; `""` for every entrypoint. */
      entrypoints?: string | null;
      /** Default `true` with TLS and unset without; `""` leaves it unset. */
      tls?: true | false | 'true' | 'false' | '' | null;
      /** Middlewares to apply. An entry's follow the root's; `[]` drops the root's. */
      middlewares?: readonly string[] | null;
      /** Traefik's router priority. */
      priority?: number | null;
    } | null;
    /** More annotations, with their full keys. */
    annotations?: Record<string, string | number | boolean | null> | null;
  } | null;
  /** Merged key by key; `null` drops an inherited key. */
  annotations?: Record<string, string | number | boolean | null> | null;
  /** Merged key by key; `null` drops an inherited key. */
  labels?: Record<string, string | boolean | null> | null;
  sso?: {
    /** Send requests through single sign-on. Default `false`. */
    enabled?: boolean | null;
    /** The forward-auth address. */
    address?: string | null;
    /** Pass `X-Forwarded-*` headers on to that address. */
    trustForwardHeader?: boolean | null;
    /** Headers to copy from its answer. */
    authResponseHeaders?: readonly string[] | null;
  } | null;
  confineInternal?: {
    /** Serve internal hosts on these entrypoints only. */
    entrypoints?: string | null;
    /** Serve internal hosts to these addresses only. */
    allowList?: readonly string[] | null;
  } | null;
  gateway?: {
    /** Write HTTPRoutes in place of Ingresses. Default `false`. */
    enabled?: boolean | null;
    /** The Gateways' namespace. Default `traefik`. */
    namespace?: string | null;
    /** The Gateway of internal hosts. Default `internal`. */
    internalName?: string | null;
    /** The Gateway of public hosts. Default `public`. */
    publicName?: string | null;
  } | null;
  /** One entry for each Ingress. */
  ingresses?:
    | readonly {
        service: {
          /** The Service that gets the requests. */
          name: string;
          /** Default: the release's; `""` for none. */
          namespace?: string | null;
          /** Default: `defaultServicePort`. */
          port?: {
            /** Port name. On an Ingress it wins over `number`. */
            name?: string | null;
            /** Port number. Gateway API needs it. */
            number?: number | null;
          } | null;
        };
        /** The port of an entry that gives none. Default `name: http`. */
        defaultServicePort?: {
          /** Port name. On an Ingress it wins over `number`. */
          name?: string | null;
          /** Port number. Gateway API needs it. */
          number?: number | null;
        } | null;
        defaultIngress?: {
          /** IngressClass. Default `traefik`; `""` for none. */
          className?: string | null;
          /** Default `/`; `""` for none, with `ImplementationSpecific`. */
          path?: string | null;
          /** Default `Prefix`. */
          pathType?: 'Prefix' | 'Exact' | 'ImplementationSpecific' | null;
          /** `public` adds a host under the public suffix. Default `internal`. */
          accessPattern?: 'internal' | 'public' | null;
        } | null;
        domains?: {
          /** Suffix of internal hosts. Required. */
          localDomainSuffix?: string | null;
          /** Suffix of public hosts. */
          publicDomainSuffix?: string | null;
          /** The host's name before the suffix. Default: the Service's. */
          name?: string | null;
          /** Goes before that name; `"*"` makes a wildcard. */
          subdomain?: string | null;
          /** Full host names in place of the derived ones; `""` is a rule for any host. */
          hosts?: readonly string[] | null;
        } | null;
        tls?: {
          /** Serve HTTPS. Default `false`. */
          enabled?: boolean | null;
          /** A cert-manager ClusterIssuer. */
          issuer?: string | null;
          /** A cert-manager Issuer in the Ingress's namespace. */
          namespacedIssuer?: string | null;
          /** A TLS Secret that you provide. */
          existingSecret?: string | null;
          /** Use the Secrets that `ws-shared certs` makes. */
          selfSigned?: boolean | null;
          /** Default: derived from the name and suffix; `""` with no TLS mode for Traefik's default certificate. */
          secretName?: string | null;
          /** The certificate's hosts. Default: all. */
          hosts?: readonly string[] | null;
          /** The Ingress's `spec.tls` as written, in place of `hosts` and `secretName`. */
          certificates?:
            | readonly {
                /** Its hosts. Default: none. */
                hosts?: readonly string[] | null;
                /** Its Secret. Default: none. */
                secretName?: string | null;
              }[]
            | null;
        } | null;
        traefik?: {
          router?: {
            /** Default `websecure` with TLS and `web` without; `""` for every entrypoint. */
            entrypoints?: string | null;
            /** Default `true` with TLS and unset without; `""` leaves it unset. */
            tls?: true | false | 'true' | 'false' | '' | null;
            /** Middlewares to apply. An entry's follow the root's; `[]` drops the root's. */
            middlewares?: readonly string[] | null;
            /** Traefik's router priority. */
            priority?: number | null;
          } | null;
          /** More annotations, with their full keys. */
          annotations?: Record<string, string | number | boolean | null> | null;
        } | null;
        /** Merged key by key; `null` drops an inherited key. */
        annotations?: Record<string, string | number | boolean | null> | null;
        /** Merged key by key; `null` drops an inherited key. */
        labels?: Record<string, string | boolean | null> | null;
        sso?: {
          /** Send requests through single sign-on. Default `false`. */
          enabled?: boolean | null;
          /** The forward-auth address. */
          address?: string | null;
          /** Pass `X-Forwarded-*` headers on to that address. */
          trustForwardHeader?: boolean | null;
          /** Headers to copy from its answer. */
          authResponseHeaders?: readonly string[] | null;
        } | null;
        confineInternal?: {
          /** Serve internal hosts on these entrypoints only. */
          entrypoints?: string | null;
          /** Serve internal hosts to these addresses only. */
          allowList?: readonly string[] | null;
        } | null;
        gateway?: {
          /** Write HTTPRoutes in place of Ingresses. Default `false`. */
          enabled?: boolean | null;
          /** The Gateways' namespace. Default `traefik`. */
          namespace?: string | null;
          /** The Gateway of internal hosts. Default `internal`. */
          internalName?: string | null;
          /** The Gateway of public hosts. Default `public`. */
          publicName?: string | null;
        } | null;
        ingress?: {
          /** Default `<service>-ingress`. */
          name?: string | null;
          /** IngressClass. Default `traefik`; `""` for none. */
          className?: string | null;
          /** Default `/`; `""` for none, with `ImplementationSpecific`. */
          path?: string | null;
          /** Default `Prefix`. */
          pathType?: 'Prefix' | 'Exact' | 'ImplementationSpecific' | null;
          /** `public` adds a host under the public suffix. Default `internal`. */
          accessPattern?: 'internal' | 'public' | null;
          /** Several paths, in place of `path`. */
          paths?:
            | readonly {
                /** Default: the entry's. */
                path?: string | null;
                /** Default: the entry's. */
                pathType?: 'Prefix' | 'Exact' | 'ImplementationSpecific' | null;
                /** Serve this path on one of `domains.hosts` only. */
                host?: string | null;
                service?: {
                  /** Default: the entry's Service. */
                  name?: string | null;
                  /** Another namespace than the route's. Gateway API only. */
                  namespace?: string | null;
                  /** Default: the entry's port. */
                  port?: {
                    /** Port name. On an Ingress it wins over `number`. */
                    name?: string | null;
                    /** Port number. Gateway API needs it. */
                    number?: number | null;
                  } | null;
                } | null;
                /** An object in place of a Service. Traefik does not serve these. */
                resource?: {
                  /** The object's API group. */
                  apiGroup?: string | null;
                  /** The object's kind. */
                  kind: string;
                  /** The object's name. */
                  name: string;
                } | null;
              }[]
            | null;
          /** For requests that match no rule. Traefik ignores it beside rules. */
          defaultBackend?: {
            service?: {
              /** Default: the entry's Service. */
              name?: string | null;
              /** Another namespace than the route's. Gateway API only. */
              namespace?: string | null;
              /** Default: the entry's port. */
              port?: {
                /** Port name. On an Ingress it wins over `number`. */
                name?: string | null;
                /** Port number. Gateway API needs it. */
                number?: number | null;
              } | null;
            } | null;
            /** An object in place of a Service. Traefik does not serve these. */
            resource?: {
              /** The object's API group. */
              apiGroup?: string | null;
              /** The object's kind. */
              kind: string;
              /** The object's name. */
              name: string;
            } | null;
          } | null;
        } | null;
      }[]
    | null;
  /** IngressClasses to create. */
  ingressClasses?:
    | readonly {
        /** The class's name. */
        name: string;
        /** Default `traefik.io/ingress-controller`. */
        controller?: string | null;
        /** Make it the class of Ingresses that name none. */
        default?: boolean | null;
        /** A cluster-scoped object with the controller's settings. */
        parameters?: {
          /** The object's API group. */
          apiGroup?: string | null;
          /** The object's kind. */
          kind: string;
          /** The object's name. */
          name: string;
        } | null;
      }[]
    | null;
  /** Helm's values shared between charts. Not read. */
  global?: Record<string, unknown> | null;
}

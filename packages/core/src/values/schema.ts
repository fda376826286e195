import * as z from 'zod';
import { optional, section } from '../checking.js';
import * as names from './names.js';

const pathType = z.enum(['Prefix', 'Exact', 'ImplementationSpecific']);

const port = section({
  name: names.portName.describe('Port name. On an Ingress it wins over `number`.'),
  number: z.int().min(1).max(65535).describe('Port number. Gateway API needs it.'),
});

const resource = z.strictObject({
  ...optional({ apiGroup: names.objectName.describe("The object's API group.") }),
  kind: names.kindName.describe("The object's kind."),
  name: names.objectName.describe("The object's name."),
});

const backendFields = {
  service: section({
    name: names.serviceName.describe("Default: the entry's Service."),
    namespace: names.dnsLabel.describe("Another namespace than the route's. Gateway API only."),
    port: port.describe("Default: the entry's port."),
  }),
  resource: resource.describe('An object in place of a Service. Traefik does not serve these.'),
};

// No number in a label and no fraction anywhere: YAML reads the version 1.10 as 1.1, and 1.0 as 1.
const annotations = z.record(
  names.metadataKey,
  z.union([z.string(), z.int(), z.boolean(), z.null()], {
    error: 'must be text, a whole number, true or false',
  }),
);
const labels = z.record(
  names.metadataKey,
  z.union([names.labelValue, z.boolean(), z.null()], { error: 'must be text, true or false' }),
);

const routeFields = {
  className: names.objectNameOrEmpty.describe('IngressClass. Default `traefik`; `""` for none.'),
  path: names.urlPathOrEmpty.describe('Default `/`; `""` for none, with `ImplementationSpecific`.'),
  pathType: pathType.describe('Default `Prefix`.'),
  accessPattern: z
    .enum(['internal', 'public'])
    .describe('`public` adds a host under the public suffix. Default `internal`.'),
};

const domainFields = {
  localDomainSuffix: names.domainOrEmpty.describe('Suffix of internal hosts. Required.'),
  publicDomainSuffix: names.domainOrEmpty.describe('Suffix of public hosts.'),
};

const tlsFields = {
  enabled: z.boolean().describe('Serve HTTPS. Default `false`.'),
  issuer: names.objectNameOrEmpty.describe('A cert-manager ClusterIssuer.'),
  namespacedIssuer: names.objectNameOrEmpty.describe(
    "A cert-manager Issuer in the Ingress's namespace.",
  ),
  existingSecret: names.objectNameOrEmpty.describe('A TLS Secret that you provide.'),
  selfSigned: z.boolean().describe('Use the Secrets that `ws-shared certs` makes.'),
};

/** What an entry inherits from the root and may override. */
const inheritedFields = {
  defaultServicePort: port.describe('The port of an entry that gives none. Default `name: http`.'),
  defaultIngress: section(routeFields),
  domains: section(domainFields),
  tls: section(tlsFields),
  traefik: section({
    router: section({
      entrypoints: names.entrypoints.describe(
        'Default `websecure` with TLS and `web` without; `""` for every entrypoint.',
      ),
      tls: z
        .literal([true, false, 'true', 'false', ''])
        .describe('Default `true` with TLS and unset without; `""` leaves it unset.'),
      middlewares: z
        .array(names.middlewareName)
        .describe("Middlewares to apply. An entry's follow the root's; `[]` drops the root's."),
      priority: z
        .int()
        .min(1)
        .max(2 ** 31 - 1)
        .describe("Traefik's router priority."),
    }),
    annotations: annotations.describe('More annotations, with their full keys.'),
  }),
  annotations: annotations.describe('Merged key by key; `null` drops an inherited key.'),
  labels: labels.describe('Merged key by key; `null` drops an inherited key.'),
  sso: section({
    enabled: z.boolean().describe('Send requests through single sign-on. Default `false`.'),
    address: names.httpUrl.describe('The forward-auth address.'),
    trustForwardHeader: z.boolean().describe('Pass `X-Forwarded-*` headers on to that address.'),
    authResponseHeaders: z.array(names.headerName).describe('Headers to copy from its answer.'),
  }),
  confineInternal: section({
    entrypoints: names.entrypoints.describe('Serve internal hosts on these entrypoints only.'),
    allowList: z.array(names.ipRange).describe('Serve internal hosts to these addresses only.'),
  }),
  gateway: section({
    enabled: z.boolean().describe('Write HTTPRoutes in place of Ingresses. Default `false`.'),
    namespace: names.dnsLabel.describe("The Gateways' namespace. Default `traefik`."),
    internalName: names.objectName.describe('The Gateway of internal hosts. Default `internal`.'),
    publicName: names.objectName.describe('The Gateway of public hosts. Default `public`.'),
  }),
};

const pathEntry = section({
  path: names.urlPathOrEmpty.describe("Default: the entry's."),
  pathType: pathType.describe("Default: the entry's."),
  host: names.hostName.describe('Serve this path on one of `domains.hosts` only.'),
  ...backendFields,
});

const certificate = section({
  hosts: z.array(names.hostName).min(1).describe('Its hosts. Default: none.'),
  secretName: names.objectName.describe('Its Secret. Default: none.'),
});

const entry = z.strictObject({
  service: z.strictObject({
    name: names.serviceName.describe('The Service that gets the requests.'),
    ...optional({
      namespace: names.dnsLabelOrEmpty.describe('Default: the release\'s; `""` for none.'),
      port: port.describe('Default: `defaultServicePort`.'),
    }),
  }),
  ...optional({
    ...inheritedFields,
    ingress: section({
      name: names.objectNameOrEmpty.describe('Default `<service>-ingress`.'),
      ...routeFields,
      paths: z.array(pathEntry).describe('Several paths, in place of `path`.'),
      defaultBackend: section(backendFields).describe(
        'For requests that match no rule. Traefik ignores it beside rules.',
      ),
    }),
    domains: section({
      ...domainFields,
      name: names.hostPrefix.describe("The host's name before the suffix. Default: the Service's."),
      subdomain: names.hostPrefix.describe('Goes before that name; `"*"` makes a wildcard.'),
      hosts: z
        .array(names.hostNameOrEmpty)
        .min(1)
        .describe('Full host names in place of the derived ones; `""` is a rule for any host.'),
    }),
    tls: section({
      ...tlsFields,
      secretName: names.objectNameOrEmpty.describe(
        'Default: derived from the name and suffix; `""` with no TLS mode for Traefik\'s default certificate.',
      ),
      hosts: z.array(names.hostName).min(1).describe("The certificate's hosts. Default: all."),
      certificates: z
        .array(certificate)
        .min(1)
        .describe("The Ingress's `spec.tls` as written, in place of `hosts` and `secretName`."),
    }),
  }),
});

const ingressClass = z.strictObject({
  name: names.objectName.describe("The class's name."),
  ...optional({
    controller: names.controllerName.describe('Default `traefik.io/ingress-controller`.'),
    default: z.boolean().describe('Make it the class of Ingresses that name none.'),
    parameters: resource.describe("A cluster-scoped object with the controller's settings."),
  }),
});

/** The root values that an environment may set. */
export const environmentValuesSchema = section(inheritedFields);

export const valuesSchema = section({
  ...inheritedFields,
  ingresses: z.array(entry).describe('One entry for each Ingress.'),
  ingressClasses: z.array(ingressClass).describe('IngressClasses to create.'),
  global: z.looseObject({}).describe("Helm's values shared between charts. Not read."),
});

export type MetadataValue = string | number | boolean | null;
export type EnvironmentValues = z.output<typeof environmentValuesSchema>;
export type Values = z.output<typeof valuesSchema>;
export type Entry = z.output<typeof entry>;
export type PathEntry = z.output<typeof pathEntry>;
export type Certificate = z.output<typeof certificate>;
export type Port = z.output<typeof port>;
export type IngressClassValues = z.output<typeof ingressClass>;

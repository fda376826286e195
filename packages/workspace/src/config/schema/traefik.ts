import { section } from '@ws-shared/core/checking';
import * as z from 'zod';

export const name = z.string().min(1);
export const portNumber = z.int().min(1).max(65535);

const redirect = z.strictObject({
  to: name.describe('An entrypoint, or `:port`.'),
  scheme: z.enum(['http', 'https']).nullish().describe('Default `https`.'),
  permanent: z.boolean().nullish().describe('Default `true`.'),
});

const entrypoint = section({
  port: portNumber.describe('The port that Traefik listens on, which Gateway listeners name.'),
  exposedPort: portNumber.describe('The port of its Service, which URLs name.'),
  tls: z
    .boolean()
    .describe('It terminates TLS for all its routes. Default: only `websecure` does.'),
  certResolver: name.describe('The certificate resolver of routes without TLS settings.'),
  asDefault: z.boolean().describe('Routes that name no entrypoint are only on those marked so.'),
  middlewares: z
    .array(name)
    .describe('Run first for all its routes, by names such as `auth-login@kubernetescrd`.'),
  redirect: z
    .union([redirect, z.literal(false)], { error: 'must be a map with "to", or false' })
    .describe('Where it sends every request. `false` for nowhere.'),
});

const PROVIDERS = [
  'kubernetesIngress',
  'kubernetesCRD',
  'kubernetesGateway',
  'kubernetesIngressNGINX',
  'file',
] as const;

const settings = {
  version: z
    .string()
    .regex(/^v?[23]\.\d+(?:\.\d+)?$/, 'must be a version of Traefik 2 or 3, such as "3.6"')
    .describe('Such as `"3.6"` or `3.6.12`.'),
  providers: z
    .array(z.enum(PROVIDERS))
    .describe('All that are switched on, such as `kubernetesCRD`.'),
  ingressClass: z.string().describe('The `ingressClass` of its providers; `""` for none.'),
  allowCrossNamespace: z.boolean().describe("Traefik's own kinds may refer to other namespaces."),
  allowExternalNameServices: z.boolean().describe('A backend may be an ExternalName Service.'),
  defaultRuleSyntax: z.enum(['v2', 'v3']).describe('Of rules that name no syntax.'),
  precedence: z.array(name).describe('Providers, of which the first wins at equal priority.'),
  certResolvers: z.array(name).describe('All its certificate resolvers.'),
  plugins: z.array(name).describe('All its plugins.'),
  roles: z
    .record(name, z.enum(['authentication', 'allow-list', 'other']))
    .describe('What a plugin, or a middleware such as `sso@file`, is for, by its name.'),
};

const strictPrefixMatching = z
  .boolean()
  .describe('Whether Traefik runs with `strictPrefixMatching`.');
const entrypoints = z
  .record(name, entrypoint.nullable())
  .describe("Traefik's entrypoints by name, where they differ from what is read or assumed.");
const classes = z
  .array(name)
  .describe('Ingress and Gateway classes of Traefik that lack "traefik" in their names.');

export const traefikFields = {
  strictPrefixMatching,
  entrypoints,
  traefikClasses: classes,
  traefik: section(settings).describe(
    "More of Traefik's settings. Each wins over what is read from the cluster's units.",
  ),
  traefiks: z
    .record(name, section({ ...settings, strictPrefixMatching, entrypoints, classes }).nullable())
    .describe(
      'The settings of one Traefik among several, by the name that `doctor` shows. A new name adds one.',
    ),
};

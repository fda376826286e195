// What `ws-shared.yaml` states about Traefik. It wins over what is read.
import type {
  Entrypoint,
  Origin,
  Provider,
  ProviderName,
  SettingName,
  Traefik,
} from '../traefik/traefik.js';

type Stated<Fields> = { [Key in keyof Fields]?: Fields[Key] | null };

export type StatedEntrypoint = Stated<
  Pick<
    Entrypoint,
    'port' | 'exposedPort' | 'tls' | 'asDefault' | 'middlewares' | 'certResolver'
  > & {
    redirect: false | ({ to: string } & Stated<{ scheme: string; permanent: boolean }>);
  }
>;

export type StatedTraefik = Stated<
  Pick<
    Traefik,
    | 'version'
    | 'classes'
    | 'defaultRuleSyntax'
    | 'precedence'
    | 'certResolvers'
    | 'plugins'
    | 'roles'
  > &
    Pick<
      Provider,
      'ingressClass' | 'allowCrossNamespace' | 'allowExternalNameServices' | 'strictPrefixMatching'
    > & {
      providers: readonly (keyof Traefik['providers'])[];
      entrypoints: Record<string, StatedEntrypoint | null>;
    }
>;

/** An environment's keys. All but `traefiks` hold for each of its Traefiks. */
export interface TraefikSettings extends Pick<
  StatedTraefik,
  'strictPrefixMatching' | 'entrypoints'
> {
  /** Ingress and Gateway classes that are Traefik's although their names do not say so. */
  traefikClasses?: string[] | null;
  traefik?: StatedTraefik | null;
  traefiks?: Record<string, StatedTraefik | null> | null;
  values?: { defaultIngress?: { className?: string | null } | null };
}

const STATED: Origin = { from: 'stated', source: 'ws-shared.yaml' };

/** A key with nothing after it states nothing. */
function given<Fields extends object>(
  fields: Fields | null,
): { [Key in keyof Fields]: Exclude<Fields[Key], null> } {
  const entries = Object.entries(fields ?? {}).filter(([, value]) => (value ?? null) !== null);
  return Object.fromEntries(entries) as ReturnType<typeof given<Fields>>;
}

function statedEntrypoint(
  read: Entrypoint | undefined,
  stated: StatedEntrypoint | null,
): Entrypoint {
  const { redirect, ...rest } = given(stated);
  const entrypoint = { ...read, ...rest, origin: STATED };
  if (redirect === undefined) return entrypoint;
  return { ...entrypoint, redirect: redirect ? given(redirect) : undefined };
}

export function withStated(traefik: Traefik, settings: StatedTraefik | null): Traefik {
  const stated = given(settings);
  const { providers, entrypoints, classes = [], precedence, roles, ...others } = stated;
  const {
    ingressClass,
    allowCrossNamespace,
    allowExternalNameServices,
    strictPrefixMatching,
    ...plain
  } = others;
  const options: Partial<Record<ProviderName | string, Provider>> = {
    kubernetesIngress: given({ ingressClass, allowExternalNameServices, strictPrefixMatching }),
    kubernetesCRD: given({ ingressClass, allowExternalNameServices, allowCrossNamespace }),
  };
  const names = providers ?? (Object.keys(traefik.providers) as (keyof Traefik['providers'])[]);
  // Each entrypoint has an origin of its own, and stated classes only add to those that are read.
  const settingNames = Object.keys(stated)
    .filter((key) => !['entrypoints', 'classes', 'roles'].includes(key))
    .map((key) => (key === 'ingressClass' ? 'classes' : key) as SettingName);
  return {
    ...traefik,
    ...plain,
    precedence: precedence?.map((name) => name.toLowerCase()) ?? traefik.precedence,
    classes: [...traefik.classes, ...classes],
    ...(roles && {
      roles: {
        ...traefik.roles,
        ...Object.fromEntries(
          Object.entries(roles).map(([name, role]) => [name.toLowerCase(), role]),
        ),
      },
    }),
    providers: Object.fromEntries(
      names.map((name) => [name, { ...traefik.providers[name], ...options[name] }]),
    ),
    entrypoints: {
      ...traefik.entrypoints,
      ...Object.fromEntries(
        Object.entries(entrypoints ?? {}).map(([name, entrypoint]) => [
          name,
          statedEntrypoint(traefik.entrypoints[name], entrypoint),
        ]),
      ),
    },
    origins: {
      ...traefik.origins,
      ...Object.fromEntries(settingNames.map((name) => [name, STATED])),
    },
  };
}

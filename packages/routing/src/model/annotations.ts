import type { Resource } from '@ws-shared/manifests';
import { mapOf, wordOf } from './fields.js';
import type { Fault } from './route.js';

const PREFIX = 'traefik.ingress.kubernetes.io/router.';
const ANYTHING = /^/;
const BOOLEAN = /^(?:[01tTfF]|true|True|TRUE|false|False|FALSE)$/;

/** The keys that Traefik reads, in any case, and the values that it can parse. */
const READABLE: [key: RegExp, value: RegExp][] = [
  [/^(?:entrypoints|middlewares|rulesyntax|tls|observability)$/, ANYTHING],
  [
    /^pathmatcher$/,
    /^(?:|Path(?:Prefix|Regexp)?|[Pp]ath(?:prefix|regexp)?|PATH(?:PREFIX|REGEXP)?)$/,
  ],
  [/^priority$/, /^[-+]?\d+$/],
  [/^tls\.(?:certresolver|options|domains\.\d+\.(?:main|sans))$/, ANYTHING],
  [/^observability\.(?:accesslogs|metrics|tracing)$/, BOOLEAN],
  [/^observability\.traceverbosity$/, ANYTHING],
];

export interface RouterSettings {
  entrypoints: string[];
  middlewares: string[];
  tls: boolean;
  priority?: number;
  pathMatcher?: string;
  /** Why Traefik serves no path of the Ingress. */
  fault?: Fault;
}

function names(list = ''): string[] {
  return list.split(',').flatMap((name) => name.trim() || []);
}

function bareMiddleware(references: readonly string[]): Fault | undefined {
  const bare = references.find((reference) => !reference.includes('@'));
  if (bare === undefined) return undefined;
  return {
    code: 'bare-middleware',
    field: ['metadata', 'annotations', `${PREFIX}middlewares`],
    message: `middleware "${bare}" names no provider, so Traefik does not find it and drops the route`,
    fix: 'Write it as <namespace>-<name>@kubernetescrd.',
  };
}

export function routerSettingsOf(ingress: Resource): RouterSettings {
  const values = new Map<string, string>();
  let unreadable: Fault | undefined;
  for (const [annotation, given] of Object.entries(mapOf(ingress.metadata?.annotations))) {
    if (!annotation.startsWith(PREFIX)) continue;
    const key = annotation.slice(PREFIX.length).toLowerCase();
    const value = wordOf(given);
    values.set(key, value);
    if (READABLE.some(([known, valid]) => known.test(key) && valid.test(value))) continue;
    unreadable ??= {
      code: 'unreadable-annotation',
      field: ['metadata', 'annotations', annotation],
      message: `Traefik cannot read the annotation ${annotation}, so it ignores the whole Ingress`,
      fix: 'Correct or remove the annotation.',
    };
  }
  const middlewares = names(values.get('middlewares'));
  const tls = values.get('tls');
  const hasTlsDetail = [...values.keys()].some((key) => key.startsWith('tls.'));
  return {
    entrypoints: names(values.get('entrypoints')),
    middlewares,
    // An empty value switches it on too, and "1" or "yes" do not.
    tls: tls === undefined ? hasTlsDetail : /^(?:true)?$/i.test(tls),
    priority: Number(values.get('priority')) || undefined,
    pathMatcher: values.get('pathmatcher') || undefined,
    fault: unreadable ?? bareMiddleware(middlewares),
  };
}

import { listAt, textAt, type Resource } from '@ws-shared/manifests';
import { formatProblem, type FieldPath, type Problem } from '@ws-shared/problems';
import { check, type IsNewerKey } from '../checking.js';
import { valuesSchema, type Values } from '../values/schema.js';
import { nameProblems, routeProblems, type Named } from './guards/duplicates.js';
import { gatewayProblems } from './guards/gateway.js';
import { hostProblems } from './guards/hosts.js';
import { pathProblems } from './guards/paths.js';
import { middlewareProblems, tlsProblems } from './guards/protection.js';
import { entryWarnings } from './guards/warnings.js';
import { resolveEntry, type ResolvedEntry } from './resolve/entry.js';
import { groupHosts, type HostGroup } from './resolve/host-groups.js';
import type { Rendering } from './resources/common.js';
import { renderHttpRoutes, renderReferenceGrants } from './resources/http-route.js';
import { renderIngress, renderIngressClass } from './resources/ingress.js';
import { renderMiddlewares } from './resources/middleware.js';
import { ignoreSources, SourceNotes } from './sources.js';

export interface Rendered {
  /** Empty when there are problems. */
  resources: Resource[];
  problems: Problem[];
  warnings: Problem[];
}

/** A rendered resource, and what in the values made it so. */
export interface TracedResource {
  resource: Resource;
  /**
   * The path of the value that decides a field; of the whole entry where a default does. After a
   * host the path may go on with `suffix`, and after the middlewares annotation with a position.
   */
  source: (path: FieldPath) => FieldPath;
  /** Missing for an IngressClass. */
  entry?: {
    /** Its hosts are made from the suffixes, not spelled out. */
    derivesHosts: boolean;
    domains: { localDomainSuffix?: string; publicDomainSuffix?: string };
    /** The TLS Secrets that it expects from `ws-shared certs`. */
    selfSignedSecrets: string[];
  };
}

interface ReleaseOptions {
  namespace?: string;
  /** Keys of a newer chart are passed over, so the result lacks what they would add. */
  isNewerKey?: IsNewerKey;
}

function resolveEntries(
  root: Values,
  namespace: string,
): { entry: ResolvedEntry; groups: HostGroup[] }[] {
  return (root.ingresses ?? []).map((given, index) => {
    const entry = resolveEntry({ root, given, at: ['ingresses', index] }, namespace);
    return { entry, groups: groupHosts(entry) };
  });
}

function renderEntry(rendering: Rendering, groups: HostGroup[]): Resource[] {
  const routes = rendering.entry.settings.gateway.enabled
    ? [
        ...groups.flatMap((group) => renderHttpRoutes(rendering, group)),
        ...renderReferenceGrants(rendering),
      ]
    : groups.map((group) => renderIngress(rendering, group));
  return [...renderMiddlewares(rendering, groups), ...routes];
}

function entryProblems(entry: ResolvedEntry, groups: HostGroup[]): Problem[] {
  return [
    ...hostProblems(entry),
    ...pathProblems(entry),
    ...tlsProblems(entry),
    ...middlewareProblems(entry, groups),
    ...(entry.settings.gateway.enabled ? gatewayProblems(entry, groups) : []),
  ];
}

function distinct(problems: Problem[]): Problem[] {
  return [...new Map(problems.map((problem) => [formatProblem(problem), problem])).values()];
}

/** What the chart `traefik-ingress` makes of these values in a release of that namespace. */
export function renderValues(
  values: unknown,
  { namespace = 'default', isNewerKey }: ReleaseOptions = {},
): Rendered {
  const checked = check(valuesSchema, values ?? {}, isNewerKey);
  if (checked.problems) return { resources: [], problems: checked.problems, warnings: [] };

  const entries = resolveEntries(checked.value, namespace);
  const named: Named[] = [
    ...(checked.value.ingressClasses ?? []).map((ingressClass, index) => ({
      path: ['ingressClasses', index, 'name'],
      resources: [renderIngressClass(ingressClass)],
    })),
    ...entries.map(({ entry, groups }) => ({
      path: [...entry.at, 'ingress', 'name'],
      resources: renderEntry({ entry, note: ignoreSources }, groups),
    })),
  ];
  const problems = distinct([
    ...entries.flatMap(({ entry, groups }) => entryProblems(entry, groups)),
    ...nameProblems(named),
    ...routeProblems(entries),
  ]);
  return {
    resources: problems.length > 0 ? [] : named.flatMap(({ resources }) => resources),
    problems,
    warnings: entries.flatMap(({ entry }) => [...entryWarnings(entry)]),
  };
}

function describeEntry({ settings }: ResolvedEntry, resource: Resource): TracedResource['entry'] {
  const { hosts, localDomainSuffix, publicDomainSuffix } = settings.domains;
  const certificates = settings.tls.selfSigned ? listAt(resource, 'spec', 'tls') : [];
  return {
    derivesHosts: hosts === undefined,
    domains: {
      localDomainSuffix: localDomainSuffix || undefined,
      publicDomainSuffix: publicDomainSuffix || undefined,
    },
    selfSignedSecrets: certificates.flatMap((tls) => textAt(tls, 'secretName') ?? []),
  };
}

/**
 * The same resources, each with the source of its fields. Values that contradict each other are
 * not refused, since an older chart may have built them; values of the wrong shape give nothing.
 */
export function traceValues(
  values: unknown,
  { namespace = 'default' }: ReleaseOptions = {},
): TracedResource[] {
  // The chart has built these values, so a key that we do not know is one of a newer chart.
  const checked = check(valuesSchema, values ?? {}, () => true);
  if (checked.problems) return [];
  const notes = new SourceNotes();
  return [
    ...(checked.value.ingressClasses ?? []).map((ingressClass, index) => ({
      resource: renderIngressClass(ingressClass),
      source: () => ['ingressClasses', index],
    })),
    ...resolveEntries(checked.value, namespace).flatMap(({ entry, groups }) =>
      renderEntry({ entry, note: notes.note }, groups).map((resource) => ({
        resource,
        source: (path: FieldPath) => notes.find(resource, path) ?? entry.at,
        entry: describeEntry(entry, resource),
      })),
    ),
  ];
}

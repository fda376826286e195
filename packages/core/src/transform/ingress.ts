import { isRecord, type Resource } from '@ws-shared/manifests';
import type { FieldPath, Problem } from '@ws-shared/problems';
import { ANNOTATIONS, MANAGED_LABEL, middlewareReference } from '../naming.js';
import type { EnvironmentValues } from '../values/schema.js';
import { accessAnnotations, accessMiddlewares, asksForSso, ssoProblems } from './access.js';
import { isCertified, isUnderSuffix, isValidHost, prefixToComplete } from './hosts.js';
import { isIngress, MANAGED_BY, managedLabelOf, namesIssuer } from './marks.js';
import type { ManagedSettings } from './settings.js';
import { shapeProblems, type ManagedSpec } from './shape.js';

/** A field that the transformation sets. `from` is missing where it was absent. */
export interface Change {
  path: FieldPath;
  from?: unknown;
  to: unknown;
}

export interface Transformed {
  /** The input itself if nothing changes or there is a problem. */
  resource: Resource;
  changes: Change[];
  problems: Problem[];
}

/** A copy of an Ingress that records what is done to it. */
interface Draft extends Transformed {
  spec: ManagedSpec;
  settings: ManagedSettings;
}

function set(draft: Draft, path: FieldPath, to: unknown): void {
  let parent: Record<string | number, unknown> = draft.resource;
  for (const step of path.slice(0, -1)) parent = (parent[step] ??= {}) as typeof parent;
  const key = path.at(-1) ?? '';
  const from = parent[key] ?? undefined;
  if (from === to) return;
  parent[key] = structuredClone(to);
  draft.changes.push(from === undefined ? { path, to } : { path, from, to });
}

function completeHost(draft: Draft, path: FieldPath, host: string): void {
  const suffix = draft.settings.localDomainSuffix;
  const prefix = prefixToComplete(host);
  const full = prefix === undefined ? host : `${prefix}.${suffix}`;
  if (!isUnderSuffix(full, suffix)) {
    draft.problems.push({
      path,
      message: `"${host}" is not under the internal suffix ${suffix}, and a managed Ingress has internal hosts only`,
      fix: 'Write a bare host such as "app" or a placeholder such as "api.app.placeholder.local", or remove the managed label.',
    });
  } else if (!isValidHost(full)) {
    draft.problems.push({
      path,
      message: `"${full}" is not a valid host`,
      fix: 'Use lower-case letters, digits and inner hyphens, at most 63 between dots and 253 in all.',
    });
  } else {
    set(draft, path, full);
  }
}

function completeHosts(draft: Draft): void {
  draft.spec.rules.forEach(({ host }, rule) =>
    completeHost(draft, ['spec', 'rules', rule, 'host'], host),
  );
  draft.spec.tls?.forEach(({ hosts }, entry) =>
    hosts?.forEach((host, index) =>
      completeHost(draft, ['spec', 'tls', entry, 'hosts', index], host),
    ),
  );
}

function addIssuer(draft: Draft): void {
  if (namesIssuer(draft.resource)) return;
  const { clusterIssuer, namespacedIssuer } = draft.settings;
  const key = clusterIssuer ? ANNOTATIONS.clusterIssuer : ANNOTATIONS.issuer;
  const issuer = clusterIssuer || namespacedIssuer;
  if (issuer) set(draft, ['metadata', 'annotations', key], issuer);
}

/** The Ingress's own entries keep their secrets. Hosts that none lists join the first. */
function addTls(draft: Draft): void {
  const { spec, settings, resource } = draft;
  const secretName =
    settings.existingSecret || `${resource.metadata?.name}-${settings.secretNameSuffix}`;
  const certified = spec.tls?.flatMap((entry) => entry.hosts ?? []) ?? [];
  const served = [...new Set(spec.rules.map((rule) => rule.host))];
  const wildcards = served.filter((host) => host.startsWith('*.'));
  // An ACME issuer may refuse a name that a wildcard of the same certificate covers.
  const hosts = served.filter(
    (host) =>
      !isCertified(host, certified) && (wildcards.includes(host) || !isCertified(host, wildcards)),
  );
  const first = spec.tls?.[0];
  if (first === undefined) return set(draft, ['spec', 'tls'], [{ hosts, secretName }]);
  if (hosts.length > 0) {
    set(draft, ['spec', 'tls', 0, 'hosts'], [...(first.hosts ?? []), ...hosts]);
  }
  // Without an issuer, an entry with no secret asks for Traefik's default certificate.
  if (!namesIssuer(resource)) return;
  // cert-manager issues nothing for an Ingress that names one Secret twice.
  const taken = new Set(spec.tls?.map((entry) => entry.secretName));
  spec.tls?.forEach((entry, index) => {
    if (entry.secretName) return;
    let name = secretName;
    for (let count = 2; taken.has(name); count += 1) name = `${secretName}-${count}`;
    taken.add(name);
    set(draft, ['spec', 'tls', index, 'secretName'], name);
  });
}

function labelProblems(label: unknown): Problem[] {
  if (label === undefined || label === 'false') return [];
  return [
    {
      path: ['metadata', 'labels', MANAGED_LABEL],
      message: `must be "true" or "false", but is ${isRecord(label) ? 'a map' : JSON.stringify(label)}`,
      fix: 'Write "true", in quotes, to have the Ingress managed.',
    },
  ];
}

/** What the ingress-management component does, for any number of rules and any TLS. */
export function transformResource(resource: Resource, settings: ManagedSettings): Transformed {
  const unchanged = (problems: Problem[]): Transformed => ({ resource, changes: [], problems });
  if (!isIngress(resource)) return unchanged([]);
  const label = managedLabelOf(resource);
  if (label !== 'true') return unchanged(labelProblems(label));
  const problems = shapeProblems(resource);
  if (problems.length > 0) return unchanged(problems);

  // Not structuredClone: fields that a YAML alias made one object must come apart.
  const copy = JSON.parse(JSON.stringify(resource)) as Resource & { spec: ManagedSpec };
  const draft: Draft = { resource: copy, spec: copy.spec, settings, changes: [], problems };
  completeHosts(draft);
  problems.push(...ssoProblems(resource, settings));
  if (problems.length > 0) return unchanged(problems);
  if (settings.ingressClassName) {
    set(draft, ['spec', 'ingressClassName'], settings.ingressClassName);
  }
  set(draft, ['metadata', 'annotations', MANAGED_BY.key], MANAGED_BY.value);
  for (const [key, value] of accessAnnotations(resource, settings))
    set(draft, ['metadata', 'annotations', key], value);
  if (settings.tlsEnabled === 'true') addIssuer(draft);
  if (settings.tlsEnabled === 'true' || draft.spec.tls?.length) addTls(draft);
  return draft.changes.length === 0
    ? unchanged([])
    : { resource: copy, changes: draft.changes, problems };
}

export interface Environment {
  values: EnvironmentValues;
  /** For the Middlewares of an Ingress that names no namespace. */
  namespace?: string;
}

/**
 * The same, with Middlewares of the Ingress's own for the environment's allow-list and single
 * sign-on, as the chart makes them. An Ingress that names them already gets none again.
 */
export function transformWithMiddlewares(
  resource: Resource,
  settings: ManagedSettings,
  { values, namespace = 'default' }: Environment,
): Transformed & { middlewares: Resource[] } {
  const { middlewares, references } = accessMiddlewares(values, {
    name: String(resource.metadata?.name),
    namespace: resource.metadata?.namespace || namespace,
    withSso: asksForSso(resource),
  });
  const transformed = transformResource(resource, { ...settings, ...references });
  const change = transformed.changes.find(({ path }) => path.at(-1) === ANNOTATIONS.middlewares);
  const isNew = ({ metadata }: Resource): boolean =>
    !String(change?.from).includes(
      middlewareReference(metadata?.namespace ?? '', metadata?.name ?? ''),
    );
  return { ...transformed, middlewares: change ? middlewares.filter(isNew) : [] };
}

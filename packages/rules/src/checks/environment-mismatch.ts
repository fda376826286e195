import { groupBy } from '@ws-shared/collections';
import { ANNOTATIONS } from '@ws-shared/core/naming';
import { isUnderSuffix } from '@ws-shared/core/transform';
import { annotationOf, field, listAt, textAt, type Resource } from '@ws-shared/manifests';
import { isKind } from '@ws-shared/routing';
import { asksForCertificates } from '@ws-shared/routing/certificates';
import {
  objectsOfKind,
  type Deployed,
  type EnvironmentSettings,
  type Snapshot,
} from '@ws-shared/routing/snapshot';
import { isManaged } from '../components.js';
import { allHosts, secretsOf, servedHosts } from '../hosts.js';
import { annotationPath, nameOf } from '../reading.js';
import type { DraftFinding, Rule } from '../rule.js';
import { placeholdersOf } from './placeholder-host.js';

type Mismatch = Omit<DraftFinding, 'subject'>;

const ISSUERS = [
  { annotation: ANNOTATIONS.clusterIssuer, setting: 'issuer', kind: 'ClusterIssuer' },
  { annotation: ANNOTATIONS.issuer, setting: 'namespacedIssuer', kind: 'Issuer' },
] as const;

function suffixMismatches(resource: Resource, { name, values }: EnvironmentSettings): Mismatch[] {
  const { localDomainSuffix: internal, publicDomainSuffix: external } = values.domains ?? {};
  if (!internal) return [];
  const suffixes = external && !isManaged(resource) ? [internal, external] : [internal];
  return allHosts(resource)
    .filter(({ host }) => !suffixes.some((suffix) => isUnderSuffix(host, suffix)))
    .map(({ host, path }) => ({
      path,
      part: 'suffix',
      message: `host ${host} is not under ${suffixes.join(' or ')}, as environment ${name} requires`,
    }));
}

/** Another environment's suffix can lie under this one's public suffix, and so pass for public. */
function lonePublicHosts(
  resource: Resource,
  { name, values }: EnvironmentSettings,
  served: Set<string>,
): Mismatch[] {
  const { localDomainSuffix: internal, publicDomainSuffix: external } = values.domains ?? {};
  if (!internal || !external || isManaged(resource)) return [];
  return servedHosts(resource).flatMap(({ host, path }): Mismatch | [] => {
    if (isUnderSuffix(host, internal) || !host.endsWith(`.${external}`)) return [];
    // The chart makes no public host without its internal twin.
    if (served.has(host.slice(0, -external.length) + internal)) return [];
    const message = `host ${host} has no twin under ${internal}, so its suffix is probably not that of environment ${name}`;
    return { path, part: 'suffix', message, isUnproven: true };
  });
}

/**
 * Whether the object serves TLS. Undefined for an HTTPRoute that only redirects, or whose
 * listeners' names give no clue.
 */
function servesTls(resource: Resource): boolean | undefined {
  if (isKind(resource, 'Ingress')) return listAt(resource, 'spec', 'tls').length > 0;
  if (!listAt(resource, 'spec', 'rules').some((rule) => field(rule, 'backendRefs')))
    return undefined;
  const listeners = listAt(resource, 'spec', 'parentRefs').map((parent) =>
    textAt(parent, 'sectionName'),
  );
  return listeners.includes('https') || (listeners.includes('http') ? false : undefined);
}

function tlsMismatches(resource: Resource, { name, values }: EnvironmentSettings): Mismatch[] {
  const [wanted, actual] = [values.tls?.enabled ?? undefined, servesTls(resource)];
  if (wanted === undefined || actual === undefined || wanted === actual) return [];
  const state = (isOn: boolean): string => (isOn ? 'on' : 'off');
  const message = `TLS is ${state(actual)}, but environment ${name} has it ${state(wanted)}`;
  return [{ path: ['spec', 'tls'], message }];
}

function issuerMismatches(
  resource: Resource,
  { name, values: { tls } }: EnvironmentSettings,
  issued: Set<string>,
): Mismatch[] {
  if (!tls?.enabled || !isKind(resource, 'Ingress') || !servesTls(resource)) return [];
  const wanted = ISSUERS.find(({ setting }) => tls[setting]);
  if (!wanted && !tls.selfSigned && !tls.existingSecret) return [];
  const expected = `environment ${name} uses ${wanted ? `${wanted.kind} ${tls[wanted.setting]}` : 'none'}`;
  const wrong = ISSUERS.flatMap(({ annotation, setting, kind }) => {
    const issuer = annotationOf(resource, annotation);
    if (issuer === undefined || issuer === tls[setting]) return [];
    return {
      path: annotationPath(annotation),
      message: `the issuer is ${kind} ${issuer}, but ${expected}`,
    };
  });
  if (!wanted || asksForCertificates(resource)) return wrong;
  // A Secret with a name of the user's choosing is one that they provide.
  const isUnfilled = secretsOf(resource).some(
    (secret) => secret.name.startsWith(`${nameOf(resource)}-`) && !issued.has(secret.name),
  );
  if (!isUnfilled) return [];
  return [
    { path: annotationPath(wanted.annotation), message: `there is no issuer, but ${expected}` },
  ];
}

function checkUnit(
  subjects: Deployed[],
  snapshot: Snapshot,
  environment: EnvironmentSettings,
): DraftFinding[] {
  const resources = subjects.map(({ resource }) => resource);
  const served = new Set(resources.flatMap(servedHosts).map(({ host }) => host));
  const requested = resources.filter(asksForCertificates).flatMap(secretsOf);
  const issued = new Set(requested.map(({ name }) => name));
  return subjects.flatMap((subject) => {
    const { resource } = subject;
    const mismatches = [
      ...suffixMismatches(resource, environment),
      ...lonePublicHosts(resource, environment, served),
      ...tlsMismatches(resource, environment),
      ...issuerMismatches(resource, environment, issued),
    ];
    if (mismatches.length === 0 || !(isManaged(resource) || subject.generated)) return [];
    // Nobody chose a built-in environment, so it binds only the units that take their values from it.
    const takesValues = subject.usesEnvironmentValues || subject.components?.ingress;
    if (environment.builtIn && !takesValues) return [];
    if (placeholdersOf(subject, snapshot).length > 0) return [];
    return mismatches.map((mismatch) => ({ subject, ...mismatch }));
  });
}

export const environmentMismatch: Rule = {
  id: 'environment-mismatch',
  severity: 'error',
  summary:
    "A generated or managed route has a suffix, issuer or TLS that is not its environment's.",
  explanation: `This happens when an overlay is copied from another environment, or when its generated files are out
of date. The route then answers for another environment's host, or gets the wrong certificate or
none.

The rule compares two kinds of route with the environment's values in \`ws-shared.yaml\`: those that
the ingress chart generates, and Ingresses with the label \`ingress.ctoaas.co/managed: "true"\`. A
managed Ingress may have only internal hosts.

The chart gives every public host a matching internal host. A generated host under the public suffix
that has no match under the internal suffix probably belongs to another environment, and is a
warning.

The rule does not report:

- hand-written routes without the label, and chart entries that set \`domains.hosts\`;
- a setting that the environment's values do not state;
- the lack of an issuer on an Ingress, if another route of its unit requests the same Secret, or if
  the Secret is not named after the Ingress and so is taken to be one that you provide.`,
  remedy:
    "Run `ws-shared generate`, and remove what overrides the environment's value. If it is meant to differ, annotate the object with `ws-shared/ignore: environment-mismatch`.",
  check: (snapshot) => {
    const { environment } = snapshot;
    if (environment === undefined) return [];
    const routes = ['Ingress', 'HTTPRoute'].flatMap((kind) => objectsOfKind(snapshot, kind));
    const units = groupBy(routes, ({ unit }) => unit);
    return [...units.values()].flatMap((members) => checkUnit(members, snapshot, environment));
  },
};

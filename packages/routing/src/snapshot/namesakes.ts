import { textAt } from '@ws-shared/manifests';
import { isClusterScoped } from '../kinds.js';
import { CRD_PROVIDER, normalised, splits } from './names.js';
import { indexOfKind } from './objects.js';
import type { Entry } from './operators.js';
import type { Namesake, Reference, ObjectName } from './reference.js';
import type { Deployed } from './deployed.js';

/** Kinds that one field can name, or that are easily taken for each other. */
const SIBLING_KINDS: Record<string, string | undefined> = {
  Issuer: 'ClusterIssuer',
  ClusterIssuer: 'Issuer',
  SecretStore: 'ClusterSecretStore',
  ClusterSecretStore: 'SecretStore',
  Service: 'TraefikService',
  TraefikService: 'Service',
};

/**
 * The names that kustomize may have given the object. It puts its prefix and suffix on the
 * referring object too, which gives them away.
 */
function renamings(name: string, from: Deployed): string[] {
  const cuts = splits(textAt(from.resource, 'metadata', 'name') ?? '');
  const prefixes = ['', ...cuts.map(([head]) => `${head}-`)];
  const suffixes = ['', ...cuts.map(([, tail]) => `-${tail}`)];
  return prefixes.flatMap((prefix) => suffixes.map((suffix) => prefix + name + suffix)).slice(1);
}

/**
 * Finds the object that a reference was probably meant for. One in the reference's own unit is
 * preferred.
 */
export function findNamesake(
  resources: readonly Deployed[],
  { kind, name, namespace, from }: Reference,
  readings: readonly ObjectName[],
): Namesake | undefined {
  const index = indexOfKind(resources, kind);
  const as = (differs: Namesake['differs'], entry?: Entry): Namesake | undefined =>
    entry && {
      kind: entry.kind,
      name: entry.name,
      namespace: entry.namespace,
      object: entry.source,
      differs,
    };
  const renamed = (sought: ObjectName): Entry | undefined =>
    from &&
    [
      ...renamings(sought.name, from).flatMap((other) => index.inUnit(from.unit, other)),
      ...index.withHashAfter(sought.name),
    ].find((entry) => entry.namespace === sought.namespace);

  if (name.endsWith(CRD_PROVIDER)) {
    // If the author left the namespace out, all of the text before the provider is the object's
    // name.
    const names = [name.slice(0, -CRD_PROVIDER.length), ...readings.map((sought) => sought.name)];
    const moved = names.map((one) => index.withNormalisedName(normalised(one))[0]).find(Boolean);
    return as('name', readings.map(renamed).find(Boolean)) ?? as('namespace', moved);
  }

  const sibling = Object.hasOwn(SIBLING_KINDS, kind) ? SIBLING_KINDS[kind] : undefined;
  const others = sibling === undefined ? undefined : indexOfKind(resources, sibling);
  const isScopeOpen = isClusterScoped(kind) || isClusterScoped(sibling ?? '');
  return (
    as('namespace', from && index.inUnit(from.unit, name)[0]) ??
    as('name', renamed({ kind, name, namespace })) ??
    as('kind', (isScopeOpen ? others?.named(name) : others?.at(namespace, name))?.[0]) ??
    as('namespace', index.named(name)[0])
  );
}

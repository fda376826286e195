import { isDeepStrictEqual } from 'node:util';
import { renderValues, type Entry } from '@ws-shared/core';
import { isUnderSuffix } from '@ws-shared/core/transform';
import { field, isRecord, listAt, textAt, type Resource } from '@ws-shared/manifests';
import { formatFieldPath, type FieldPath } from '@ws-shared/problems';
import { compact, leafFields, withValueAt } from '../../yaml/index.js';
import { ingressDifference, stored } from '../verify/compare.js';
import { tlsDifference } from '../tls.js';
import { giveUp } from '../model.js';
import { explicitEntry, ruleHosts } from './explicit.js';

/** These fields are written even where a default gives the same: readers look for them, or they must not follow the default. */
const ALWAYS_WRITTEN = /^(?:service|ingress\.defaultBackend|domains\.hosts)\b/;
const KEY_ORDER = ['service', 'ingress', 'domains', 'tls', 'traefik', 'annotations', 'labels'];

function whyDifferent(entry: unknown, root: unknown, ingress: Resource): string | undefined {
  const { resources, problems } = renderValues(withValueAt(root, ['ingresses'], [entry]));
  const [problem] = problems;
  if (problem) {
    const path = problem.path?.slice(problem.path[0] === 'ingresses' ? 2 : 0) ?? [];
    return `the chart would refuse ${formatFieldPath(path)}: ${problem.message}`;
  }
  const [made, second] = resources.filter(({ kind }) => kind !== 'IngressClass');
  if (made === undefined || second) return 'the chart would add resources of its own';
  const difference = ingressDifference(ingress, made);
  return difference && `the chart cannot express it: ${difference}`;
}

function optionalFields(entry: Entry): FieldPath[] {
  const inPaths = listAt(entry, 'ingress', 'paths').flatMap((_, index) =>
    [['service'], ['service', 'name'], ['pathType']].map((key) => [
      'ingress',
      'paths',
      index,
      ...key,
    ]),
  );
  const leaves = leafFields(entry).map(([path]) => path);
  return [...leaves.filter((path) => !ALWAYS_WRITTEN.test(path.join('.'))), ...inPaths];
}

/** Drops every field that the root values or the chart's defaults make unnecessary. */
function shortest(explicit: Entry, isRight: (entry: unknown) => boolean): Entry {
  let entry: unknown = explicit;
  for (let before; !isDeepStrictEqual(before, entry);) {
    before = entry;
    for (const path of optionalFields(entry as Entry)) {
      if (field(entry, ...path) === undefined) continue;
      const shorter = withValueAt(entry, path, undefined);
      if (isRight(shorter)) entry = shorter;
    }
  }
  const fields = compact(entry);
  const ordered = {
    ...Object.fromEntries(KEY_ORDER.map((key) => [key, undefined])),
    ...(isRecord(fields) && fields),
  };
  return compact(ordered) as Entry;
}

/** Ways to name the hosts, those that follow the environment first. */
function hostChoices(ingress: Resource, root: unknown): [Record<string, unknown>, string][] {
  const hosts = ruleHosts(ingress);
  const suffix = textAt(root, 'domains', 'localDomainSuffix');
  // Without rules the chart writes no host, but it still needs one.
  const named = hosts.length > 0 ? hosts : listAt(ingress, 'spec', 'tls', 0, 'hosts');
  const isInternal = suffix === undefined || hosts.some((host) => isUnderSuffix(host, suffix));
  const spelledOut: [Record<string, unknown>, string] = [
    { hosts: named.length > 0 ? named : [''] },
    isInternal ? 'internal' : 'public',
  ];
  // An Ingress's several certificates would stay behind when the hosts follow a new suffix.
  const namesCertificates = listAt(ingress, 'spec', 'tls').length > 1;
  const isFixed = namesCertificates || tlsDifference(ingress, root) !== undefined;
  if (!suffix || !hosts[0]?.endsWith(`.${suffix}`) || isFixed) return [spelledOut];

  const prefix = hosts[0].slice(0, -suffix.length - 1);
  const dot = prefix.lastIndexOf('.');
  const parts = {
    name: prefix.slice(dot + 1),
    subdomain: dot < 0 ? undefined : prefix.slice(0, dot),
  };
  return [[parts, hosts.length > 1 ? 'public' : 'internal'], spelledOut];
}

/**
 * The shortest entry that renders to exactly this Ingress under the root values. Gives up if none
 * does. Where those only stand in for an environment yet to be declared, fixed hosts keep their
 * TLS under that one's too.
 */
export function entryFor(written: Resource, root: unknown, isStandIn: boolean): Entry {
  const ingress = stored(written);
  let reason: string | undefined;
  for (const [domains, accessPattern] of hostChoices(ingress, root)) {
    const explicit = explicitEntry(ingress, root, domains, accessPattern);
    reason = whyDifferent(explicit, root, ingress);
    if (reason !== undefined) continue;

    const withTls = withValueAt(root, ['tls'], { enabled: true, issuer: 'any' });
    const roots = isStandIn && domains.hosts ? [root, withTls] : [root];
    return shortest(explicit, (entry) =>
      roots.every((values) => whyDifferent(entry, values, ingress) === undefined),
    );
  }
  return giveUp(
    reason ?? 'the chart cannot express it',
    'Change that in the manifest, or keep it as it is.',
  );
}

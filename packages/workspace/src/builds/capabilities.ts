import { cached, memoized } from '@ws-shared/collections';
import { KINDS } from '@ws-shared/routing/kinds';
import type { Environment } from '../config/index.js';
import { deferred } from '../engine/reads.js';
import type { Content } from '../files/content.js';
import type { Disk } from '../graph/disk.js';
import type { Inputs } from '../graph/index.js';
import type { Capabilities, Unit } from '../unit.js';

/** Helm knows the API versions of Kubernetes itself, but only a cluster adds their kinds. */
const BUILT_IN = [
  ...new Set(
    KINDS.flatMap(({ group, kind, versions }) =>
      versions
        .map((version) => (group ? `${group}/${version}` : version))
        .flatMap((apiVersion) => [apiVersion, `${apiVersion}/${kind}`]),
    ),
  ),
];
const groupOf = (version: string): string => version.split('/')[0] ?? '';
const BUILT_IN_GROUPS = new Set(BUILT_IN.map(groupOf));

function customKinds(document: string): string[] {
  const kind = /^kind: *["']?(\w+)/m.exec(document)?.[1];
  if (kind === 'CustomResourceDefinition') {
    const group = /^ +group: *["']?([\w.-]+)/m.exec(document)?.[1];
    const defined = /\bnames:[^]*?\bkind: *["']?(\w+)/.exec(document)?.[1];
    const versions = [...document.matchAll(/\bname: *["']?(v\d+(?:(?:alpha|beta)\d+)?)\b/g)];
    return group ? versions.map(([, version]) => `${group}/${version}/${defined}`) : [];
  }
  const version = /^apiVersion: *["']?([\w-]+\.[\w.-]+\/v\w+)/m.exec(document)?.[1];
  const isCustom =
    version && !BUILT_IN_GROUPS.has(groupOf(version)) && !version.includes('.config.');
  return isCustom && kind ? [`${version}/${kind}`] : [];
}

/** The kinds that a file has or defines. In a chart's template only a CRD counts. */
const kindsIn = memoized((content: Content) => {
  const documents = content.text.split(/^---/m);
  const crds = documents.filter((one) => one.includes('CustomResourceDefinition'));
  return { all: documents.flatMap(customKinds), defined: crds.flatMap(customKinds) };
});

const MAY_HAVE_CUSTOM_KIND = /^apiVersion: *["']?[\w-]+\.[\w.-]+\/v/m;

/** A cluster that gets an object of some kind, or its CRD, is taken to serve that kind. */
function customApiVersions(disk: Disk, inputs: readonly Inputs[]): Set<string> {
  const files = [...new Set(inputs.flatMap((one) => disk.paths(one)))]
    .filter((file) => /\.ya?ml$/.test(file))
    .filter(disk.matcher(MAY_HAVE_CUSTOM_KIND));
  const kinds = files.flatMap(
    (file) => kindsIn(disk.file(file))[file.includes('/templates/') ? 'defined' : 'all'],
  );
  return new Set([...new Set(kinds)].flatMap((kind) => [kind.replace(/\/\w+$/, ''), kind]));
}

/**
 * Gives what a unit's charts are told. The files of its `peers` and its own show which custom kinds
 * there are. Only the groups that a local chart spells count, so that few are rebuilt.
 */
export function capabilityFinder(
  disk: Disk,
  peers: readonly Unit[],
  inputsOf: (unit: Unit) => Inputs,
): (unit: Unit, environment?: Environment) => Capabilities {
  const isPeer = new Set(peers);
  // Each unit would otherwise rest on the files of all its peers.
  const served = deferred(() => [...customApiVersions(disk, peers.map(inputsOf))].sort());
  const lists = new Map<Environment | undefined, string[]>();
  return (unit, environment) => {
    const [{ source }, inputs] = [unit, inputsOf(unit)];
    if (!inputs.usesHelm || (source.kind !== 'helm' && source.kind !== 'kustomize')) return {};
    const kubeVersion = source.kubeVersion ?? environment?.kubeVersion ?? undefined;
    if (source.apiVersions?.length) return { kubeVersion, apiVersions: source.apiVersions };
    const isRemote = inputs.remotes.some(({ role }) => role === 'chart');
    if (!isRemote && !disk.mentions(inputs, /\.APIVersions\b/)) return { kubeVersion };
    const withOthers = (custom: readonly string[]): string[] => [
      ...BUILT_IN,
      ...custom,
      ...(environment?.apiVersions ?? []),
    ];
    if (isRemote && isPeer.has(unit))
      return { kubeVersion, apiVersions: cached(lists, environment, () => withOthers(served())) };
    const custom = [...new Set([...served(), ...customApiVersions(disk, [inputs])])]
      .sort()
      .filter((version) => isRemote || disk.mentions(inputs, new RegExp(groupOf(version))));
    return { kubeVersion, apiVersions: withOthers(custom) };
  };
}

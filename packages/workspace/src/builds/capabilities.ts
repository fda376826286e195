import { KINDS } from '@ws-shared/routing/kinds';
import type { Environment } from '../config/index.js';
import { once, onceFor, type Answers } from '../engine/reads.js';
import type { Content } from '../files/content.js';
import type { Inputs } from '../graph/index.js';
import type { Repository } from '../repository.js';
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
const kindsIn = onceFor((content: Content) => {
  const documents = content.text.split(/^---/m);
  const crds = documents.filter((one) => one.includes('CustomResourceDefinition'));
  return { all: documents.flatMap(customKinds), defined: crds.flatMap(customKinds) };
});

const MAY_HAVE_CUSTOM_KIND = /^apiVersion: *["']?[\w-]+\.[\w.-]+\/v/m;
const served = new WeakMap() as Answers<readonly Unit[], ReadonlySet<string>>;

/** A cluster that gets an object of some kind, or its CRD, is taken to serve that kind. */
function customApiVersions({ disk }: Repository, inputs: readonly Inputs[]): string[] {
  const files = [...new Set(inputs.flatMap((one) => disk.paths(one)))]
    .filter((file) => /\.ya?ml$/.test(file))
    .filter(disk.matcher(MAY_HAVE_CUSTOM_KIND));
  const kinds = files.flatMap(
    (file) => kindsIn(disk.file(file))[file.includes('/templates/') ? 'defined' : 'all'],
  );
  return kinds.flatMap((kind) => [kind.replace(/\/\w+$/, ''), kind]);
}

/**
 * What a unit's charts are told. The files of its `peers` and its own show which custom kinds there
 * are. Only the groups that a local chart spells count, so that few are rebuilt.
 */
export function capabilitiesFor(
  repo: Repository,
  unit: Unit,
  environment: Environment | undefined,
  peers: readonly Unit[],
  inputsOf: (unit: Unit) => Inputs,
): Capabilities {
  const [{ source }, inputs] = [unit, inputsOf(unit)];
  if (!inputs.usesHelm || (source.kind !== 'helm' && source.kind !== 'kustomize')) return {};
  const kubeVersion = source.kubeVersion ?? environment?.kubeVersion ?? undefined;
  if (source.apiVersions?.length) return { kubeVersion, apiVersions: source.apiVersions };
  const isRemote = inputs.remotes.some(({ role }) => role === 'chart');
  if (!isRemote && !repo.disk.mentions(inputs, /\.APIVersions\b/)) return { kubeVersion };
  const isSpelt = (version: string): boolean =>
    isRemote || repo.disk.mentions(inputs, new RegExp(groupOf(version)));
  const shared = once(
    served,
    peers,
    () => new Set(customApiVersions(repo, peers.map(inputsOf)).sort()),
  );
  const own = customApiVersions(repo, [inputs]).filter((one) => !shared.has(one));
  const custom = (own.length > 0 ? [...new Set([...shared, ...own])].sort() : [...shared]).filter(
    isSpelt,
  );
  return {
    kubeVersion,
    apiVersions: [...BUILT_IN, ...custom, ...(environment?.apiVersions ?? [])],
  };
}

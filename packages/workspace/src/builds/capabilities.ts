import { memoized } from '@ws-shared/collections';
import { KINDS } from '@ws-shared/routing/kinds';
import type { Environment } from '../config/index.js';
import { yamlFiles } from '../graph/discover.js';
import type { Inputs } from '../graph/index.js';
import type { Repository } from '../repository.js';
import type { Capabilities, Source } from '../unit.js';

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

/** A cluster that gets an object of some kind, or its CRD, is taken to serve that kind. */
const customApiVersions = memoized(({ files, contents }: Repository): string[] => {
  const kinds = yamlFiles(files).flatMap((file) => {
    const documents = contents.text(file).split(/^---/m);
    const isTemplate = file.includes('/templates/');
    return documents
      .filter((one) => !isTemplate || one.includes('CustomResourceDefinition'))
      .flatMap(customKinds);
  });
  return [...new Set(kinds.flatMap((kind) => [kind.replace(/\/\w+$/, ''), kind]))].sort();
});

/** What a unit's charts are told. Only the groups that they spell count, so that few are rebuilt. */
export function capabilitiesFor(
  repo: Repository,
  source: Source,
  inputs: Inputs,
  environment: Environment | undefined,
): Capabilities {
  if (!inputs.usesHelm || (source.kind !== 'helm' && source.kind !== 'kustomize')) return {};
  const kubeVersion = source.kubeVersion ?? environment?.kubeVersion ?? undefined;
  if (source.apiVersions?.length) return { kubeVersion, apiVersions: source.apiVersions };
  const isRemote = inputs.remotes.some(({ role }) => role === 'chart');
  if (!isRemote && !repo.contents.mentions(inputs, /\.APIVersions\b/)) return { kubeVersion };
  const isSpelt = (version: string): boolean =>
    isRemote || repo.contents.mentions(inputs, new RegExp(groupOf(version)));
  const custom = customApiVersions(repo).filter(isSpelt);
  return {
    kubeVersion,
    apiVersions: [...BUILT_IN, ...custom, ...(environment?.apiVersions ?? [])],
  };
}

// Which Flux a cluster runs, and which release of Flux changed what.
import { memoized } from '@ws-shared/collections';
import { field, listAt, textAt, type Resource } from '@ws-shared/manifests';
import intersects from 'semver/ranges/intersects.js';
import validRange from 'semver/ranges/valid.js';
import { apiGroup, type TypeMeta } from './kinds.js';
import type { Deployed } from './snapshot/deployed.js';

// Each release here is the minor version of Flux 2, so 9 is Flux 2.9.
const NEWEST_KNOWN = 9;

/** From this release, an unset variable fails the build by default, in any form without a default. */
export const STRICT_SINCE = 9;

/** The release that a tag of the operator's manifests goes up to, the newest first. Tags are `v0.<minor>`. */
const OPERATOR_MANIFESTS = [
  { since: 53, release: 9 },
  { since: 42, release: 8 },
  { since: 30, release: 7 },
];

interface FluxApi {
  /** The first part of `<group>.toolkit.fluxcd.io`. */
  group: string;
  version: string;
  /** Missing for every kind of the group. */
  kinds?: string[];
  added?: number;
  removed?: number;
}

const APIS: readonly FluxApi[] = [
  { group: 'source', version: 'v1beta1', removed: 7 },
  { group: 'source', version: 'v1beta2', removed: 8 },
  { group: 'source', version: 'v1', kinds: ['HelmRepository', 'HelmChart'], added: 3 },
  { group: 'source', version: 'v1', kinds: ['Bucket'], added: 4 },
  { group: 'source', version: 'v1', kinds: ['OCIRepository'], added: 6 },
  { group: 'source', version: 'v1', kinds: ['ExternalArtifact'], added: 7 },
  { group: 'kustomize', version: 'v1beta1', removed: 7 },
  { group: 'kustomize', version: 'v1beta2', removed: 8 },
  { group: 'helm', version: 'v2beta1', removed: 7 },
  { group: 'helm', version: 'v2beta2', added: 2, removed: 8 },
  { group: 'helm', version: 'v2', added: 3 },
  { group: 'image', version: 'v1beta1', removed: 7 },
  { group: 'image', version: 'v1beta2', removed: 9 },
  { group: 'image', version: 'v1', added: 7 },
  { group: 'notification', version: 'v1beta1', removed: 7 },
  { group: 'notification', version: 'v1beta2', removed: 9 },
];

/** When the API version of one of Flux's objects came and went. */
export function fluxApiOf({ apiVersion, kind }: TypeMeta): FluxApi | undefined {
  if (!apiVersion.includes('.toolkit.fluxcd.io/')) return undefined;
  return APIS.find(
    ({ group, version, kinds }) =>
      apiVersion === `${group}.toolkit.fluxcd.io/${version}` && (kinds?.includes(kind) ?? true),
  );
}

export interface Flux {
  /** Missing if the repository does not say. */
  release?: number;
  /** The feature gate `StrictPostBuildSubstitutions`, if it is set. */
  strictGate?: boolean;
}

function strictGateIn(settings: unknown): boolean | undefined {
  const gates = JSON.stringify(settings ?? '').match(/(?<=StrictPostBuildSubstitutions=)\w+/g);
  return gates ? /^(?:1|t|true)$/i.test(gates.at(-1) ?? '') : undefined;
}

/** The operator installs the newest release in a range that its artifact of manifests has. */
function releaseIn(range: string, artifact: string | undefined): number | undefined {
  const fixed = /^[v~]?2\.(\d+)(?:\.[\w*.+-]+)?$/.exec(range)?.[1];
  if (fixed !== undefined) return Number(fixed);
  const [isOfficial, tag] =
    /\/flux-operator-manifests(?::latest|:v0\.(\d+)\S*)?$/.exec(artifact ?? '') ?? [];
  if (!isOfficial || validRange(range) === null) return undefined;
  const newest =
    tag === undefined
      ? NEWEST_KNOWN
      : OPERATOR_MANIFESTS.find(({ since }) => Number(tag) >= since)?.release;
  return Array.from({ length: (newest ?? -1) + 1 }, (_, release) => release).findLast((release) =>
    intersects(range, `2.${release}.x`),
  );
}

/** What the chart flux-instance gives a FluxInstance by default. */
const CHART_DEFAULTS = {
  version: '2.x',
  artifact: 'controlplaneio-fluxcd/flux-operator-manifests',
};

function fromInstance(spec: unknown, defaults: Partial<typeof CHART_DEFAULTS> = {}): Flux {
  const version = textAt(spec, 'distribution', 'version') ?? defaults.version;
  const artifact = textAt(spec, 'distribution', 'artifact') ?? defaults.artifact;
  return {
    release: version === undefined ? undefined : releaseIn(version, artifact),
    strictGate: strictGateIn(field(spec, 'kustomize')),
  };
}

function fromController({ kind, spec }: Resource): Flux[] {
  if (kind !== 'Deployment') return [];
  return listAt(spec, 'template', 'spec', 'containers').flatMap((container) => {
    // The minor version of kustomize-controller 1 is that of Flux 2.
    const minor = /\bkustomize-controller:v1\.(\d+)\./.exec(textAt(container, 'image') ?? '')?.[1];
    return minor
      ? { release: Number(minor), strictGate: strictGateIn(field(container, 'args')) }
      : [];
  });
}

function fromOperator(resource: Resource): Flux[] {
  const isInstance =
    resource.kind === 'FluxInstance' && apiGroup(resource) === 'fluxcd.controlplane.io';
  return isInstance ? [fromInstance(resource.spec)] : [];
}

/** The chart need not be rendered, if the release holds all of its values. */
function fromRelease({ kind, spec }: Resource): Flux[] {
  const chart = textAt(spec, 'chart', 'spec', 'chart') ?? textAt(spec, 'chartRef', 'name');
  if (kind !== 'HelmRelease' || chart !== 'flux-instance' || field(spec, 'valuesFrom')) return [];
  return [fromInstance(field(spec, 'values', 'instance'), CHART_DEFAULTS)];
}

/** The Flux that a cluster's objects install. If they install several that differ, nothing is known. */
export const fluxOf = memoized((objects: readonly Deployed[]): Flux => {
  const [first = {}, ...others] =
    [fromOperator, fromRelease, fromController]
      .map((read) => objects.flatMap(({ resource }) => read(resource)))
      .find((found) => found.length > 0) ?? [];
  const agrees = ({ release, strictGate }: Flux): boolean =>
    release === first.release && strictGate === first.strictGate;
  return others.every(agrees) ? first : {};
});

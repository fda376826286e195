import { posix } from 'node:path';
import { isWithin, SUBMODULE_PATH } from '@ws-shared/layout';
import type { Resource } from '@ws-shared/manifests';
import { nearest, type Problem } from '@ws-shared/problems';
import type { Unseen, UnsetVariable } from '@ws-shared/routing/snapshot';
import type { StoredChart } from '../fetch/chart-store.js';
import type { Unfetched, UnreachedRemote } from '../fetch/failure.js';
import type { Inputs, Mention } from '../graph/index.js';
import type { Role } from '../graph/model.js';
import type { Locator } from '../locate/locator.js';
import type { Repository } from '../repository.js';
import type { Capabilities, ObjectField, RemoteChart, Source, Unit } from '../unit.js';

/** One without a `file` is shown at the deployer: at `at`, or else at its source. */
export interface UnitProblem extends Problem {
  at?: ObjectField;
  unreached?: UnreachedRemote;
  /** What could have caused it, if the build had that lack: a part left out, or the unit's doubt. */
  excusedBy?: ('left-out' | 'doubt')[];
}

/** A part of a unit that is built without it. */
export interface LeftOut extends Pick<Unseen, 'cause' | 'reason' | 'kinds'> {
  /** Where it is named. Default: the unit's own place. */
  mention?: Mention;
  /** For a chart: the keys that lead to its values, in those of its release. */
  valuesAt?: string[];
  chart?: string;
}

export interface Failure {
  problems: UnitProblem[];
  /** The machine or the network may be at fault, so the same inputs may build next time. */
  mayPass?: boolean;
}

export type Rendered =
  /** `unsetVariables` is by the id of the object that holds them. */
  | { text: string; unsetVariables?: Record<string, UnsetVariable[]> }
  | { resources: Resource[] }
  | Failure
  | { skipped: string };

/** A chart that a local chart needs, and does not hold in its `charts/`. */
export interface Dependency {
  /** The file that lists it, and its index there. */
  file: string;
  index: number;
  name: string;
  /** The keys that lead to its values, in those of the outermost chart. */
  valuesAt: string[];
  /** The values that switch it on or off; the first that is set decides. */
  conditions: string[][];
  /** Where it goes, relative to the outermost chart. */
  target: string;
  from: { path: string } | RemoteChart;
}

/** A chart that is at hand: a folder of the repository, or one that was pulled. */
export type AtHand = string | StoredChart;

/** A dependency, with its chart unless that could not be had. */
export type Resolved = Dependency & { chart?: AtHand };

/** How a unit is built in this run. */
export interface Plan {
  leftOut: LeftOut[];
  /** The findings about remote input that is not at hand. */
  unfetched?: Unfetched[];
  /** Its programs fetch remote input themselves. What they fail to get is left out of a new plan. */
  fetches?: boolean;
  /** Why it counts as skipped if nothing is left, or if a failure may stem from what is left out. */
  reasonToSkip?: string;
  /** All that decides the output, besides the contents of the inputs and the programs' versions. */
  key: unknown;
  /** Whether the build may give another output next time, although its key is unchanged. */
  isVolatile?: boolean;
  /** Its result follows from what was seen while planning, so there is nothing to store. */
  isSettled?: boolean;
  /** A Helm source's chart, or the charts that were pulled for a kustomization. */
  charts?: { chart: AtHand; dependencies?: Resolved[]; unpacksTo?: string }[];
  programs: ('kustomize' | 'helm')[];
  render(): Promise<Rendered>;
}

export interface BuildContext {
  repo: Repository;
  unit: Unit;
  inputs: Inputs;
  /** What its charts are told about the cluster. */
  capabilities: Capabilities;
  locator: Locator;
}

/** A kind of source. Where a field of its output was written is the `Locator`'s part. */
export interface SourceKind<Kind extends Source> {
  inputs(source: Kind, repo: Repository): Inputs;
  /** `lost` is the remote input that earlier plans of this run failed to get. */
  plan(source: Kind, context: BuildContext, lost: readonly UnreachedRemote[]): Plan | Promise<Plan>;
}

/** A plan whose result is known without a build. */
export function settled(result: Rendered, leftOut: LeftOut[] = []): Plan {
  const render = (): Promise<Rendered> => Promise.resolve(result);
  return { leftOut, key: result, isSettled: true, programs: [], render };
}

/** The result of a build that could not get some remote input. */
export function failedToGet(remote: UnreachedRemote): Failure {
  return { problems: [{ message: remote.reason, unreached: remote }], mayPass: true };
}

/** The inputs of a source that is no kustomization. */
export function plainInputs(
  { graph }: Repository,
  paths: readonly (readonly [string, Role])[],
): Inputs {
  const references = paths.map(([written, role]) => {
    const { path, link, isOutside } = graph.disk.at(written);
    return { file: path, field: [], path, link, isOutside, role };
  });
  return {
    kustomizations: [],
    files: references.filter(({ role }) => role !== 'chart'),
    folders: references.filter(({ role }) => role === 'chart'),
    links: references.filter(({ link }) => link),
    remotes: [],
    plugins: [],
    charts: [],
    usesHelm: false,
    usesSubmodule: references.some(({ path }) => isWithin(path, SUBMODULE_PATH)),
  };
}

/** Why a path that a deployer names is of no use, if it is not. */
export function missingPath(
  { repo, unit }: BuildContext,
  path: string,
  what: 'path' | 'values file' | 'file' | 'component',
  at?: ObjectField,
): UnitProblem[] {
  const { disk } = repo.graph;
  const { type } = disk.at(path);
  const wanted = what.endsWith('file') ? 'file' : 'folder';
  if (type === wanted) return [];
  const fault = type === 'missing' ? 'does not exist' : `is not a ${wanted}`;
  const owner = unit.deployer ? ` of ${unit.deployer.id.replace(/\/(?:.*\/)?/, ' ')}` : '';
  const guess = nearest(posix.basename(path), disk.namesIn(posix.dirname(path)));
  const isUnmounted = isWithin(path, SUBMODULE_PATH) && disk.namesIn(SUBMODULE_PATH).length === 0;
  const fix = isUnmounted
    ? `Run "git submodule update --init ${SUBMODULE_PATH}".`
    : guess && type === 'missing'
      ? `Did you mean "${guess}"?`
      : 'Correct the path, or remove the entry.';
  return [{ message: `the ${what} ${path}${owner} ${fault}`, fix, at }];
}

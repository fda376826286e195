import { posix } from 'node:path';
import type { Resource } from '@ws-shared/manifests';
import type { FieldPath, Problem } from '@ws-shared/problems';
import type { Unseen } from '@ws-shared/routing/snapshot';
import type { Deployer, KustomizeSource, Unit, UnitObject } from '../unit.js';

export const MAX_UNITS = 10_000;

/** A unit as its deployer describes it. It gets its id and its cluster's name later. */
export interface UnitDraft
  extends
    Pick<Unit, 'source' | 'hasVariables' | 'holdsSecrets' | 'doubt'>,
    Pick<
      Deployer,
      'field' | 'project' | 'remoteProject' | 'createsNamespace' | 'syncOptions' | 'generated'
    > {
  /** The id of a generated Application. Default: the id of the resource that was read. */
  deployerId?: string;
  namespace?: string;
  /** The name or server URL of another cluster than the one that the deployer is in. */
  cluster?: string;
}

/** Each `field` and `path` is a field of the resource that was read. */
export interface Reading {
  units?: UnitDraft[];
  /** What the deployer stands for that is not checked, with the reason. */
  unseen?: (Pick<Unseen, 'cause' | 'reason' | 'namespace' | 'names'> & { field: FieldPath })[];
  /** Why the deployer cannot work. A problem with a `file` is shown there, and not in the deployer. */
  problems?: Problem[];
  /** It needs an object that no unit has shown yet. Ask again later; ignored when `isFinal`. */
  isWaiting?: boolean;
  /** When all deployers wait, the least patient is read first, as it may bring what the others lack. */
  patience?: number;
}

/** What a reader may ask. Paths start at the root, and each one that is asked about is recorded. */
export interface ReaderContext {
  /** The unit whose output holds the deployer. */
  parent: Unit;
  /** No more objects will turn up. */
  isFinal: boolean;
  /**
   * The objects of a kind in the units of the cluster that are built so far. The kinds of Argo CD,
   * Flux and k3s are whole. Others may be cut down to their names and labels: see `whole`.
   */
  list(kind: string): UnitObject[];
  /** Finds an object by name. One that has no namespace is found in every namespace. */
  find(kind: string, namespace: string | undefined, name: string): UnitObject | undefined;
  /** An object with its data. An encrypted Secret keeps its `sops` key, and each of its values is `ENC[]`. */
  whole(object: UnitObject): Promise<Resource>;
  /**
   * The folder of a git repository: `.` for this one, a mapped checkout, or else undefined. `paths`
   * are those that the deployer names in it, which count as evidence for an unknown URL.
   */
  repository(url: string, paths?: readonly string[]): string | undefined;
  /**
   * Why a path that the working tree lacks is not checked, if its deployer is pinned to a revision
   * that may still have it. `root` is the folder of its repository.
   */
  pinnedPathReason(
    root: string,
    revision: string | undefined,
    path: string,
  ): Promise<string | undefined>;
  typeOf(path: string): 'file' | 'folder' | 'missing';
  /** Every file below a folder that a clone would have, hidden ones too, sorted. */
  filesUnder(folder: string): string[];
  /** Undefined if there is no such file. Throws a `UserError` for one that is not text. */
  readText(file: string): string | undefined;
  /** A webhook or policy may change a Flux Kustomization as it is applied. */
  mutatesKustomizations(): boolean;
  /** How Argo CD runs kustomize here, if the repository holds its settings. */
  argoBuildOptions: KustomizeSource['options'];
  /** Keeps what was worked out from a text between runs. */
  remember<Value>(name: string, text: string, work: () => Value): Promise<Value>;
  /** Keeps what Helm made of some input between runs. The key must hold all of that input. */
  rememberRendered<Value>(key: string, render: () => Promise<Value>): Promise<Value>;
  signal?: AbortSignal;
}

/** Reads one kind of deployer. The deployers of one round are read concurrently. */
export interface DeployerReader {
  tool: Deployer['tool'];
  group: string;
  kind: string;
  /** A `UserError` that it throws becomes the deployer's problems. */
  read(resource: Resource, context: ReaderContext): Reading | Promise<Reading>;
}

/** The folders before the first wildcard or template. */
export function fixedPart(path: string): string {
  const steps = path.split('/');
  const end = steps.findIndex((step) => /[*?[{$]/.test(step));
  return posix.join('.', ...(end < 0 ? steps : steps.slice(0, end)));
}

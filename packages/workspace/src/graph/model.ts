import type { FieldPath, Problem } from '@ws-shared/problems';
import type { RemoteChart } from '../unit.js';

/** Where something is written. Every path in the graph is relative to the repository root. */
export interface Mention {
  file: string;
  field: FieldPath;
}

/** `data` is a file that kustomize does not read as YAML; `chart` is a folder. */
export type Role = 'resource' | 'component' | 'plugin' | 'patch' | 'settings' | 'data' | 'chart';

export interface Reference extends Mention {
  /** With links resolved. It need not exist. */
  path: string;
  /** The path before links were resolved, if it goes through any. */
  link?: string;
  /** It leads where no run may read. */
  isOutside?: true;
  role: Role;
}

/** A path or an argument that no run hands to a program. */
export interface Refused {
  path: string;
  /** Missing if a deployer adds it. */
  mention?: Mention;
  /** Missing if the path leads where no run may read. */
  fault?: Problem;
}

export interface Remote extends Mention {
  url: string;
  role: Role;
  /** It names a commit or an exact version. */
  pinned: boolean;
  /** `unpacksTo` is the folder that would be used instead, if it existed. */
  chart?: RemoteChart & { unpacksTo: string };
}

export interface Plugin extends Mention {
  kind: string;
  /** The item of the kustomization that leads to it. */
  entry: Mention;
}

/** One kustomization and what it names directly. */
export interface Kustomization {
  folder: string;
  file: string;
  kind: 'Kustomization' | 'Component';
  /** Folders of other kustomizations. */
  edges: Reference[];
  /** Files and chart folders. */
  inputs: Reference[];
  remotes: Remote[];
  /** Generators, transformers and validators that are not built into kustomize. */
  plugins: Plugin[];
  /** The names of its releases' charts. */
  charts: string[];
  usesHelm: boolean;
  /** Building it makes Helm write next to the sources. */
  writes: boolean;
  refused: Refused[];
  /** kustomize might read its text otherwise than we do, and so is given a copy of what we read. */
  isAmbiguous?: boolean;
  /** Why it may name files that we cannot check before kustomize reads them. */
  hidesPaths?: string;
  /** Why it may have more inputs than these. */
  undetermined?: string;
  /** Why it could not be read. */
  problem?: Problem;
}

/** All that a build reads. */
export interface Inputs {
  /** It and every kustomization that it includes, directly or not. */
  kustomizations: Kustomization[];
  /** Each once, the kustomization files among them. A missing one is listed too. */
  files: Reference[];
  /** Charts: everything below them counts. */
  folders: Reference[];
  /** Folders in which a new manifest would be read too. */
  listed?: { path: string; recurse: boolean }[];
  /** The files, folders and edges that go through a symbolic link. */
  links: Reference[];
  remotes: Remote[];
  plugins: Plugin[];
  /** The names of the releases' charts. */
  charts: string[];
  usesHelm: boolean;
  usesSubmodule: boolean;
  /** The edge that closes a cycle. */
  cycle?: Reference;
  /** Why the same files may build to something else next time. */
  volatile?: string;
}

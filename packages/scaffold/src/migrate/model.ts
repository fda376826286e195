import type { Entry } from '@ws-shared/core';
import type { Resource } from '@ws-shared/manifests';
import { Refusal, type FieldPath } from '@ws-shared/problems';
import type { Reference } from '@ws-shared/workspace';
import type { Environment } from '@ws-shared/workspace/config';
import type { Kustomization } from '../overlays/kustomization.js';
import type { Release } from '../overlays/releases.js';
import type { YamlDocument } from '../yaml/documents.js';

export const TARGETS = ['chart', 'managed', 'v1', 'submodule'] as const;
export type Target = (typeof TARGETS)[number];

/** A document of a file, by its position. */
export interface DocumentPlace {
  file: string;
  document: number;
}

/** Why an Ingress is left alone, and what to do next. The message completes "left alone: ...". */
export interface Reason {
  message: string;
  fix: string;
}

/** An Ingress or IngressRoute as it is written in a file. */
export interface Candidate {
  place: DocumentPlace;
  line: number;
  written: Resource;
  /** An Ingress in the form of networking.k8s.io/v1; an IngressRoute as it is. */
  ingress: Resource;
  /** The folders of the kustomizations that list the file. */
  owners: string[];
  /** Why no edit is tried. */
  obstacle?: Reason;
}

/** What an overlay builds to before the migration. */
export interface Built {
  named: (kind: string, name: string) => Resource[];
  ofKind: (kind: string) => Resource[];
}

/** A kustomization that gets entries. */
export interface ReleaseHome {
  folder: string;
  /** Without an environment, the release has no root values, unless it takes those of `local`. */
  environment?: string;
  hasRootValues: boolean;
}

/** The repository before the migration. Each answer is worked out once. */
export interface Repository {
  /** The kustomizations that are built by themselves: the roots, and those of an environment or a deployer. */
  overlays: string[];
  /** Each place in a kustomization that names the file or folder. */
  mentionsOf: (path: string) => Reference[];
  /** The folders of the kustomizations that name the file or folder. */
  readers: (path: string) => string[];
  isRoot: (folder: string) => boolean;
  /** The kustomizations whose inputs hold any of these, which includes these themselves. */
  above: (folders: readonly string[]) => string[];
  overlaysAbove: (folders: readonly string[]) => string[];
  /** An overlay's environment. A base and a component have none. */
  environment: (folder: string) => Environment | undefined;
  /** No environment is declared, so an overlay gets the values of `local`. */
  hasOnlyLocal: boolean;
  /** The kustomizations that Flux builds. It runs kustomize without Helm. */
  builtByFlux: ReadonlySet<string>;
  kustomization: (folder: string) => Kustomization;
  /** A file's documents, or undefined if there is no such file. */
  documents: (file: string) => YamlDocument[] | undefined;
  built: (folder: string) => Built;
  /** The releases of the chart that the kustomization has or would get. */
  releases: (home: ReleaseHome) => Release[];
}

/** A patch that is no longer needed. Its comments stay in `overlay`. */
export type PatchRemoval = { overlay: string } & (
  | { kustomization: string; list: string; index: number; file?: string; comments: string[] }
  /** One document of a file that has other patches too. */
  | DocumentPlace
);

/** A release that is to take its environment's values in place of its own. */
export interface ReleaseChange {
  folder: string;
  environment: string;
  path: FieldPath;
  /** The inline values that go. */
  dropped: FieldPath[];
}

/** A value to write. */
export interface Setting {
  file: string;
  path: FieldPath;
  value: unknown;
}

/** One way to migrate one Ingress or release, as plain data. Any number of these are applied in one pass. */
export interface Edit {
  /** Without `becomes`, the manifest is removed. */
  manifest?: DocumentPlace & { becomes?: unknown };
  release?: ReleaseChange;
  settings?: Setting[];
  /** The kustomization whose releases are to use the submodule's chart. */
  sharedChartIn?: string;
  patches?: PatchRemoval[];
  entries?: (ReleaseHome & { entry: Entry })[];
  /** The overlays that get the ingress-management component, and maybe a patch. */
  components?: { folder: string; environment: string; patch?: object }[];
  notes?: string[];
  /** The overlays in which the hosts now follow the environment. */
  derivedIn: string[];
}

export type Attempt = () => Edit;

/** Ends an attempt. */
export function giveUp(message: string, fix: string): never {
  throw new Refusal({ message, fix });
}

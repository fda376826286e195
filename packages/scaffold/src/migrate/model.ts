import type { Config } from '@ws-shared/workspace/config';
import type { Resource } from '@ws-shared/manifests';
import { Refusal } from '@ws-shared/problems';
import type { Draft } from '../files/index.js';
import type { Layout } from './sources/layout.js';

export const TARGETS = ['chart', 'managed', 'v1'] as const;
export type Target = (typeof TARGETS)[number];

/** An Ingress as it is written in a file. */
export interface Candidate {
  file: string;
  line: number;
  written: Resource;
  /** In the form of networking.k8s.io/v1. */
  ingress: Resource;
  /** The folders of the kustomizations that list the file. */
  owners: string[];
  /** Why no edit is tried. */
  obstacle?: string;
}

/** What attempts are planned from. */
export interface Survey {
  layout: Layout;
  config: Config;
  /** The environment that overlays join if they are in none. */
  environment?: string;
  /** What an overlay builds to before the migration. */
  built: (folder: string) => Resource[];
}

/** One way to migrate an Ingress. It returns the overlays in which the hosts now follow the environment. */
export type Attempt = (draft: Draft) => string[];

/** Ends an attempt. The reason completes "left alone: ...". */
export function giveUp(reason: string): never {
  throw new Refusal({ message: reason });
}

import { posix, resolve } from 'node:path';
import { CONFIG_FILE, isWithin } from '@ws-shared/layout';
import { Refusal } from '@ws-shared/problems';
import { Contents } from './cache/contents.js';
import { Memory } from './cache/memory.js';
import type { Observer } from './cache/observer.js';
import type { Store } from './cache/store.js';
import { TOOLS, type Tool } from './cache/versions.js';
import type { Config } from './config/model.js';
import { CONFIG_FILES, emptyConfig, PINNED_SCHEMA } from './config/defaults.js';
import { Fetcher } from './fetch/fetcher.js';
import { Disk } from './graph/disk.js';
import { Graph } from './graph/index.js';

export interface WorkspaceOptions {
  /** Never use the network: remote input that is not in the cache stays unseen. */
  offline?: boolean;
  /** `false` neither reads nor writes the cache of builds. */
  cache?: boolean;
  /** How many builds run at once. */
  jobs?: number;
  timeoutSeconds?: number;
  signal?: AbortSignal;
  onProgress?: (done: number, total: number) => void;
  /** In place of the root's own `ws-shared.yaml`. */
  config?: Config;
  /** If the root is a copy: the clone that lends it a cache, remotes and neighbouring checkouts. */
  origin?: string;
  /** `false` takes the repository as plain overlays, so that opening it builds nothing. */
  followDeployers?: boolean;
  /** Of a run that has already looked at the repository. */
  memory?: Memory;
  /** Of the workspace that this one is compared with, so that both get the same remote input. */
  fetcher?: Fetcher;
}

/** A repository's files and settings, before anything is built. */
export interface Repository {
  /** The clone that the files are, or were copied from. */
  origin: string;
  config: Config;
  options: WorkspaceOptions;
  graph: Graph;
  contents: Contents;
  memory: Memory;
  store: Store;
  fetcher: Fetcher;
  /** What a clone would have, sorted. */
  files: readonly string[];
  installed: readonly Tool[];
  /** Whether a path is here, but git leaves it out of a clone. */
  isIgnoredByGit: (path: string) => boolean;
}

/** A mapped checkout's folder as units name it. */
export function checkoutFolder(path: string | null | undefined): string {
  return posix.normalize(path ?? '.').replace(/(?<=.)\/$/, '');
}

export function foldersAbove(path: string): string[] {
  const steps = path.split('/');
  return steps.slice(1).map((_, index) => steps.slice(0, index + 1).join('/'));
}

/** `loadConfig` reads the files itself, so they must stay as the observer saw them until it is done. */
async function observeConfig(root: string, observer: Observer): Promise<Config> {
  const isThere = (file: string): boolean => observer.file(resolve(root, file)).type !== 'missing';
  if (CONFIG_FILES.filter(isThere).length === 0) return emptyConfig();
  const seen = [CONFIG_FILE, PINNED_SCHEMA].map((file) => observer.file(resolve(root, file)));
  const config = (await import('./config/config.js')).loadConfig(root);
  if (!seen.every((file) => file.isUntouched())) observer.isRepeatable = false;
  return config;
}

async function refuseUnknownRules({ validate, text }: Config): Promise<void> {
  if (!validate?.rules) return;
  const problems = (await import('@ws-shared/rules')).ruleSettingProblems(validate.rules);
  if (problems.length === 0) return;
  const { locateProblems } = await import('@ws-shared/manifests/positions');
  throw new Refusal(locateProblems(problems, text, CONFIG_FILE));
}

export async function readRepository(root: string, options: WorkspaceOptions): Promise<Repository> {
  const memory = options.memory ?? new Memory(options.origin ?? root, options.cache !== false);
  const { observer } = memory;
  const config = options.config ?? (await observeConfig(root, observer));
  await refuseUnknownRules(config);

  const { origin, store } = memory;
  const checkouts = (config.repositories ?? []).map(({ path }) => checkoutFolder(path));
  const mounts = checkouts.flatMap((folder): [string, string][] => {
    const place = observer.realPath(resolve(origin, folder));
    // A folder that holds the clone would claim the clone's own files.
    return folder === '.' || !place || isWithin(origin, place) ? [] : [[folder, place]];
  });
  const disk = new Disk(root, new Map(mounts), observer);
  const contents = new Contents(disk, store);
  const graph = new Graph(disk, (file, read) => contents.fact(file, 'kustomization', read));
  const files = await observer.ask('files', graph.root);
  const places = await Promise.all(TOOLS.map((tool) => observer.ask('program', tool)));
  const listed = new Set(files);
  return {
    origin,
    config,
    options,
    graph,
    contents,
    memory,
    store,
    fetcher: options.fetcher ?? new Fetcher(store.folder, { options, config }),
    files,
    installed: TOOLS.filter((_, index) => places[index]),
    isIgnoredByGit: (path) =>
      !listed.has(path) &&
      isWithin(path, '.') &&
      // A submodule is listed in place of its files.
      !foldersAbove(path).some((folder) => listed.has(folder) || checkouts.includes(folder)) &&
      !path.includes('node_modules/') &&
      graph.disk.at(path).type === 'file',
  };
}

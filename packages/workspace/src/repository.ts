import { posix } from 'node:path';
import { CONFIG_FILE, findRoot, isWithin } from '@ws-shared/layout';
import { Refusal } from '@ws-shared/problems';
import { CONFIG_FILES, emptyConfig } from './config/defaults.js';
import type { Config } from './config/model.js';
import { Engine, type EngineOptions } from './engine/engine.js';
import { TOOLS, type Tool } from './engine/versions.js';
import { Fetcher } from './fetch/fetcher.js';
import { digest } from './files/content.js';
import { checkoutPlace } from './graph/bounds.js';
import { kustomizationFolders } from './graph/discover.js';
import { Disk } from './graph/disk.js';
import { Graph, type Kustomization } from './graph/index.js';
import { readKustomization } from './graph/read.js';

export interface WorkspaceOptions extends Pick<EngineOptions, 'onQuery'> {
  /** Never use the network: remote input that is not in the cache is not checked. */
  offline?: boolean;
  /** `false` runs no kustomize plugin, whatever the settings say. */
  plugins?: boolean;
  /** `false` neither reads nor writes the cache. */
  cache?: boolean;
  /** How many builds run at once. */
  jobs?: number;
  timeoutSeconds?: number;
  signal?: AbortSignal;
  onProgress?: (done: number, total: number) => void;
  /** The paths that the user names, from `cwd`. They may be read even if they lie outside. */
  paths?: readonly string[];
  cwd?: string;
  /** In place of the files' own `ws-shared.yaml`. */
  config?: Config;
  /** `false` takes the repository as plain overlays, so that opening it builds nothing. */
  followDeployers?: boolean;
  /** It gives the files. Default: a new one, for those on disk. */
  engine?: Engine;
  /** The fetcher of the workspace that this one is compared with, so that both get the same remote input. */
  fetcher?: Fetcher;
}

/** A repository's files and settings, before anything is built. */
export interface Repository {
  config: Config;
  options: WorkspaceOptions;
  engine: Engine;
  graph: Graph;
  disk: Disk;
  fetcher: Fetcher;
  /** What a clone would have, sorted. */
  readonly files: readonly string[];
  installed: readonly Tool[];
  runsPlugins: boolean;
  /** Whether a path is here, but git leaves it out of a clone. */
  isIgnoredByGit: (path: string) => boolean;
  /** A query whose result may depend on the settings and the options too. */
  query: Engine['query'];
  queryEach: Engine['queryEach'];
}

/** A mapped checkout's folder as units name it. */
export function checkoutFolder(path: string | null | undefined): string {
  return posix.normalize(path ?? '.').replace(/(?<=.)\/$/, '');
}

export function foldersAbove(path: string): string[] {
  const folders: string[] = [];
  for (let end = path.indexOf('/'); end >= 0; end = path.indexOf('/', end + 1))
    folders.push(path.slice(0, end));
  return folders;
}

async function refuseUnknownRules({ validate, accept, text }: Config): Promise<void> {
  if (!validate?.rules && !accept) return;
  const { acceptedRuleProblems, ruleSettingProblems } = await import('@ws-shared/rules');
  const problems = [...ruleSettingProblems(validate?.rules), ...acceptedRuleProblems(accept ?? [])];
  if (problems.length === 0) return;
  const { locateProblems } = await import('@ws-shared/manifests/positions');
  throw new Refusal(locateProblems(problems, text, CONFIG_FILE));
}

/** The settings among an engine's files. As a query, it spares a warm run the schema's code. */
export async function readSettings(engine: Engine): Promise<Config> {
  const disk = new Disk(engine.observer);
  if (
    CONFIG_FILES.map((file) => disk.at(file)).every(
      (one) => one.type === 'missing' && !one.isOutside,
    )
  )
    return emptyConfig();
  return engine.query('settings', [], async () => {
    const config = (await import('./config/config.js')).loadConfig(disk);
    await refuseUnknownRules(config);
    return config;
  });
}

/** The real place of each mapped checkout that may be read, by its folder. */
export function checkoutPlaces({ observer }: Engine, config: Config): Map<string, string> {
  return new Map(
    (config.repositories ?? []).flatMap(({ path }): [string, string][] => {
      const folder = checkoutFolder(path);
      const place = checkoutPlace(observer, new Disk(observer).real(folder));
      return place === undefined ? [] : [[folder, place]];
    }),
  );
}

/** What the user names outside the repository. A folder there may read its own repository. */
function namedPlaces({ observer }: Engine, { paths = [], cwd = '.' }: WorkspaceOptions): string[] {
  const disk = new Disk(observer);
  return paths.flatMap((given) => {
    const written = disk.real(posix.resolve(disk.root, cwd, given));
    const found = isWithin(written, '.') ? undefined : observer.follow(written);
    if (found === undefined) return [];
    const around = found.type === 'folder' ? [findRoot(disk.absolute(found.path))] : [];
    return [written, found.path, ...around.map((folder) => disk.real(folder))];
  });
}

export async function readRepository(root: string, options: WorkspaceOptions): Promise<Repository> {
  const engine = options.engine ?? Engine.open(root, options);
  const { observer } = engine;
  // Most runs need the remotes, and git can give them while it lists the files.
  observer.prepare('remoteUrls');
  const [config, files, isInstalled] = await Promise.all([
    options.config ?? readSettings(engine),
    observer.ask('files'),
    Promise.all(TOOLS.map((tool) => observer.ask('isInstalled', tool))),
  ]);
  const mapped = checkoutPlaces(engine, config);
  const checkouts = (config.repositories ?? []).map(({ path }) => checkoutFolder(path));
  // A folder that holds the clone would claim the clone's own files.
  const mounts = new Map(
    [...mapped].filter(([folder, place]) => place !== folder && !/^[./]+$/.test(place)),
  );
  const places = [...mapped.values(), ...namedPlaces(engine, options)];
  const disk = new Disk(observer, mounts, places);
  const runsPlugins = options.plugins !== false && config.validate?.execPlugins === true;
  const circumstances = digest(
    JSON.stringify([config, [...mounts], places, isInstalled, !options.offline, runsPlugins]),
  );
  const queryEach: Engine['queryEach'] = (name, key, ...rest) =>
    engine.queryEach(name, [circumstances, key], ...rest);
  const read = (folder: string): Kustomization => readKustomization(disk, folder);
  const nodes = await queryEach('kustomization', [], kustomizationFolders(files), read);
  return {
    config,
    options,
    engine,
    graph: new Graph(disk, nodes),
    disk,
    fetcher: options.fetcher ?? new Fetcher(engine.store.folder, { options, config }),
    get files() {
      observer.note('files', '');
      return files;
    },
    installed: TOOLS.filter((_, index) => isInstalled[index]),
    runsPlugins,
    isIgnoredByGit(path) {
      const isListed = (one: string): boolean => observer.isCloned(one);
      return (
        isWithin(path, '.') &&
        disk.at(path).type === 'file' &&
        !isListed(path) &&
        // A submodule is listed in place of its files.
        !foldersAbove(path).some((folder) => isListed(folder) || checkouts.includes(folder)) &&
        !path.includes('node_modules/')
      );
    },
    query: (name, key, ...rest) => engine.query(name, [circumstances, key], ...rest),
    queryEach,
  };
}

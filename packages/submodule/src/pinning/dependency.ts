// Moves the consumer's dependency on the CLI to the commit that the submodule is pinned to.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { field, textAt } from '@ws-shared/manifests/plain';
import { Refusal } from '@ws-shared/problems';
import { printable, type FileChange } from '@ws-shared/system';
import { askGit, listGit } from '@ws-shared/system/git';
import { openJson, type LockFile, type Manifest } from '../package-json.js';
import { uncommitted } from '../repository/checkout.js';
import { declaredUrl } from '../repository/gitlink.js';
import { sameRepository } from '../repository/remotes.js';
import { newestAt, type Catalog } from '../versions/catalog.js';

const NAME = 'ws-shared';
const SECTIONS = { devDependencies: ' -D', dependencies: '', optionalDependencies: ' -O' };
const NPM_LOCKS = ['npm-shrinkwrap.json', 'package-lock.json'];
/** We do not edit these: they hold checksums that only their own program can make. */
const OTHER_LOCKS = { 'pnpm-lock.yaml': 'pnpm', 'yarn.lock': 'yarn', 'bun.lock': 'bun' };
const HOSTS = { github: 'github.com', gitlab: 'gitlab.com', bitbucket: 'bitbucket.org' };
/** What npm copies from a package into its entry in the lock file. */
const LOCKED_FIELDS = [
  'version',
  'license',
  'bin',
  'engines',
  'peerDependencies',
  'peerDependenciesMeta',
];

export interface DependencyMove {
  changes: FileChange[];
  /** Those of the changed files that git tracks. */
  tracked: string[];
  /** What the user has to do. */
  note: string;
}

/** The repository behind a dependency such as `github:team/shared`, if it is a git one. */
function repositoryIn(source: string): string | undefined {
  const [, host = 'github', path] =
    /^(?:(github|gitlab|bitbucket):)?(\w[\w.-]*\/[\w./-]+)$/.exec(source) ?? [];
  if (path !== undefined) return `https://${HOSTS[host as keyof typeof HOSTS]}/${path}`;
  return /^(?:git[+:@]|ssh:)|\.git$/.test(source) ? source.replace(/^git\+/, '') : undefined;
}

async function manifestAt({ shared }: Catalog, commit: string): Promise<Manifest | undefined> {
  try {
    return JSON.parse(
      (await askGit(shared.dir, 'show', `${commit}:package.json`)) ?? '',
    ) as Manifest;
  } catch {
    // That version has no package that npm could install.
    return undefined;
  }
}

/** Returns false if the lock file needs more than this one entry changed. */
function relock(
  lock: LockFile,
  section: string,
  spec: string,
  commit: string,
  next: Manifest,
): boolean {
  const entry = lock.packages?.[`node_modules/${NAME}`];
  const declared = lock.packages?.['']?.[section] as Record<string, string> | undefined;
  const resolved = textAt(entry, 'resolved');
  const needs = (manifest: Manifest): string => JSON.stringify(manifest.dependencies ?? {});
  if (!entry || !declared || !resolved || needs(entry) !== needs(next)) return false;
  declared[NAME] = spec;
  entry.resolved = resolved.replace(/(#.*)?$/, `#${commit}`);
  // npm checks a git dependency by its commit, so it needs no checksum.
  delete entry.integrity;
  for (const key of LOCKED_FIELDS) entry[key] = next[key];
  // A lock file of version 2 repeats the entry for npm 6.
  const repeated = lock.dependencies?.[NAME] as Manifest | undefined;
  if (repeated) {
    Object.assign(repeated, {
      version: entry.resolved,
      from: `${NAME}@${spec}`,
      integrity: undefined,
    });
  }
  return true;
}

async function plan(
  root: string,
  catalog: Catalog,
  commit: string,
): Promise<DependencyMove | undefined> {
  const manifest = openJson<Manifest>(root, 'package.json');
  const [section, flag] =
    Object.entries(SECTIONS).find(([key]) => textAt(manifest?.content, key, NAME)) ?? [];
  if (manifest === undefined || section === undefined) return undefined;
  const next = await manifestAt(catalog, commit);
  if (next === undefined) return undefined;

  const current = textAt(manifest.content, section, NAME) ?? '';
  const source = current.replace(/#.*/, '');
  const release = newestAt(catalog.tags, commit);
  const manager = Object.entries(OTHER_LOCKS).find(([file]) => existsSync(join(root, file)))?.[1];
  const byHand = (spec: string, why: string): DependencyMove => {
    const command = `${manager ? `${manager} add` : 'npm install'}${flag} '${printable(spec)}'`;
    return {
      changes: [],
      tracked: [],
      note: `The ${NAME} package does not move with the pin, because ${why}. Run: ${command}`,
    };
  };
  const repository = repositoryIn(source);
  if (repository === undefined) {
    const version = release?.version.version;
    if (version === undefined) return undefined;
    // A tarball's version is in its name. A folder is the user's own arrangement.
    const old = /ws-shared-(\d[^/]*)\.tgz$/.exec(current)?.[1];
    if (old !== undefined && old !== version) {
      return byHand(current.replaceAll(old, version), 'it comes from a tarball');
    }
    if (current === version || current.includes('/')) return undefined;
    return byHand(`${NAME}@${version}`, 'it comes from a registry');
  }
  const urls = [catalog.remote.url, (await declaredUrl(root)) ?? ''];
  if (!urls.some((url) => sameRepository(url, repository))) return undefined;

  const spec = `${source}#${release?.tag ?? commit}`;
  const lockPath = NPM_LOCKS.find((file) => existsSync(join(root, file)));
  const lock = lockPath === undefined ? undefined : openJson<LockFile>(root, lockPath);
  const locked = textAt(lock?.content, 'packages', `node_modules/${NAME}`, 'resolved');
  if (locked ? locked.endsWith(`#${commit}`) : current === spec) return undefined;
  const cannot = (why: string): DependencyMove => byHand(`${NAME}@${spec}`, why);
  if (manager) return cannot(`only ${manager} can update its lock file`);

  const paths = ['package.json', ...(lockPath ? [lockPath] : [])];
  const tracked = await listGit(root, ['ls-files', '-z', '--', ...paths]);
  const [edited] = await uncommitted(root, [...new Set(['package.json', ...tracked])]);
  if (edited) return cannot(`${edited} has uncommitted changes`);
  if (lock && !relock(lock.content, section, spec, commit, next)) {
    return cannot(`npm has to work out the new ${lockPath}`);
  }
  (field(manifest.content, section) as Record<string, string>)[NAME] = spec;
  const changes = [...manifest.changes(), ...(lock?.changes() ?? [])];
  const note = `The ${NAME} package in package.json moves with the pin. Run "npm install" to get it.`;
  return { changes, tracked, note };
}

/** Undefined if there is nothing to move. A file that cannot be read does not stop the pin. */
export async function planDependencyMove(
  root: string,
  catalog: Catalog,
  commit: string,
): Promise<DependencyMove | undefined> {
  try {
    return await plan(root, catalog, commit);
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    const note = `The ${NAME} package does not move with the pin: ${error.message.split('\n')[0]}.`;
    return { changes: [], tracked: [], note };
  }
}

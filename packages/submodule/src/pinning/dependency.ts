// Plans the move of the consumer's dependency on the CLI to the version that is being pinned.
import { existsSync, readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { field, textAt } from '@ws-shared/manifests/plain';
import { Refusal } from '@ws-shared/problems';
import { printable, type FileChange } from '@ws-shared/system';
import { askGit } from '@ws-shared/system/git';
import { openJson, PACKAGE_NAME, type Manifest } from '../package-json.js';
import { declaredUrl } from '../repository/gitlink.js';
import { short } from '../repository/history.js';
import { sameRepository } from '../repository/remotes.js';
import { newestAt, type Catalog } from '../versions/catalog.js';
import { editText } from '../edit-text.js';
import { findManager, installedVersion, type Install } from './install.js';

const SECTIONS = ['devDependencies', 'dependencies', 'optionalDependencies'];
const HOSTS = { github: 'github.com', gitlab: 'gitlab.com', bitbucket: 'bitbucket.org' };

export interface DependencyMove {
  changes: FileChange[];
  /** There is no install where nothing has been installed or locked yet. */
  install?: Install;
  note: string;
}

/** The repository behind a dependency such as `github:team/shared`, if it is a git one. */
function repositoryIn(source: string): string | undefined {
  const [, host = 'github', path] =
    /^(?:(github|gitlab|bitbucket):)?(\w[\w.-]*\/[\w./-]+)$/.exec(source) ?? [];
  if (source.endsWith('.tgz')) return undefined;
  if (path !== undefined) return `https://${HOSTS[host as keyof typeof HOSTS]}/${path}`;
  return /^(?:git[+:@]|ssh:)|\.git$/.test(source) ? source.replace(/^git\+/, '') : undefined;
}

async function versionAt({ shared }: Catalog, commit: string): Promise<string | undefined> {
  try {
    const text = await askGit(shared.dir, 'show', `${commit}:package.json`);
    return textAt(JSON.parse(text?.trim() ?? ''), 'version');
  } catch {
    // That commit has no package that could be installed.
    return undefined;
  }
}

/** What a dependency on a tarball or a registry becomes. A folder is the user's own arrangement. */
function releaseSpec(root: string, current: string, version?: string): string | undefined {
  const inName = /ws-shared-(\d[^/]*)\.tgz(?:[?#]|$)/.exec(current)?.[1];
  const alias = /^npm:@?[^@]+/.exec(current)?.[0];
  if (inName === undefined && alias === undefined && /[/:]|^\./.test(current)) return undefined;
  if (version === undefined) {
    throw new Refusal({ message: 'only a release has a tarball, or a version in a registry' });
  }
  // A range would let the package run ahead of the pin.
  if (inName === undefined) return alias ? `${alias}@${version}` : version;
  if (inName === version) return current;
  // What follows a "#" is the old tarball's checksum.
  const spec = current.replace(/#.*/, '').replaceAll(inName, version);
  const file = spec.replace(/^file:/, '');
  if (/^https?:/.test(spec) || existsSync(resolve(root, file))) return spec;
  const fix = 'Put the tarball there, and run the command again';
  throw new Refusal({ message: `${printable(file)} does not exist. ${fix}` });
}

/** pnpm builds a git package only if its commit is allowed, so the user's consent moves along. */
function allowBuild(root: string, commit: string): FileChange[] {
  return editText(root, 'pnpm-workspace.yaml', (text) => {
    if (text.includes(commit)) return text;
    return text.replace(/(?<=^[\s'"-]*ws-shared@\S+[#/])[0-9a-f]{40}\b/m, commit);
  });
}

async function plan(
  root: string,
  catalog: Catalog,
  commit: string,
  pinMoves: boolean,
): Promise<DependencyMove | undefined> {
  const manifest = openJson<Manifest>(root, 'package.json');
  const section = SECTIONS.find((key) => textAt(manifest?.content, key, PACKAGE_NAME));
  if (manifest === undefined || section === undefined) return undefined;
  const version = await versionAt(catalog, commit);
  if (version === undefined) return undefined;

  const current = textAt(manifest.content, section, PACKAGE_NAME) ?? '';
  const source = current.replace(/#.*/, '');
  const repository = repositoryIn(source);
  const urls = [catalog.remote.url, (await declaredUrl(root)) ?? ''];
  if (repository && !urls.some((url) => sameRepository(url, repository))) return undefined;
  const installed = installedVersion(root);
  if (!repository && !pinMoves && installed === version) return undefined;
  const release = newestAt(catalog.tags, commit);
  const spec = repository
    ? `${source}#${release?.tag ?? commit}`
    : releaseSpec(root, current, release?.version.version);
  if (spec === undefined) return undefined;

  const manager = findManager(root, textAt(manifest.content, 'packageManager'));
  const { lock } = manager;
  const isLocked = lock && repository && readFileSync(join(root, lock)).includes(short(commit));
  if ((isLocked || spec === current) && (installed ?? version) === version) return undefined;

  (field(manifest.content, section) as Record<string, string>)[PACKAGE_NAME] = spec;
  const changes = [...manifest.changes(), ...(repository ? allowBuild(root, commit) : [])];
  const note = `The ${PACKAGE_NAME} package moves to ${printable(spec)}`;
  if (lock === undefined && installed === undefined) return { changes, note: `${note}.` };
  return { changes, install: { ...manager, version }, note: `${note}, with ${manager.program}.` };
}

/** Plans the move of the CLI's package, if there is one to make. A package that cannot follow does not stop the pin. */
export async function planDependencyMove(
  ...args: Parameters<typeof plan>
): Promise<DependencyMove | undefined> {
  try {
    return await plan(...args);
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    const reason = error.message.split('\n')[0];
    return {
      changes: [],
      note: `The ${PACKAGE_NAME} package does not move with the pin: ${reason}.`,
    };
  }
}

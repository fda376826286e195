import { createHash } from 'node:crypto';
import { posix } from 'node:path';
import { groupBy, memoized } from '@ws-shared/collections';
import type { TargetConfiguration } from '@nx/devkit';
import { CONFIG_FILE, isWithin, SUBMODULE_PATH } from '@ws-shared/layout';
import type { Unit, Workspace } from '@ws-shared/workspace';

type NxInput = NonNullable<TargetConfiguration['inputs']>[number];

function literal(path: string): string {
  return path.replace(/[\\*?[\]{}()!|]/g, '\\$&');
}

function below(folder: string, glob: string): string {
  return folder === '.' ? glob : `${literal(folder)}/${glob}`;
}

/**
 * Read from disk, because Nx's own file list lacks the submodule's files and ignored ones such as
 * a generator's `.env`. So an uncommitted edit in the submodule is a cache miss.
 */
function onDisk(glob: string): NxInput {
  return { fileset: `{workspaceRoot}/${glob}`, includeIgnored: true };
}

function globsRead(
  workspace: Workspace,
  unit: Unit,
  fileGlobs = (paths: string[]): string[] => paths.map(literal),
): string[] {
  const { files, folders, links, listed = [] } = workspace.inputs(unit);
  const isFile = (path: string): boolean => workspace.graph.disk.at(path).type === 'file';
  return [
    ...fileGlobs(files.map(({ path }) => path)),
    ...folders.map(({ path }) => below(path, '**/*')),
    ...links.flatMap(({ link }) => (link === undefined ? [] : literal(link))),
    ...listed.map(({ path, recurse }) => below(path, `${recurse ? '**/' : ''}*.{yaml,yml,json}`)),
    ...(unit.deployer?.reads.paths ?? []).filter(isFile).map(literal),
  ];
}

const MAX_FILES_NAMED = 20;

/** An app of apps is an input of all that it deploys, so naming each of its files would be quadratic. */
function folderGlobs(paths: string[]): string[] {
  return [...groupBy(paths, posix.dirname)].flatMap(([folder, files]) =>
    files.length > MAX_FILES_NAMED
      ? [
          below(folder, '*'),
          ...files.filter((file) => posix.basename(file).startsWith('.')).map(literal),
        ]
      : files.map(literal),
  );
}

const deciderGlobs = memoized((workspace: Workspace) =>
  memoized((unit: Unit) => globsRead(workspace, unit, folderGlobs)),
);

/**
 * A target that builds these units. `nx affected` goes by inputs alone, so the files of their deployers
 * are among them. A digest of what the deployers say covers the rest, such as a cluster's name.
 */
export function cachedTarget(
  workspace: Workspace,
  units: readonly Unit[],
  target: TargetConfiguration<Record<string, string | boolean>>,
): TargetConfiguration {
  const builds = units.map((unit) => workspace.inputs(unit));
  const deciders = [...new Set(units.flatMap((unit) => workspace.deciders(unit)))];
  const globs = new Set([
    CONFIG_FILE,
    ...units.flatMap((unit) => globsRead(workspace, unit)),
    ...deciders.flatMap(deciderGlobs(workspace)),
  ]);
  const inside = [...globs].filter((glob) => isWithin(glob, '.'));
  const inputs: NxInput[] = [
    ...inside.map(onDisk),
    ...(target.inputs ?? []),
    { runtime: 'kustomize version' },
  ];
  if (builds.some(({ usesHelm }) => usesHelm)) inputs.push({ runtime: 'helm version --short' });
  // To git, and so to `nx affected`, a pin changes this one path.
  if (builds.some(({ usesSubmodule }) => usesSubmodule)) {
    inputs.push(`{workspaceRoot}/${SUBMODULE_PATH}`);
  }
  const isDetermined =
    inside.length === globs.size &&
    builds.every(({ volatile }) => !volatile) &&
    units.every(({ holdsSecrets }) => !holdsSecrets);
  const hash = createHash('sha256');
  for (const unit of units) hash.update(workspace.fingerprint(unit));
  const deployment = workspace.hasDeployers && { deployment: hash.digest('hex').slice(0, 16) };
  return { ...target, options: { ...target.options, ...deployment }, cache: isDetermined, inputs };
}

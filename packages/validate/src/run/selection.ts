import { existsSync, statSync, type Stats } from 'node:fs';
import { join, posix, resolve } from 'node:path';
import { CONFIG_FILE, isWithin, KUSTOMIZATION_FILES } from '@ws-shared/layout';
import { readText } from '@ws-shared/manifests';
import { didYouMean, nearest, UsageError, UserError, type Problem } from '@ws-shared/problems';
import { discover, findFiles, ignoreMatcher, type Repository } from '@ws-shared/workspace';
import { STDIN } from './manifests.js';

export interface SelectionOptions {
  /** Overlay folders, folders to search, manifest files or `-`. Default: every overlay. */
  paths?: readonly string[];
  /** What `paths` start from. Default: the root. */
  cwd?: string;
  /** Keeps only this environment's overlays, and holds manifest files to its settings. */
  environment?: string;
}

export interface Selection {
  overlays: string[];
  manifests: string[];
}

function statsOf(path: string): Stats | undefined {
  return existsSync(path) ? statSync(path) : undefined;
}

function mayBeManifest(path: string): boolean {
  if (!statsOf(path)?.isFile()) return false;
  try {
    const text = readText(path);
    return /\bapiVersion["']?\s*:/.test(text) && /\bkind["']?\s*:/.test(text);
  } catch (error) {
    // Reading it as a manifest then says what is wrong with it.
    if (error instanceof UserError) return true;
    throw error;
  }
}

/** Files below a folder that look like resources, charts' templates aside. */
function manifestsUnder({ root, config }: Repository, folder: string): string[] {
  const isIgnored = ignoreMatcher(config.validate?.ignore ?? []);
  const all = findFiles(join(root, folder), ['*.yaml', '*.yml', '*.json']).map((file) =>
    posix.join(folder, file),
  );
  const charts = all.filter((file) => posix.basename(file) === 'Chart.yaml').map(posix.dirname);
  return all.filter((file) => {
    if (isIgnored(file) || charts.some((chart) => isWithin(file, chart))) return false;
    return mayBeManifest(join(root, file));
  });
}

function inFolder(repo: Repository, folder: string, isExact: boolean): Selection {
  const { graph } = repo;
  const isOverlay = graph.has(folder) && graph.node(folder).kind === 'Kustomization';
  if (isOverlay && isExact) return { overlays: [folder], manifests: [] };
  const below = repo.overlays.filter((overlay) => isWithin(overlay, folder));
  if (isOverlay || below.length > 0) {
    return { overlays: isOverlay ? [folder, ...below] : below, manifests: [] };
  }
  // Components and bases mean something only in the overlays that use them.
  const users = repo.overlays.filter((overlay) =>
    graph.inputsOf(overlay).kustomizations.some((node) => isWithin(node.folder, folder)),
  );
  if (users.length > 0) return { overlays: users, manifests: [] };
  const hasKustomizations = discover(graph).folders.some((other) => isWithin(other, folder));
  return { overlays: [], manifests: hasKustomizations ? [] : manifestsUnder(repo, folder) };
}

/** A patch or a values file means something only in the overlays that read it. */
function inFile(repo: Repository, file: string): Selection {
  const { graph } = repo;
  const steps = isWithin(file, '.') ? file.split('/') : [];
  const roles = steps
    .map((_, depth) => steps.slice(0, depth).join('/') || '.')
    .filter((folder) => graph.has(folder))
    .flatMap((folder) => graph.node(folder).inputs)
    .filter(({ path }) => isWithin(file, path))
    .map(({ role }) => role);
  const isFragment = roles.length > 0 && !roles.includes('resource');
  const overlays = (isFragment ? repo.overlays : []).filter((overlay) => {
    const { files, folders } = graph.inputsOf(overlay);
    return [...files, ...folders].some(({ path }) => isWithin(file, path));
  });
  return { overlays, manifests: overlays.length > 0 ? [] : [file] };
}

function resolvePath(
  repo: Repository,
  given: string,
  cwd: string,
  isExact: boolean,
): Selection | Problem {
  if (given === '-') return { overlays: [], manifests: [STDIN] };
  const absolute = resolve(cwd, given);
  // As from `<(kustomize build)`.
  if (statsOf(absolute)?.isFIFO()) return { overlays: [], manifests: [absolute] };
  const { path, type } = repo.graph.disk.locate('.', absolute);
  if (type === 'file' && !statsOf(absolute)?.isFile()) {
    return { file: given, message: 'is not a regular file', fix: 'Pipe it in and pass - instead.' };
  }
  if (type === 'missing') {
    const guess = nearest(path, repo.overlays);
    return {
      file: given,
      message: 'does not exist',
      fix: guess ? `Did you mean ${guess}?` : 'Check the path.',
    };
  }
  if (type === 'file' && path === CONFIG_FILE) return { overlays: repo.overlays, manifests: [] };
  if (type === 'file' && !KUSTOMIZATION_FILES.includes(posix.basename(path))) {
    return inFile(repo, path);
  }
  const found =
    type === 'file' ? inFolder(repo, posix.dirname(path), true) : inFolder(repo, path, isExact);
  if (found.overlays.length + found.manifests.length > 0) return found;
  return {
    file: given,
    message: 'holds no overlay or manifest to check',
    fix: `Check the path, and validate.ignore in ${CONFIG_FILE}.`,
  };
}

function inEnvironment(repo: Repository, overlays: string[], name: string): string[] {
  const members = overlays.filter((folder) => repo.environmentOf(folder)?.name === name);
  const declared = repo.config.environments.map((environment) => environment.name);
  if (members.length > 0 || declared.includes(name)) return members;
  const known = new Set([
    ...declared,
    ...repo.overlays.flatMap((folder) => repo.environmentOf(folder)?.name ?? []),
  ]);
  if (known.has(name)) return [];
  throw new UsageError({
    message: `there is no environment "${name}"`,
    fix: `${didYouMean(name, [...known])} Environments are declared in ${CONFIG_FILE}, or named by a folder under overlays/.`,
  });
}

/** With `isExact`, an overlay's folder does not stand for the overlays below it as well. */
export function select(repo: Repository, options: SelectionOptions, isExact = false): Selection {
  const { paths = [], cwd = repo.root, environment } = options;
  const results = paths.map((path) => resolvePath(repo, path, cwd, isExact));
  const problems = results.filter((result) => 'message' in result);
  if (problems.length > 0) throw new UsageError(problems);
  const found = results.filter((result) => 'overlays' in result);
  const all = (key: keyof Selection): string[] =>
    [...new Set(found.flatMap((part) => part[key]))].sort();
  const overlays = paths.length === 0 ? repo.overlays : all('overlays');
  return {
    overlays: environment === undefined ? overlays : inEnvironment(repo, overlays, environment),
    manifests: all('manifests'),
  };
}

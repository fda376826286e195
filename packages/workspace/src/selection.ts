// From the paths and the environment that a user names to units.
import { existsSync, statSync, type Stats } from 'node:fs';
import { posix, resolve } from 'node:path';
import { compareText } from '@ws-shared/collections';
import { CONFIG_FILE, isWithin, KUSTOMIZATION_FILES } from '@ws-shared/layout';
import { didYouMean, nearest, UsageError, type Problem } from '@ws-shared/problems';
import { readStdin, readText } from '@ws-shared/system';
import { FilesOnDisk } from './files/on-disk.js';
import { filesNamed, yamlAndJsonFiles } from './graph/discover.js';
import { ignoreMatcher } from './graph/index.js';
import { foldersAbove } from './repository.js';
import { STDIN } from './sources/manifests.js';
import type { Unit } from './unit.js';
import type { Graph, Inputs } from './graph/index.js';
import type { Config } from './config/index.js';

export interface Selection {
  /** Units, folders to search, manifest files or `-`. Default: every unit. */
  paths?: readonly string[];
  /** What `paths` start from. Default: the root. */
  cwd?: string;
  /** Keeps only this environment's units, and holds manifest files to its settings. */
  environment?: string;
  /** A unit's folder does not stand for the units below it as well. */
  isExact?: boolean;
}

/** The part of a workspace that a selection reads. */
interface Selectable {
  root: string;
  graph: Graph;
  config: Config;
  units: readonly Unit[];
  inputs(unit: Unit): Inputs;
  overlay(folder: string): Unit;
}

/** A text stands for a manifest file. */
type Found = (Unit | string)[];

function statsOf(path: string): Stats | undefined {
  return existsSync(path) ? statSync(path) : undefined;
}

function mayBeManifest({ disk }: Graph, path: string): boolean {
  const { type, bytes } = disk.file(path);
  const text = disk.text(path);
  // Reading it as a manifest says what is wrong with a file that has no bytes.
  return (
    type === 'file' &&
    (!bytes || [/\bapiVersion["']?\s*:/, /\bkind["']?\s*:/].every((key) => key.test(text)))
  );
}

/** Files below a folder that look like resources, charts' templates aside, if it has no kustomization. */
async function manifestsUnder({ graph, config }: Selectable, folder: string): Promise<string[]> {
  const isIgnored = ignoreMatcher(config.validate?.ignore ?? []);
  const files = await new FilesOnDisk(graph.disk.absolute(folder)).cloned();
  if (filesNamed(files, KUSTOMIZATION_FILES).length > 0) return [];
  const all = yamlAndJsonFiles(files).map((file) => posix.join(folder, file));
  const charts = all.filter((file) => posix.basename(file) === 'Chart.yaml').map(posix.dirname);
  return all.filter((file) => {
    if (isIgnored(file) || charts.some((chart) => isWithin(file, chart))) return false;
    return mayBeManifest(graph, file);
  });
}

/** The units that read a file, or any file below a folder. */
function readers(workspace: Selectable, units: readonly Unit[], path: string): Unit[] {
  return units.filter((unit) => {
    const { files, folders } = workspace.inputs(unit);
    return [...files, ...folders].some(
      (input) => isWithin(path, input.path) || isWithin(input.path, path),
    );
  });
}

/** A remote chart has no folder of its own, so it goes with the unit that holds its deployer. */
function withCharts({ units }: Selectable, found: readonly Unit[]): Unit[] {
  const ids = new Set(found.map(({ id }) => id));
  const isChart = ({ source }: Unit): boolean =>
    source.kind === 'helm' && !('path' in source.chart);
  return [...found, ...units.filter((unit) => isChart(unit) && ids.has(unit.deployer?.unit ?? ''))];
}

async function inFolder(workspace: Selectable, folder: string, isExact: boolean): Promise<Found> {
  const { graph, units } = workspace;
  const isOverlay = graph.has(folder) && graph.node(folder).kind === 'Kustomization';
  const deployed = units.filter(({ isDeployed }) => isDeployed);
  const own = units.filter(({ path }) => path === folder);
  // A folder that is deployed as a part of another is checked as the cluster gets it.
  const exact =
    own.length > 0 || !isOverlay ? own : readers(workspace, deployed, graph.node(folder).file);
  if (isOverlay && exact.length === 0) exact.push(workspace.overlay(folder));
  if (isExact && exact.length > 0) return exact;
  const below = [...exact, ...units.filter(({ path }) => isWithin(path, folder))];
  if (below.length > 0)
    return withCharts(workspace, [...below, ...readers(workspace, deployed, folder)]);
  // Components and bases mean something only in the overlays that use them.
  const users = units.filter((unit) =>
    workspace.inputs(unit).kustomizations.some((node) => isWithin(node.folder, folder)),
  );
  const found = [...users, ...readers(workspace, deployed, folder)];
  return found.length > 0 ? withCharts(workspace, found) : manifestsUnder(workspace, folder);
}

/** A patch or a values file means something only in the units that read it. */
function inFile(workspace: Selectable, file: string): Found {
  const { graph, units } = workspace;
  const deployed = readers(
    workspace,
    units.filter(({ isDeployed }) => isDeployed),
    file,
  );
  if (deployed.length > 0) {
    const [ids, text] = [new Set(deployed.map(({ id }) => id)), graph.disk.text(file)];
    const isDeployedByIt = ({ deployer }: Unit): boolean =>
      deployer !== undefined &&
      ids.has(deployer.unit) &&
      text.includes(deployer.resource.metadata?.name ?? '');
    return [...deployed, ...units.filter(isDeployedByIt)];
  }
  const roles = (isWithin(file, '.') ? ['.', ...foldersAbove(file)] : [])
    .filter((folder) => graph.has(folder))
    .flatMap((folder) => graph.node(folder).inputs)
    .filter(({ path }) => isWithin(file, path))
    .map(({ role }) => role);
  const overlays =
    roles.length > 0 && !roles.includes('resource') ? readers(workspace, units, file) : [];
  return overlays.length > 0 ? overlays : [file];
}

async function resolvePath(
  workspace: Selectable,
  given: string,
  { cwd = workspace.root, isExact = false }: Selection,
): Promise<Found | Problem> {
  if (given === '-') return [STDIN];
  const absolute = resolve(cwd, given);
  // As from `<(kustomize build)`.
  if (statsOf(absolute)?.isFIFO()) return [absolute];
  const { path, type, isOutside } = workspace.graph.disk.locate('.', absolute);
  if (isOutside && existsSync(absolute)) {
    const message = "leads out of the repository's files";
    return { file: given, message, fix: 'Name the place that it leads to.' };
  }
  if (type === 'file' && !statsOf(absolute)?.isFile()) {
    return { file: given, message: 'is not a regular file', fix: 'Pipe it in and pass - instead.' };
  }
  if (type === 'missing') {
    const named = workspace.units.filter((unit) =>
      [unit.id, unit.path].some((name) => name === given || name === path),
    );
    if (named.length > 0) return named;
    const guess = nearest(
      path,
      workspace.units.map((unit) => unit.path),
    );
    return {
      file: given,
      message: 'does not exist',
      fix: guess ? `Did you mean ${guess}?` : 'Check the path.',
    };
  }
  if (type === 'file' && path === CONFIG_FILE) return [...workspace.units];
  if (type === 'file' && !KUSTOMIZATION_FILES.includes(posix.basename(path)))
    return inFile(workspace, path);
  const found = await inFolder(
    workspace,
    type === 'file' ? posix.dirname(path) : path,
    isExact || type === 'file',
  );
  if (found.length > 0) return found;
  return {
    file: given,
    message: 'holds no overlay or manifest to check',
    fix: `Check the path, and validate.ignore in ${CONFIG_FILE}.`,
  };
}

function refuseUnknownEnvironment(
  { config, units }: Selectable,
  found: readonly Unit[],
  name: string,
): void {
  const known = new Set([
    ...config.environments.map((environment) => environment.name),
    ...[...units, ...found].flatMap(({ destination }) => destination.cluster ?? []),
  ]);
  if (known.has(name)) return;
  throw new UsageError({
    message: `there is no environment "${name}"`,
    fix: `${didYouMean(name, [...known])} Environments are declared in ${CONFIG_FILE}, or named by a folder under overlays/.`,
  });
}

async function manifestUnit(path: string, environment: string | undefined): Promise<Unit> {
  // A pipe can be read only once.
  const text =
    path === STDIN ? await readStdin() : posix.isAbsolute(path) ? readText(path) : undefined;
  const destination = { cluster: environment ?? null };
  return {
    id: path,
    path,
    source: { kind: 'manifest', path, text },
    destination,
    isDeployed: false,
  };
}

/** Sorted by id, with manifest files last. */
export async function select(workspace: Selectable, selection: Selection): Promise<Unit[]> {
  const { paths = [], environment } = selection;
  const results = await Promise.all(paths.map((path) => resolvePath(workspace, path, selection)));
  const problems = results.filter((result) => 'message' in result);
  if (problems.length > 0) throw new UsageError(problems);
  const found = [
    ...new Set(
      paths.length > 0 ? results.filter((result) => Array.isArray(result)).flat() : workspace.units,
    ),
  ];
  const units = found
    .filter((one) => typeof one !== 'string')
    .sort((a, b) => compareText(a.id, b.id));
  if (environment !== undefined) refuseUnknownEnvironment(workspace, units, environment);
  const manifests = found.filter((one) => typeof one === 'string').sort();
  return [
    ...units.filter(
      ({ destination }) => environment === undefined || destination.cluster === environment,
    ),
    ...(await Promise.all(manifests.map((path) => manifestUnit(path, environment)))),
  ];
}

/** Tells without reading them, since a pipe can be read only once. */
export async function namesOnlyManifests(
  workspace: Selectable,
  selection: Selection,
): Promise<boolean> {
  const results = await Promise.all(
    (selection.paths ?? []).map((path) => resolvePath(workspace, path, selection)),
  );
  return results.every(
    (found) => Array.isArray(found) && found.every((one) => typeof one === 'string'),
  );
}

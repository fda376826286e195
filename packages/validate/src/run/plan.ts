import { relative, resolve, sep } from 'node:path';
import { compareText } from '@ws-shared/collections';
import { CONFIG_FILE, isWithin } from '@ws-shared/layout';
import { MissingProgram } from '@ws-shared/system';
import {
  affectedBy,
  openWorkspace,
  type Changes,
  type Selection,
  type Unit,
  type Workspace,
  type WorkspaceOptions,
} from '@ws-shared/workspace';
import type { Reach } from '../reach.js';
import { pairUnits } from '../revisions/pairing.js';
import type { Checks } from './faults.js';
import type { Shard } from './shard.js';

export interface PlanOptions extends Selection {
  /** Keeps only the units that changed since the base. */
  affected?: boolean;
  shard?: Shard;
  checks?: Checks;
}

export interface Base {
  changes: Changes;
  /** Missing when the base's files could not be had. */
  workspace?: Workspace;
}

export interface Scope {
  /** The units of the report. */
  targets: Unit[];
  /** Unchanged units that the change can still break. Only rules across units report on them. */
  dependents: Unit[];
}

/** What this run checks: its shard of the whole. */
export interface Plan extends Scope {
  whole: Scope;
  /** Units of the base that are gone. */
  removed: Unit[];
  /** The units that have a changed file among their inputs. */
  touched: Set<Unit>;
  /** Missing without a base. */
  reach?: Reach;
}

/** A file that was named on the command line, and is no part of the repository's units. */
export function isNamedManifest({ source, isDeployed }: Unit): boolean {
  return source.kind === 'manifest' && !isDeployed;
}

/** Following deployers needs kustomize or Helm. Plain manifests that are named need neither. */
export async function openSelection(
  root: string,
  options: Selection & WorkspaceOptions,
): Promise<{ workspace: Workspace; selected: Unit[] }> {
  const open = async (followDeployers?: boolean): ReturnType<typeof openSelection> => {
    const workspace = await openWorkspace(root, { ...options, followDeployers });
    return { workspace, selected: await workspace.select(options) };
  };
  try {
    return await open(options.followDeployers);
  } catch (error) {
    if (!(error instanceof MissingProgram) || !options.paths?.length) throw error;
    const plain = await open(false);
    if (!plain.selected.every(isNamedManifest)) throw error;
    return plain;
  }
}

/** A cluster's units stay together, so that few shards need to build it to compare routes. */
function inShard(units: readonly Unit[], shard?: Shard): Unit[] {
  if (shard === undefined) return [...units];
  const shared = units.filter((unit) => !isNamedManifest(unit));
  const border = (index: number): number => Math.ceil((shared.length * index) / shard.count);
  const cluster = ({ destination }: Unit): string => destination.cluster ?? '';
  const own = new Set(
    shared
      .sort((a, b) => compareText(cluster(a), cluster(b)) || compareText(a.id, b.id))
      .slice(border(shard.index - 1), border(shard.index)),
  );
  return units.filter((unit) => (isNamedManifest(unit) ? shard.index === 1 : own.has(unit)));
}

export function planRun(
  workspace: Workspace,
  selected: Unit[],
  options: PlanOptions,
  base?: Base,
): Plan {
  let whole: Scope = { targets: selected, dependents: [] };
  let removed: Unit[] = [];
  const touched = new Set<Unit>();
  let reach: Reach | undefined;
  if (base) {
    const { changes, workspace: before } = base;
    const units = [...new Set([...workspace.units, ...selected])];
    const affected = affectedBy(workspace, changes.paths, { ...changes, before, units });
    const changed = new Set(changes.paths.filter((path) => path !== CONFIG_FILE));
    for (const { unit, because } of affected) {
      if (because.some((path) => changed.has(path))) touched.add(unit);
    }
    const direct = affected.filter((one) => one.changes.length > 0);
    reach = { paths: changes.paths, units: new Map(direct.map((one) => [one.unit, one.changes])) };
    removed = pairUnits(before?.units ?? [], workspace.units).flatMap((pair) =>
      pair.after ? [] : pair.before,
    );
    if (options.affected) {
      const reached = new Set(affected.map(({ unit }) => unit));
      const isTarget = (unit: Unit): boolean => reached.has(unit) || isNamedManifest(unit);
      const related = (): Unit[] =>
        before ? workspace.related([...reached, ...removed]) : [...workspace.units];
      const mayBreak = new Set(options.checks === 'own' ? [] : related());
      whole = {
        targets: selected.filter(isTarget),
        dependents: selected.filter((unit) => !isTarget(unit) && mayBreak.has(unit)),
      };
    }
  }
  const [targets, dependents] = [whole.targets, whole.dependents];
  return {
    targets: inShard(targets, options.shard),
    dependents: inShard(dependents, options.shard),
    whole,
    removed,
    touched,
    reach,
  };
}

/** A plain overlay that no deployer leads to, in a repository that has deployers. */
export function isUndeployed({ hasDeployers }: Workspace, unit: Unit): boolean {
  return hasDeployers && !unit.isDeployed && !isNamedManifest(unit);
}

/** Undeployed, and `ws-shared.yaml` does not say that another repository may deploy it. */
export function isUnused(workspace: Workspace, unit: Unit): boolean {
  return (
    isUndeployed(workspace, unit) &&
    workspace.environment(unit)?.builtIn !== false &&
    workspace.config.validate?.undeployed !== 'error'
  );
}

/** Tells the units that were asked for by name from those found by searching a folder. */
export function namedBy({ root }: Workspace, options: Selection): (unit: Unit) => boolean {
  const { paths = [], cwd = root } = options;
  const given = paths.map((path) => relative(root, resolve(cwd, path)).replaceAll(sep, '/') || '.');
  return ({ path }) =>
    given.some((one) => isWithin(one, path)) ||
    (given.length > 0 && !given.some((one) => isWithin(path, one)));
}

import { relative, resolve, sep } from 'node:path';
import { compareText } from '@ws-shared/collections';
import { isWithin } from '@ws-shared/layout';
import {
  openWorkspace,
  type Selection,
  type Unit,
  type Workspace,
  type WorkspaceOptions,
} from '@ws-shared/workspace';
import type { ChangeSinceBase } from '../change/base.js';
import type { Shard } from './shard.js';

/** `own` rules need one unit's output; `across` rules compare units. */
export type Checks = 'all' | 'own' | 'across';

export interface PlanOptions extends Selection {
  /** Keeps only the units that changed since the base. */
  affected?: boolean;
  shard?: Shard;
  checks?: Checks;
}

export interface Scope {
  /** The units of the report. */
  targets: Unit[];
  /** Unchanged units that the change can still break. Their own findings are shown only if new. */
  dependents: Unit[];
}

/** What this run checks: its shard of the whole. */
export interface Plan extends Scope {
  whole: Scope;
  /** Units of the base that are gone. */
  removed: Unit[];
  /** Missing without a base. */
  change?: ChangeSinceBase;
}

/** A file that was named on the command line, and is no part of the repository's units. */
export function isNamedManifest({ source, isDeployed }: Unit): boolean {
  return source.kind === 'manifest' && !isDeployed;
}

export async function openSelection(
  root: string,
  options: Selection & WorkspaceOptions,
): Promise<{ workspace: Workspace; selected: Unit[] }> {
  const workspace = await openWorkspace(root, options);
  return { workspace, selected: await workspace.select(options) };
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
  change?: ChangeSinceBase,
): Plan {
  const removed = change?.pairs.flatMap((pair) => (pair.after ? [] : pair.before)) ?? [];
  let whole: Scope = { targets: selected, dependents: [] };
  if (change && options.affected) {
    const units = [...new Set([...workspace.units, ...selected])];
    const reached = new Set(units.filter((unit) => change.reasons(unit)));
    const isTarget = (unit: Unit): boolean => reached.has(unit) || isNamedManifest(unit);
    // A unit that moves to another cluster is missed in the one that it leaves.
    const left = change.pairs.flatMap(({ before, after }) =>
      before && (!after || reached.has(after)) ? before : [],
    );
    const related = (): readonly Unit[] =>
      change.refusal ? workspace.units : workspace.related([...reached, ...left]);
    const mayBreak = new Set(options.checks === 'own' ? [] : related());
    whole = {
      targets: selected.filter(isTarget),
      dependents: selected.filter((unit) => !isTarget(unit) && mayBreak.has(unit)),
    };
  }
  return {
    targets: inShard(whole.targets, options.shard),
    dependents: inShard(whole.dependents, options.shard),
    whole,
    removed,
    change,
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

// What another shared version does to the repository that pins it.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { isWithin, SUBMODULE_PATH } from '@ws-shared/layout';
import { firstFew, type Problem } from '@ws-shared/problems';
import type { FileChange } from '@ws-shared/system';
import {
  editsOf,
  Engine,
  openWorkspace,
  type Edits,
  type Workspace,
  type WorkspaceOptions,
} from '@ws-shared/workspace';
import { loadConfig, type Config, type Environment } from '@ws-shared/workspace/config';
import { mergeFindings } from './report.js';
import { sharedDifferences } from './change/base.js';
import { compare } from './change/change.js';
import { compareSides } from './change/findings.js';
import { validateUnits, type Validation } from './run/validate.js';
import { unitName } from './verdict.js';

export interface SharedUseOptions extends WorkspaceOptions {
  /** The shared version to check. Default: the submodule's files as they are. */
  commit?: string;
  /** What `generate` would write for these environments. */
  generate: (workspace: Workspace, environments: string[]) => Promise<readonly FileChange[]>;
}

interface GeneratedCluster {
  name: string;
  output: string;
  charts: string[];
}

function packageCharts({ namespaces }: Environment): string[] {
  const charts = Object.values(namespaces ?? {})
    .flatMap((namespace) => Object.entries(namespace?.packages ?? {}))
    .filter(([, declared]) => declared?.enabled !== false)
    .map(([name, declared]) => declared?.chart ?? name);
  return [...new Set(charts)];
}

/** The clusters that are generated from shared charts, each with those charts. */
function generatedClusters(root: string, config: Config): GeneratedCluster[] {
  const isShared = (chart: string): boolean =>
    !existsSync(join(root, config.charts ?? 'charts', chart, 'Chart.yaml'));
  return config.environments.flatMap((environment) => {
    const { name, output } = environment;
    const charts = packageCharts(environment).filter(isShared);
    return output && charts.length > 0 ? { name, output, charts } : [];
  });
}

/** The edits that turn the submodule's files into those of a commit. */
async function editsTo(root: string, commit: string): Promise<Edits> {
  return (await sharedDifferences(join(root, SUBMODULE_PATH), commit)).edits;
}

/**
 * A generated cluster is plain manifests, which stay as they are until `generate` runs. `other` is the
 * version that the commit is compared with. Default: the files on disk.
 */
export async function generatedClusterNotices(
  root: string,
  commit: string,
  other?: { commit: string; config: Config },
): Promise<string[]> {
  const clusters = generatedClusters(root, other?.config ?? loadConfig(root));
  if (clusters.length === 0) return [];
  const [one, two] = [await editsTo(root, commit), other && (await editsTo(root, other.commit))];
  const changed = [...one.keys(), ...(two?.keys() ?? [])].filter(
    (path) => !isDeepStrictEqual(one.get(path), two?.get(path)),
  );
  const differs = (chart: string): boolean =>
    changed.some((file) => isWithin(file, `${SUBMODULE_PATH}/helm/${chart}`));
  return clusters.flatMap(({ output, charts }) => {
    const names = charts.filter(differs);
    if (names.length === 0) return [];
    return `${output} is generated from ${firstFew(names)}, which this version changes: run "ws-shared generate" after the pin to see how`;
  });
}

async function validateUsers(
  workspace: Workspace,
  generated: readonly GeneratedCluster[],
): Promise<Validation> {
  const users = new Set(
    workspace.units.filter(
      (unit) =>
        workspace.inputs(unit).usesSubmodule ||
        generated.some(({ name }) => name === unit.destination.cluster),
    ),
  );
  // A shared file may also decide how a unit is deployed, as when it sets an Application's revision.
  for (const unit of users) {
    for (const child of workspace.units) if (child.deployer?.unit === unit.id) users.add(child);
  }
  return validateUnits(workspace, [...users], { keepsSeverities: true });
}

/**
 * Validates what uses the submodule, with generated clusters as its charts would render them. If
 * nothing does, it needs no tool.
 */
export async function validateSharedUsers(
  root: string,
  { commit, generate, ...options }: SharedUseOptions,
): Promise<Validation> {
  // The files on disk are not opened first, since the settings may need keys that only this version has.
  const engine = commit ? Engine.open(root).withEdits(await editsTo(root, commit)) : undefined;
  const workspace = await openWorkspace(root, { ...options, engine });
  const generated = generatedClusters(workspace.root, workspace.config);
  if (generated.length === 0) return validateUsers(workspace, []);
  const changes = await generate(
    workspace,
    generated.map(({ name }) => name),
  );
  return validateUsers(await workspace.edited(editsOf(changes)), generated);
}

/** The errors that a version brings to what used to build. */
export function introducedErrors(old: Validation, now: Validation): Problem[] {
  const change = compare(old.workspace, now.workspace);
  const { added } = compareSides(change, [...old.shown.keys()], [...now.shown.keys()]);
  const unbuilt = new Set(old.report.overlays.flatMap((one) => (one.built ? [] : unitName(one))));
  const isIntroduced = [...now.shown.keys()].map(
    (one) => added.has(one) && one.severity === 'error' && !unbuilt.has(one.unit ?? ''),
  );
  const introduced = now.report.findings.filter((_, index) => isIntroduced[index]);
  return mergeFindings(introduced).map(({ rule, message, fix, file, line, overlays }) => ({
    file,
    line,
    message: `${message} (${rule}${overlays.length > 0 ? `, in ${firstFew(overlays)}` : ''})`,
    fix,
  }));
}

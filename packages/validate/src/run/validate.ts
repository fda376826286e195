import {
  affectedBy,
  changesSince,
  findMergeBase,
  isBuilt,
  type OutputOptions,
  openRepository,
} from '@ws-shared/workspace';
import type { Finding, OverlayResult, Report } from '../report.js';
import { compareText } from '@ws-shared/collections';
import { bystandersOf, loadContext, scopesForRoutes } from './context.js';
import { expectationResults } from './expectations.js';
import { buildFindings, joinResults, ruleResults, type Checks } from './findings.js';
import { withSourceOfGenerated } from './generated.js';
import { noticesOf } from './notices.js';
import { pinResults } from './pins.js';
import { select, type SelectionOptions } from './selection.js';
import { shardOf, type Shard } from './shard.js';
import { Workspace, type NamedScope } from './workspace.js';

export interface ValidateOptions extends SelectionOptions, OutputOptions {
  /** The ref to compare with. It switches the checks of the pin on. */
  base?: string;
  /** Keeps only the overlays that changed since `base`. */
  affected?: boolean;
  shard?: Shard;
  checks?: Checks;
  /** Says what could not be checked, and why. */
  onNotice?: (notice: string) => void;
}

interface Plan {
  overlays: string[];
  manifests: string[];
  /** Not in the report, but held to the rules that compare overlays. */
  bystanders: string[];
}

async function plan(workspace: Workspace, options: ValidateOptions): Promise<Plan> {
  const { repo } = workspace;
  const { overlays, manifests } = select(repo, options, options.checks === 'own');
  if (!options.paths?.length && repo.overlays.length === 0) {
    options.onNotice?.('no kustomization was found; to check plain manifests, name their folder');
  }
  if (options.base === undefined || !options.affected) {
    // A wrong base is refused before anything is built.
    if (options.base !== undefined) await findMergeBase(repo.root, options.base);
    return { overlays, manifests, bystanders: [] };
  }

  const changes = await changesSince(repo.root, options.base);
  const all = { graph: repo.graph, overlays: [...new Set([...repo.overlays, ...overlays])] };
  const affected = new Set(affectedBy(all, changes.paths, changes).map(({ path }) => path));
  return {
    overlays: overlays.filter((folder) => affected.has(folder)),
    manifests,
    bystanders:
      options.checks === 'own' ? [] : bystandersOf(workspace, overlays, affected, changes),
  };
}

function resultOf(workspace: Workspace, path: string, hasErrors: boolean): OverlayResult {
  const output = workspace.outputOf(path);
  const { skipped, cached, durationMs } = output;
  const built = isBuilt(output);
  const status = hasErrors ? 'failed' : built ? 'passed' : 'skipped';
  const environment = workspace.environmentOf(path)?.name ?? null;
  const reason = status === 'skipped' ? (skipped ?? 'it does not build') : undefined;
  return { path, status, cached, environment, built, durationMs, ...(reason && { reason }) };
}

function byPlace(a: Finding, b: Finding): number {
  return (
    compareText(a.overlay ?? '', b.overlay ?? '') || compareText(a.file, b.file) || a.line - b.line
  );
}

/** `scopes` hold the overlays that were needed for comparison too. */
export async function validate(
  root: string,
  options: ValidateOptions = {},
): Promise<{ report: Report; scopes: () => NamedScope[] }> {
  const start = performance.now();
  const { base, shard, checks = 'all' } = options;
  const repo = openRepository(root);
  const workspace = new Workspace(repo, options);
  const whole = await plan(workspace, options);
  const overlays = shardOf(repo, whole.overlays, shard);
  const bystanders = shardOf(repo, whole.bystanders, shard);
  const isFirstShard = (shard?.index ?? 1) === 1;
  const manifests = isFirstShard ? whole.manifests : [];
  const targets = [...overlays, ...manifests];

  await workspace.readManifests(manifests);
  await workspace.outputs.load([...overlays, ...bystanders]);
  if (checks !== 'own') await loadContext(workspace, [...overlays, ...bystanders]);
  if (options.onNotice) {
    for (const notice of await noticesOf(workspace, targets)) options.onNotice(notice);
  }

  const scopes = workspace.scopes();
  const isAsked = (name: string): boolean =>
    isFirstShard && !options.paths?.length && (options.environment ?? name) === name;
  const { findings, notChecked } = joinResults([
    { findings: buildFindings(workspace, targets), notChecked: {} },
    await ruleResults(workspace, scopes, targets, checks),
    await ruleResults(workspace, scopes, bystanders, 'across'),
    ...(checks === 'own'
      ? []
      : [await expectationResults(workspace, [...overlays, ...bystanders], isAsked)]),
    ...(base !== undefined && isFirstShard ? [await pinResults(repo, { ...options, base })] : []),
  ]);
  const failed = new Set(
    findings.filter(({ severity }) => severity === 'error').map(({ overlay }) => overlay),
  );
  const result = (path: string): OverlayResult => resultOf(workspace, path, failed.has(path));
  const report = {
    overlays: [
      ...overlays.map(result),
      ...manifests.map((path) => ({ ...result(path), manifest: true as const })),
    ],
    findings: findings.map((finding) => withSourceOfGenerated(workspace, finding)).sort(byPlace),
    notChecked,
    durationMs: Math.round(performance.now() - start),
  };
  return { report, scopes: () => scopesForRoutes(workspace) };
}

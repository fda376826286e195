import { formatProblem, Refusal, type Problem } from '@ws-shared/problems';
import { formatTerminal } from '@ws-shared/reports';
import type { PinCheck } from '@ws-shared/submodule';
import type { FileChange } from '@ws-shared/system';
import {
  generatedClusterNotices,
  introducedErrors,
  validateSharedUsers,
  type Report,
  type Validation,
} from '@ws-shared/validate';
import type { Workspace, WorkspaceOptions } from '@ws-shared/workspace';
import { printNote, printNotice, resultColors } from '../../output.js';
import { buildProgress } from '../../progress.js';

type BuildOptions = Pick<WorkspaceOptions, 'offline' | 'plugins' | 'signal' | 'fetcher'>;

type Context = Parameters<PinCheck>[0];

interface Trial extends Validation {
  /** Why `generate` would fail. */
  refusals: Problem[];
}

async function tryVersion(root: string, options: BuildOptions, commit?: string): Promise<Trial> {
  const refusals: Problem[] = [];
  const generate = async (workspace: Workspace, environments: string[]): Promise<FileChange[]> => {
    const { planGenerate, workspaceTree } = await import('@ws-shared/scaffold');
    try {
      return (await planGenerate(workspaceTree(workspace), { environments })).changes;
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      refusals.push(...error.problems);
      return [];
    }
  };
  const settings = { ...options, commit, generate, onProgress: buildProgress() };
  return { ...(await validateSharedUsers(root, settings)), refusals };
}

function passes({ report, refusals }: Trial): boolean {
  return refusals.length === 0 && report.findings.every(({ severity }) => severity !== 'error');
}

/** What was broken before does not stand in the way of a pin. */
async function findBreakage(after: Trial, tryOld: () => Promise<Trial>): Promise<Problem[]> {
  for (const { path, reason } of after.report.overlays) {
    if (reason !== undefined) printNotice(`${path} was not checked: ${reason}`);
  }
  for (const { overlay, cause, reason } of after.report.unseen) {
    if (cause === 'partial') printNotice(`${overlay} was checked only in part: ${reason}`);
  }
  if (passes(after)) return [];
  const before = await tryOld();
  const problems = [
    ...(before.refusals.length === 0 ? after.refusals : []),
    ...introducedErrors(before, after),
  ];
  if (problems.length === 0) {
    const command = after.refusals.length > 0 ? 'generate --check' : 'validate';
    printNotice(`Some units fail with the old version too. "ws-shared ${command}" shows why.`);
  }
  return problems;
}

export async function checkPin(
  { root, from, to, signal }: Context,
  { offline, plugins }: BuildOptions,
): Promise<Problem[]> {
  const options = { signal, offline, plugins };
  const after = await tryVersion(root, options, to);
  const { config, fetcher } = after.workspace.repo;
  const problems = await findBreakage(after, () => tryVersion(root, { ...options, fetcher }, from));
  if (problems.length > 0) return problems;
  for (const notice of await generatedClusterNotices(root, from, { commit: to, config }))
    printNote(notice);
  return [];
}

export async function validateConsumer(
  root: string,
  options: BuildOptions,
): Promise<{ passed: boolean; text: string; report: Report }> {
  const trial = await tryVersion(root, options);
  const { report, refusals, secrets } = trial;
  const text = formatTerminal(report, { root, secrets, colors: resultColors });
  return { passed: passes(trial), text: [...refusals.map(formatProblem), text].join('\n'), report };
}

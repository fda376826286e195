import { UserError, type Problem } from '@ws-shared/problems';
import type { Context } from '@ws-shared/submodule';
import { NoSubmodule, status, type Status } from '@ws-shared/submodule/inspecting';
import { MissingProgram, run } from '@ws-shared/system';
import { VERSION } from '../../version.js';

export interface Check extends Problem {
  name: string;
  /** `missing` is for a program that is not on PATH. */
  status: 'ok' | 'warning' | 'failed' | 'missing';
}

const PROGRAMS = {
  // For `rev-parse --end-of-options` (2.30) and GIT_CONFIG_COUNT (2.31).
  git: { args: ['--version'], oldest: '2.31' },
  helm: { args: ['version', '--short'], oldest: '3.0' },
  kustomize: { args: ['version'], oldest: '5.0' },
};

/** Older ones pass Helm 4 a flag that it no longer has. */
const KUSTOMIZE_FOR_HELM_4 = '5.8.1';

function isBelow(version: string, least: string): boolean {
  return version.localeCompare(least, 'en', { numeric: true }) < 0;
}

async function checkProgram(name: keyof typeof PROGRAMS): Promise<Check & { version?: string }> {
  const { args, oldest } = PROGRAMS[name];
  try {
    const { exitCode, stdout } = await run(name, args, { timeoutMs: 30_000 });
    const version = /\d+\.\d+\.\d+/.exec(stdout)?.[0];
    if (exitCode !== 0 || version === undefined) {
      const status = exitCode === 0 ? 'warning' : 'failed';
      const message = `"${name} ${args.join(' ')}" gave no version`;
      return { name, status, message, fix: `Install a released ${name}.` };
    }
    if (!isBelow(version, oldest)) return { name, status: 'ok', message: version, version };
    const fix = `Install ${name} ${oldest} or newer.`;
    return { name, status: 'failed', message: `${version} is too old`, fix, version };
  } catch (error) {
    if (!(error instanceof MissingProgram)) throw error;
    return { name, status: 'missing', message: 'not on PATH', fix: error.problems[0]?.fix };
  }
}

function checkPairing(helm: string, kustomize: string): Check {
  const name = 'pairing';
  if (isBelow(helm, '4') || !isBelow(kustomize, KUSTOMIZE_FOR_HELM_4)) {
    return { name, status: 'ok', message: `kustomize ${kustomize} can run Helm ${helm}` };
  }
  return {
    name,
    status: 'failed',
    message: `kustomize ${kustomize} cannot run Helm ${helm}`,
    fix: `Install kustomize ${KUSTOMIZE_FOR_HELM_4} or newer, or use Helm 3.`,
  };
}

export async function checkPrograms(): Promise<Check[]> {
  const [git, helm, kustomize] = await Promise.all([
    checkProgram('git'),
    checkProgram('helm'),
    checkProgram('kustomize'),
  ]);
  const pairing =
    helm.version && kustomize.version ? [checkPairing(helm.version, kustomize.version)] : [];
  return [git, helm, kustomize, ...pairing];
}

function checkCli({ pinned }: Status): Check {
  const name = 'ws-shared';
  const release = pinned?.version?.replace(/^v/, '');
  if (release === undefined) {
    return { name, status: 'ok', message: `${VERSION}; no pinned release to compare it with` };
  }
  if (release === VERSION) return { name, status: 'ok', message: `${VERSION}, as pinned` };
  return {
    name,
    status: 'warning',
    message: `this is ${VERSION} but ${release} is pinned, so its checks may disagree with the chart`,
    fix: `Install version ${release} of the ws-shared package.`,
  };
}

export async function checkSubmodule(
  context: Context,
  { offline, isUsed }: { offline?: boolean; isUsed: boolean },
): Promise<Check[]> {
  const name = 'submodule';
  try {
    const state = await status(context, { offline });
    const severity = state.initialized ? 'warning' : 'failed';
    const checks = state.problems.map((problem): Check => ({ name, status: severity, ...problem }));
    if (state.initialized && state.offline && !offline) {
      const fix = 'Check the network and your access.';
      checks.push({ name, status: 'warning', message: 'its remote cannot be reached', fix });
    }
    const message = `clean, at ${state.version ?? state.commit.slice(0, 7)}`;
    const clean: Check = { name, status: 'ok', message };
    return [...(checks.length > 0 ? checks : [clean]), checkCli(state)];
  } catch (error) {
    if (!(error instanceof UserError) || context.signal?.aborted) throw error;
    if (error instanceof NoSubmodule && !isUsed) {
      const fix = 'To use the shared charts, add it with "ws-shared setup <url>".';
      return [{ name, status: 'warning', message: 'there is none, and no overlay needs one', fix }];
    }
    return error.problems.map((problem) => ({ name, status: 'failed', ...problem }));
  }
}

import { MissingProgram, run } from '@ws-shared/system';
import type { Check } from './check.js';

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

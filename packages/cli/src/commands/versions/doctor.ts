import { CONFIG_FILE } from '@ws-shared/layout';
import { formatProblem, UserError } from '@ws-shared/problems';
import { describeTraefik } from '@ws-shared/reports';
import type { Context } from '@ws-shared/submodule';
import { listTraefiks } from '@ws-shared/validate/routes';
import { overlayNeeds, type BuildOption } from '@ws-shared/workspace';
import { loadConfig } from '@ws-shared/workspace/config';
import type { Command } from 'commander';
import { addExamples, NO_PLUGINS } from '../../command.js';
import { resultColors } from '../../output.js';
import { addJsonOption, perform, type OutputOptions } from './context.js';
import { checkPrograms, checkSubmodule, type Check } from './doctor-checks.js';

interface Diagnosis {
  checks: Check[];
  traefiks: Awaited<ReturnType<typeof listTraefiks>>;
  argocd: { buildOptions: string; reasons: BuildOption[] };
}

interface Flags extends OutputOptions {
  offline?: boolean;
  plugins?: boolean;
}

async function diagnose(context: Context, { offline, plugins }: Flags): Promise<Diagnosis> {
  const settings: Check[] = [];
  let ignore: string[] | undefined;
  try {
    ignore = loadConfig(context.root).validate?.ignore ?? undefined;
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    for (const problem of error.problems)
      settings.push({ name: CONFIG_FILE, status: 'failed', ...problem });
  }
  const { buildOptions: reasons, usesSubmodule: isUsed } = await overlayNeeds(context.root, ignore);
  const setup = await Promise.all([checkPrograms(), checkSubmodule(context, { offline, isUsed })]);
  const checks = [...setup.flat(), ...settings];
  let traefiks: Diagnosis['traefiks'] = [];
  try {
    traefiks = await listTraefiks(context.root, { offline, plugins, signal: context.signal });
  } catch (error) {
    if (!(error instanceof UserError) || context.signal?.aborted) throw error;
    // A fault that stops the builds has mostly been named already.
    if (checks.every(({ status }) => status === 'ok' || status === 'warning')) {
      for (const problem of error.problems)
        checks.push({ name: 'traefik', status: 'warning', ...problem });
    }
  }
  return {
    checks,
    traefiks,
    argocd: { buildOptions: reasons.map(({ option }) => option).join(' '), reasons },
  };
}

function describeBuildOptions({ buildOptions, reasons }: Diagnosis['argocd']): string[] {
  if (reasons.length === 0) return ['Argo CD needs no kustomize.buildOptions for these overlays.'];
  return [
    'Argo CD needs this under "data" in the ConfigMap argocd-cm:',
    ...reasons.map(({ option, because }) => `  # ${option}: ${because}`),
    `  kustomize.buildOptions: ${buildOptions}`,
  ];
}

function describe({ checks, traefiks, argocd }: Diagnosis): string {
  const { green, yellow, red } = resultColors;
  const colors = { ok: green, warning: yellow, failed: red, missing: red };
  const rows = checks.map((check) => {
    const text = formatProblem(check).replaceAll('\n', `\n${' '.repeat(18)}`);
    return `${colors[check.status](check.status.padEnd(8))} ${check.name.padEnd(10)} ${text}`;
  });
  return [
    ...rows,
    '',
    ...traefiks.flatMap((traefik) => [
      `${traefik.environment === null ? '' : `Environment ${traefik.environment} has `}${describeTraefik(traefik)}`,
      `  entrypoints ${traefik.entrypoints.join(', ')}; providers ${traefik.providers.join(', ')}`,
    ]),
    ...(traefiks.length > 0 ? [''] : []),
    ...describeBuildOptions(argocd),
  ].join('\n');
}

export function configure(command: Command): void {
  addJsonOption(command.option('--offline', 'ask no remote').option(...NO_PLUGINS)).action(
    async (flags: Flags) => {
      const { checks } = await perform(flags, (c) => diagnose(c, flags), describe);
      const statuses = checks.map(({ status }) => status);
      process.exitCode = statuses.includes('missing') ? 2 : statuses.includes('failed') ? 1 : 0;
    },
  );
  addExamples(command, 'ws-shared doctor');
}

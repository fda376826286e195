import { UsageError } from '@ws-shared/problems';
import { formatDiffMarkdown, formatDiffText, hasChanges } from '@ws-shared/reports';
import type { FailOn } from '@ws-shared/rules/outcomes';
import type { Context } from '@ws-shared/submodule';
import { diff, NOT_CHECKED_OUT, type Comparison, type Diff } from '@ws-shared/validate/diff';
import { Option, type Command } from 'commander';
import { addExamples, NO_PLUGINS } from '../../command.js';
import { resultColors } from '../../output.js';
import { buildProgress } from '../../progress.js';
import { failOnOption } from '../checks/fail-on.js';
import { perform } from '../versions/context.js';

const FORMATS = ['terminal', 'text', 'markdown', 'json'] as const;

interface Options {
  base?: string;
  pin?: string;
  format: (typeof FORMATS)[number];
  json?: boolean;
  offline?: boolean;
  plugins?: boolean;
  cache: boolean;
  exitCode?: boolean;
  failOn?: FailOn[];
}

function fails(result: Diff, { exitCode }: Options): boolean {
  const { overlays, failOn } = result;
  // A change that lies outside a sparse checkout may be any of the things that are asked about.
  const isPartial = overlays.some(({ problems }) => problems[0]?.message === NOT_CHECKED_OUT);
  return (
    overlays.some(({ status, undeployed }) => status === 'broken' && !undeployed) ||
    (exitCode === true && (isPartial || hasChanges(result))) ||
    !!failOn?.findings.length
  );
}

async function comparisonOf(
  { base, pin, offline }: Options,
  { root, notify }: Context,
): Promise<Comparison> {
  if (base !== undefined) return { base };
  if (pin === undefined) {
    throw new UsageError({
      message: 'diff needs something to compare with',
      fix: 'Add --base origin/main for this branch, or --pin <version> for a shared version.',
    });
  }
  const { resolvePin } = await import('@ws-shared/submodule');
  const candidate = await resolvePin(root, pin, { offline });
  candidate.warnings.forEach((warning) => notify?.(warning));
  return { pin: candidate };
}

async function showDiff(options: Options): Promise<void> {
  const { format, offline, plugins, cache } = options;
  const result = await perform(
    { json: options.json || format === 'json' },
    async (context) => {
      const settings = {
        offline,
        plugins,
        cache,
        failOn: options.failOn,
        signal: context.signal,
        onProgress: buildProgress(),
      };
      const found = await diff(context.root, await comparisonOf(options, context), settings);
      context.signal?.throwIfAborted();
      found.warnings.forEach((warning) => context.notify?.(warning));
      return found;
    },
    (found) =>
      format === 'markdown' ? formatDiffMarkdown(found) : formatDiffText(found, resultColors),
  );
  if (fails(result, options)) process.exitCode = 1;
}

export function configure(command: Command): void {
  const format = new Option('--format <format>', 'how to print it; markdown suits a pull request');
  command
    .option('--base <ref>', 'compare with where HEAD left this branch, tag or commit')
    .addOption(
      new Option('--pin <ref>', 'compare with this shared version, before you pin it').conflicts(
        'base',
      ),
    )
    .addOption(format.choices(FORMATS).default('terminal'))
    .addOption(new Option('--json', 'short for --format json').conflicts('format'))
    .option('--exit-code', 'exit with 1 if anything differs')
    .addOption(failOnOption())
    .option('--offline', 'ask no remote, and leave remote input that is not cached unchecked')
    .option(...NO_PLUGINS)
    .option('--no-cache', 'neither read nor write the build cache')
    .action(showDiff);
  addExamples(
    command,
    'ws-shared diff --base origin/main',
    'ws-shared diff --base origin/main --format markdown >> "$GITHUB_STEP_SUMMARY"',
    'ws-shared diff --base origin/main --fail-on broken,lost-protection',
    'ws-shared diff --pin v2.0.0',
  );
}

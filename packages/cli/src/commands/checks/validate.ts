import { findRoot } from '@ws-shared/layout';
import { UsageError } from '@ws-shared/problems';
import { formatReport, FORMATS, skippedLines, type Format } from '@ws-shared/reports';
import { ALL_RULES } from '@ws-shared/rules';
import { writeOutput } from '@ws-shared/system';
import { parseShard, validate, type Checks, type Report } from '@ws-shared/validate';
import { SKIPPED_OFFLINE } from '@ws-shared/workspace';
import { InvalidArgumentError, Option, type Command } from 'commander';
import { addExamples } from '../../command.js';
import {
  buildProgress,
  noticeColors,
  printNotice,
  printResult,
  resultColors,
} from '../../output.js';
import { VERSION } from '../../version.js';

interface Options {
  env?: string;
  affected?: boolean;
  base?: string;
  shard?: string;
  checks: Checks;
  offline?: boolean;
  cache: boolean;
  jobs?: number;
  timeout?: number;
  strict?: boolean;
  format: Format;
  json?: boolean;
  output?: string;
}

function numberUpTo(limit: number, pattern: RegExp): (text: string) => number {
  return (text) => {
    if (pattern.test(text) && Number(text) > 0 && Number(text) <= limit) return Number(text);
    throw new InvalidArgumentError(`Give a number above 0 and up to ${limit}.`);
  };
}

function fails({ findings, overlays }: Report, strict = false): boolean {
  if (!strict) return findings.some(({ severity }) => severity === 'error');
  return (
    findings.length > 0 ||
    overlays.some(({ status, reason }) => status === 'skipped' && reason !== SKIPPED_OFFLINE)
  );
}

async function runValidate(paths: string[], options: Options): Promise<void> {
  if (options.affected && options.base === undefined) {
    throw new UsageError({
      message: '--affected needs --base',
      fix: 'Add, for example, --base origin/main.',
    });
  }
  const root = findRoot(process.cwd());
  const { report, scopes } = await validate(root, {
    ...options,
    paths,
    cwd: process.cwd(),
    environment: options.env,
    shard: options.shard === undefined ? undefined : parseShard(options.shard),
    timeoutSeconds: options.timeout,
    onProgress: buildProgress(),
    onNotice: (notice) => printNotice(`${noticeColors.yellow('note:')} ${notice}`),
  });

  const format = options.json ? 'json' : options.format;
  const context = { root, version: VERSION, rules: ALL_RULES, scopes };
  const shown = options.output === undefined ? format : 'terminal';
  printResult(await formatReport(shown, report, { ...context, colors: resultColors }));
  if (options.output !== undefined)
    writeOutput(options.output, await formatReport(format, report, context));
  if (shown !== 'terminal') {
    // Whoever reads the log must learn of them, although stdout goes to a tool.
    for (const line of skippedLines(report, noticeColors)) printNotice(line);
  }
  if (fails(report, options.strict)) process.exitCode = 1;
}

export function configure(command: Command): void {
  const checks = new Option(
    '--checks <which>',
    'only the rules that see one overlay (own), or that compare overlays (across)',
  );
  command
    .argument('[paths...]', 'overlay folders, folders to search, manifest files, or - for stdin')
    .option('--env <name>', "only this environment's overlays; manifests are held to its settings")
    .option('--affected', 'only the overlays that changed since --base')
    .option(
      '--base <ref>',
      'compare with where HEAD left this branch, tag or commit; also checks the pin',
    )
    .option('--shard <i/n>', 'check the i-th of n parts')
    .addOption(checks.choices(['all', 'own', 'across']).default('all'))
    .option('--offline', 'ask no remote, and skip overlays with remote input')
    .option('--no-cache', 'neither read nor write the build cache')
    .option(
      '-j, --jobs <n>',
      'builds at once (default: one for each core)',
      numberUpTo(256, /^\d+$/),
    )
    .option(
      '--timeout <seconds>',
      'the time that one build may take (default: validate.timeout, else 120)',
      numberUpTo(86_400, /^[\d.]+$/),
    )
    .option('--strict', 'exit with 1 on warnings and skipped overlays too')
    .addOption(
      new Option('--format <format>', 'how to print the report')
        .choices(FORMATS)
        .default('terminal'),
    )
    .addOption(new Option('--json', 'short for --format json').conflicts('format'))
    .option('-o, --output <file>', 'write that format to a file, and the terminal format to stdout')
    .action(runValidate);
  addExamples(
    command,
    'ws-shared validate',
    'ws-shared validate --affected --base origin/main --format github',
    'helm template ./chart | ws-shared validate - --env lab',
  );
}

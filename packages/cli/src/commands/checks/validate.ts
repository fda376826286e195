import { findRoot } from '@ws-shared/layout';
import { UsageError } from '@ws-shared/problems';
import {
  caveatLines,
  formatReport,
  FORMATS,
  verdictLine,
  type Format,
} from '@ws-shared/reports/formats';
import type { FailOn } from '@ws-shared/rules/outcomes';
import { writeOutput } from '@ws-shared/system';
import type { Checks, Validation } from '@ws-shared/validate';
import { decide, parseShard, validateOrRecall, type Answer } from '@ws-shared/validate/answer';
import { InvalidArgumentError, Option, type Command } from 'commander';
import { addExamples, interruptible, NO_PLUGINS } from '../../command.js';
import {
  noticeColors,
  printData,
  printNote,
  printNotice,
  printResult,
  resultColors,
} from '../../output.js';
import { buildProgress } from '../../progress.js';
import { VERSION } from '../../version.js';
import { failOnOption } from './fail-on.js';

interface Options {
  env?: string;
  affected?: boolean;
  base?: string;
  shard?: string;
  checks: Checks;
  offline?: boolean;
  plugins?: boolean;
  cache: boolean;
  jobs?: number;
  timeout?: number;
  strict?: boolean;
  newOnly?: boolean;
  failOn?: FailOn[];
  annotate?: boolean;
  verbose?: boolean;
  format: Format;
  json?: boolean;
  output?: string;
  watch?: boolean;
}

const PRINTED_AS_DATA: Format[] = ['github', 'html', 'junit', 'prometheus'];

function numberUpTo(limit: number, pattern: RegExp): (text: string) => number {
  return (text) => {
    if (pattern.test(text) && Number(text) > 0 && Number(text) <= limit) return Number(text);
    throw new InvalidArgumentError(`Give a number above 0 and up to ${limit}.`);
  };
}

async function runValidate(paths: string[], options: Options): Promise<void> {
  const watching = options.watch ? await import('./watch.js') : undefined;
  watching?.refuseWithWatch(paths, options);
  const flag = options.affected
    ? '--affected'
    : options.newOnly
      ? '--new-only'
      : options.failOn && '--fail-on';
  if (flag && options.base === undefined) {
    throw new UsageError({
      message: `${flag} needs --base`,
      fix: 'Add, for example, --base origin/main.',
    });
  }
  if (options.annotate && options.output === undefined) {
    throw new UsageError({
      message: '--annotate needs --output',
      fix: 'Name a file for the report, or use --format github alone.',
    });
  }
  const root = findRoot(process.cwd());
  const format = options.json ? 'json' : options.format;
  const { verbose, newOnly, strict } = options;
  const shown = options.output === undefined ? format : options.annotate ? 'github' : 'terminal';
  // With `--checks own` the rest of a cluster is not built, so its routes cannot be compared.
  const effects =
    (shown === 'terminal' || format === 'html') && options.checks !== 'own'
      ? ('effects' as const)
      : undefined;
  const settings = {
    ...options,
    paths,
    cwd: process.cwd(),
    environment: options.env,
    shard: options.shard === undefined ? undefined : parseShard(options.shard),
    timeoutSeconds: options.timeout,
    listsUnchecked: verbose === true || format === 'json' || format === 'html',
    describes: format === 'markdown' ? ('resources' as const) : effects,
    onProgress: buildProgress(),
  };
  if (watching) return watching.runWatch(root, settings, verbose);
  const notices: string[] = [];
  const onNotice = (notice: string): void => {
    notices.push(notice);
    printNote(notice);
  };
  const run = async (signal?: AbortSignal): Promise<Answer & Partial<Validation>> => {
    // Only `html` shows the snapshots, which are not kept with an answer.
    const check =
      format === 'html' ? (await import('@ws-shared/validate')).validate : validateOrRecall;
    return check(root, { ...settings, signal, onNotice });
  };
  // The files of the base that are written out for a build must be removed after Ctrl-C too.
  const validation = await (options.base === undefined ? run() : interruptible(run));

  const { report, secrets, snapshots = [], places, diff } = validation;
  const listsRules = format === 'sarif' || format === 'prometheus';
  const rules = listsRules ? (await import('@ws-shared/rules')).ALL_RULES : [];
  const context = {
    root,
    version: VERSION,
    rules,
    snapshots,
    places,
    diff,
    notices,
    secrets,
    verbose,
    newOnly,
    strict,
  };
  const print = PRINTED_AS_DATA.includes(shown) ? printData : printResult;
  print(await formatReport(shown, report, { ...context, colors: resultColors }));
  if (options.output !== undefined) {
    writeOutput(options.output, await formatReport(format, report, context));
  }
  const outcome = decide(report, context);
  if (shown !== 'terminal' && !options.annotate) {
    // Whoever reads the log must learn of them, although stdout goes to a tool.
    const onStderr = { ...context, colors: noticeColors };
    for (const line of caveatLines(report, outcome, onStderr)) printNotice(line);
    if (outcome.verdict === 'incomplete') printNotice(verdictLine(report, outcome, onStderr));
  }
  if (outcome.exitCode !== 0) process.exitCode = outcome.exitCode;
}

export function configure(command: Command): void {
  const checks = new Option(
    '--checks <which>',
    'only the rules that see one unit (own), or that compare units (across)',
  );
  command
    .argument('[paths...]', 'overlay folders, folders to search, manifest files, or - for stdin')
    .option('--env <name>', "only this environment's units; manifests are held to its settings")
    .option('--affected', 'only the units that changed since --base')
    .option(
      '--base <ref>',
      'compare with where HEAD left this branch, tag or commit; also checks the pin',
    )
    .option('--shard <i/n>', 'check the i-th of n parts')
    .addOption(checks.choices(['all', 'own', 'across']).default('all'))
    .option('--offline', 'ask no remote, and check what needs none')
    .option(...NO_PLUGINS)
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
    .option(
      '--strict',
      'exit with 1 on warnings too, and on an incomplete run unless only remote input is missing',
    )
    .option('--new-only', 'fail only on findings that --base does not have')
    .addOption(failOnOption())
    .option('--watch', 'keep running, and print the findings and routes that each save changes')
    .option('--verbose', 'list all that was not checked, and every finding in full')
    .addOption(
      new Option('--format <format>', 'how to print the report')
        .choices(FORMATS)
        .default('terminal'),
    )
    .addOption(new Option('--json', 'short for --format json').conflicts('format'))
    .option('-o, --output <file>', 'write that format to a file, and the terminal format to stdout')
    .option('--annotate', 'with --output, print the github format to stdout in place of that')
    .action(runValidate);
  addExamples(
    command,
    'ws-shared validate',
    'ws-shared validate --watch',
    'ws-shared validate --affected --base origin/main --format github',
    'ws-shared validate --base origin/main --new-only',
    'ws-shared validate --base origin/main --format markdown > comment.md',
    'helm template ./chart | ws-shared validate - --env lab',
  );
}

import { existsSync, readdirSync } from 'node:fs';
import { join, posix, relative } from 'node:path';
import { Refusal } from '@ws-shared/problems';
import { findCharts, withReleasedChart } from '@ws-shared/submodule/releasing';
import { run, type RunResult } from '@ws-shared/system';
import { resultColors } from '../../output.js';

export interface ChartCheck {
  chart: string;
  /** The Helm command that failed, or else `lint`. */
  command: 'lint' | 'template';
  passed: boolean;
  output: string;
}

interface Place {
  root: string;
  /** The shared repository's folder. */
  dir: string;
  signal?: AbortSignal;
}

/** The values that a chart gives for its tests, in the place where chart-testing looks for them. */
function sampleValues(root: string, chart: string): string[] {
  const folder = join(root, chart, 'ci');
  const names = existsSync(folder) ? readdirSync(folder).sort() : [];
  return names.filter((name) => /-values\.ya?ml$/.test(name)).map((name) => `${chart}/ci/${name}`);
}

/** `helm lint` passes a template that calls `fail`, so the chart is rendered too. */
async function checkChart({ root, dir, signal }: Place, name: string): Promise<ChartCheck> {
  const chart = posix.join(relative(root, dir), name);
  const helm = (...args: string[]): Promise<RunResult> => run('helm', args, { cwd: root, signal });
  const lint = await helm('lint', '--strict', chart);
  const output = `${lint.stdout}${lint.stderr}`.trim();
  const linted: ChartCheck = { chart, command: 'lint', passed: lint.exitCode === 0, output };
  if (!linted.passed) return linted;

  const failed = (text: string): ChartCheck => {
    return { chart, command: 'template', passed: false, output: text.trim() };
  };
  const samples = sampleValues(root, chart);
  for (const file of samples) {
    const { exitCode, stderr } = await helm('template', chart, `--values=${file}`);
    if (exitCode !== 0) return failed(`With ${file}:\n${stderr}`);
  }
  if (samples.length > 0) return linted;
  const { exitCode, stderr } = await helm('template', chart);
  if (exitCode === 0 || /library charts are not installable/.test(stderr)) return linted;
  // A chart that did not render by its defaults when it was released has required values.
  const released = await withReleasedChart(dir, name, (archive) => helm('template', archive));
  if (released !== undefined && released.exitCode !== 0) return linted;
  return failed(`${stderr}If the chart needs values, give them in ${chart}/ci/test-values.yaml.`);
}

export async function checkCharts(place: Place): Promise<ChartCheck[]> {
  const charts = findCharts(place.dir);
  if (charts.length > 0) return Promise.all(charts.map((chart) => checkChart(place, chart)));
  throw new Refusal({
    message: `${posix.join(relative(place.root, place.dir), 'helm')} has no chart`,
    fix: 'Restore the charts. "ws-shared dev test --only overlays" needs none.',
  });
}

export function describeChartCheck({ chart, command, passed, output }: ChartCheck): string {
  const title = `helm ${command} ${chart}`;
  if (passed) return `${resultColors.green('passed')}  ${title}`;
  return `${resultColors.red('failed')}  ${title}\n${output.replace(/^(?=.)/gm, '    ')}`;
}

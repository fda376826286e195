import type { Problem } from '@ws-shared/problems';
import { withSubmodule } from '@ws-shared/submodule/developing';
import type { ReleaseCheck } from '@ws-shared/submodule/releasing';
import type { Report } from '@ws-shared/validate';
import { printNotice } from '../../output.js';
import { checkCharts, describeChartCheck, type ChartCheck } from './chart-checks.js';
import { perform, type OutputOptions } from './context.js';
import { validateConsumer } from './pin-check.js';

export interface TestFlags extends OutputOptions {
  only?: 'charts' | 'overlays';
  offline?: boolean;
  plugins?: boolean;
}

interface TestResult {
  passed: boolean;
  charts: ChartCheck[];
  validation: Report | null;
}

async function runTests(
  place: Parameters<typeof checkCharts>[0],
  { only, offline, plugins }: TestFlags,
): Promise<[result: TestResult, text: string]> {
  const { root, signal } = place;
  const charts = only === 'overlays' ? [] : await checkCharts(place);
  const overlays =
    only === 'charts' ? null : await validateConsumer(root, { signal, offline, plugins });
  signal?.throwIfAborted();
  const passed = charts.every((chart) => chart.passed) && overlays?.passed !== false;
  const text = [...charts.map(describeChartCheck), ...(overlays ? [overlays.text] : [])];
  return [{ passed, charts, validation: overlays?.report ?? null }, text.join('\n')];
}

export async function devTest(flags: TestFlags): Promise<void> {
  let text = '';
  const { passed } = await perform(
    flags,
    async (context) => {
      const outcome = await withSubmodule(context, (dir) => runTests({ ...context, dir }, flags));
      text = outcome[1];
      return outcome[0];
    },
    () => text,
  );
  if (!passed) process.exitCode = 1;
}

export async function testRelease(
  place: Parameters<ReleaseCheck>[0],
  { offline, plugins }: TestFlags,
): Promise<Problem[]> {
  // A clone of the shared repository has no consumer's overlays.
  const only = place.dir === place.root ? 'charts' : undefined;
  const [{ passed }, text] = await runTests(place, { only, offline, plugins });
  printNotice(text);
  if (passed) return [];
  const fix = 'Mend the problems above. To release all the same, add --no-validate.';
  return [{ message: 'the release fails its checks, so nothing was pushed', fix }];
}

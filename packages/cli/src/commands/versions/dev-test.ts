import { SUBMODULE_PATH } from '@ws-shared/layout';
import { Refusal } from '@ws-shared/problems';
import { run } from '@ws-shared/system';
import type { Context } from '@ws-shared/submodule';
import { withSubmodule } from '@ws-shared/submodule/developing';
import { findCharts } from '@ws-shared/submodule/releasing';
import { resultColors } from '../../output.js';
import { perform, type OutputOptions } from './context.js';
import { validateConsumer } from './pin-check.js';

export interface TestFlags extends OutputOptions {
  only?: 'charts' | 'overlays';
  offline?: boolean;
}

interface Lint {
  chart: string;
  passed: boolean;
  output: string;
}

async function lintCharts({ root, signal }: Context, dir: string): Promise<Lint[]> {
  const charts = findCharts(dir).map((chart) => `${SUBMODULE_PATH}/${chart}`);
  if (charts.length === 0) {
    throw new Refusal({
      message: `${SUBMODULE_PATH}/helm has no chart`,
      fix: 'Restore the charts, or add --only overlays.',
    });
  }
  return Promise.all(
    charts.map(async (chart) => {
      const lint = await run('helm', ['lint', '--strict', chart], { cwd: root, signal });
      return { chart, passed: lint.exitCode === 0, output: `${lint.stdout}${lint.stderr}`.trim() };
    }),
  );
}

function describeLint({ chart, passed, output }: Lint): string {
  if (passed) return `${resultColors.green('passed')}  helm lint ${chart}`;
  return `${resultColors.red('failed')}  helm lint ${chart}\n${output.replace(/^(?=.)/gm, '    ')}`;
}

export async function devTest(flags: TestFlags): Promise<void> {
  let reportText: string[] = [];
  const { passed } = await perform(
    flags,
    (context) =>
      withSubmodule(context, async (dir) => {
        const charts = flags.only === 'overlays' ? [] : await lintCharts(context, dir);
        const overlays =
          flags.only === 'charts'
            ? null
            : await validateConsumer(context.root, {
                signal: context.signal,
                offline: flags.offline,
              });
        context.signal?.throwIfAborted();
        reportText = overlays ? [overlays.text] : [];
        const allPassed = charts.every((lint) => lint.passed) && overlays?.passed !== false;
        return { passed: allPassed, charts, validation: overlays?.report ?? null };
      }),
    ({ charts }) => [...charts.map(describeLint), ...reportText].join('\n'),
  );
  if (!passed) process.exitCode = 1;
}

import { copyFileSync, statSync, writeFileSync } from 'node:fs';
import { join, posix } from 'node:path';
import type { HelmSource } from '../unit.js';
import type { UnitProblem } from './source.js';

/**
 * Empties the `values.yaml` of a chart's copy, as Flux's `valuesFiles` replace it. Gives the flags
 * for the files that the chart holds itself.
 */
export function replaceDefaults(
  { inChart, isOptional }: NonNullable<HelmSource['valuesFiles']>,
  chart: string,
  scratch: string,
): { flags: string[]; problems: UnitProblem[] } {
  const [flags, problems]: [string[], UnitProblem[]] = [[], []];
  for (const [index, name] of inChart.entries()) {
    const [file, copy] = [
      join(chart, posix.resolve('/', name)),
      join(scratch, `own-${index}.yaml`),
    ];
    if (statSync(file, { throwIfNoEntry: false })?.isFile()) {
      copyFileSync(file, copy);
      flags.push(`--values=${copy}`);
    } else if (!isOptional) {
      const fix = 'Name a file in the chart, or set ignoreMissingValuesFiles: true.';
      problems.push({ message: `the chart has no values file ${name}`, fix });
    }
  }
  writeFileSync(join(chart, 'values.yaml'), '');
  return { flags, problems };
}

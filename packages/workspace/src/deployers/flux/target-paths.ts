// Flux merges `values` in before each `targetPath` and once more at the end, so a target path does not always win.
import { field, isRecord } from '@ws-shared/manifests';
import { parameterPath } from '../../locate/charts.js';
import type { HelmParameter } from '../../unit.js';
import type { ReferencedValues } from '../referenced-values.js';

/** The target paths whose values reach the chart. */
export function lastingParameters(
  { values, parameters }: ReferencedValues,
  inline: unknown,
): HelmParameter[] {
  const layers = values.map((layer) => field(layer, 'values'));
  return parameters.filter(({ name, layersBefore }, index) => {
    const path = parameterPath(name);
    const [earlier, later] = [layers.slice(0, layersBefore), layers.slice(layersBefore)];
    // A merge copies no list, and no map that only one side has, so Flux then writes into `values` itself.
    const changesInline = path.slice(1).some((_, depth) => {
      const prefix = path.slice(0, depth + 1);
      const holder = field(inline, ...prefix);
      if (!isRecord(holder)) return Array.isArray(holder);
      return index === 0 && !earlier.some((layer) => isRecord(field(layer, ...prefix)));
    });
    return changesInline || [...later, inline].every((one) => field(one, ...path) === undefined);
  });
}

// One file of values may serve several charts, each of which reads a part of it.
import { posix } from 'node:path';
import type { Builds } from '../builds/builds.js';
import { onceFor } from '../engine/reads.js';
import { helmReleases } from '../graph/releases.js';
import type { Unit } from '../unit.js';

/** Each file that holds values for a release of the unit, with the name of that release's chart. */
function valuesFiles(builds: Builds, unit: Unit): [file: string, chart: string][] {
  const { locator } = builds;
  const [{ source }, { kustomizations, charts }] = [unit, builds.inputs(unit)];
  if (source.kind === 'helm') {
    return source.values.flatMap((layer): [string, string][] => {
      if ('file' in layer) return [[layer.file, charts[0] ?? '']];
      // A ConfigMap of values is a file of its own, unlike the values in a deployer.
      const isApart = layer.at.object?.resource.kind === 'ConfigMap';
      return isApart ? [[locator.field(unit, layer.at).locate([]).file, charts[0] ?? '']] : [];
    });
  }
  return kustomizations
    .filter(({ usesHelm }) => usesHelm)
    .flatMap(({ folder }) =>
      helmReleases(locator.files.kustomization(folder)?.value).flatMap(({ name, valuesFiles }) =>
        valuesFiles.map(({ reference }): [string, string] => [posix.join(folder, reference), name]),
      ),
    );
}

const filesByUnit = onceFor((builds: Builds) => onceFor((unit: Unit) => valuesFiles(builds, unit)));

/** Whether releases of more than one chart take values from the file. */
export function isShared(builds: Builds, units: readonly Unit[], file: string): boolean {
  const readers = units.flatMap(filesByUnit(builds)).filter(([path]) => path === file);
  return new Set(readers.map(([, chart]) => chart)).size > 1;
}

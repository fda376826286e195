import { posix } from 'node:path';
import { mergeValues, renderValues } from '@ws-shared/core';
import { INGRESS_CHART } from '@ws-shared/layout';
import { formatFieldPath, type FieldPath, type Problem } from '@ws-shared/problems';
import { pinnedChartKeys } from '../../config/index.js';
import type { Disk } from '../../graph/disk.js';
import { helmReleases } from '../../graph/releases.js';
import { holdsVariable } from '@ws-shared/routing/snapshot';
import { mergeLayers, releaseValues } from '../../locate/charts.js';
import { lineIn, referencedPath, SourceFiles } from '../../locate/files.js';
import { child, type Location, type Traced } from '../../locate/traced.js';
import { textAt } from '@ws-shared/manifests';
import { lineFinder } from '@ws-shared/manifests/positions';
import type { UnitProblem } from '../../sources/source.js';
import { depthIn, schemaComplaints, valueNamed, type SchemaComplaint } from './helm-complaints.js';
import type { Failure } from './places.js';
import { unreadableValuesFile } from './values-files.js';

/** A release that Helm refused. */
export interface RefusedRelease {
  chart: string;
  namespace: string | undefined;
  /** Where the release is written. */
  entry: Traced;
  /** The weakest first. */
  layers: Traced[];
  valuesFiles: string[];
  /** Flux fills in each `${VARIABLE}` in its values later. */
  hasVariables?: boolean;
}

/** Our own chart's values get the messages of `render`, which name the nearest valid value. */
function ownChartProblems(
  { chart, layers, namespace = 'default' }: RefusedRelease,
  disk: Disk,
): Problem[] {
  if (chart !== INGRESS_CHART) return [];
  const values = mergeValues(...layers.map(({ value }) => value ?? {}));
  return renderValues(values, { namespace, isNewerKey: pinnedChartKeys(disk) }).problems;
}

/** The strongest of the layers that spell most of the path. */
function blame({ layers, entry }: RefusedRelease, path: FieldPath): Location {
  const deepest = Math.max(1, ...layers.map(({ value }) => depthIn(value, path)));
  return (
    layers.findLast(({ value }) => depthIn(value, path) === deepest)?.locate(path) ??
    entry.locate([])
  );
}

/** Values that we lack may supply or replace a value, but they take no unknown key away. */
function possibleCauses({ message, isAlternative }: SchemaComplaint): UnitProblem['excusedBy'] {
  if (isAlternative || message.startsWith('missing propert')) return ['left-out', 'doubt'];
  return message.startsWith('additional properties') ? [] : ['doubt'];
}

/** What Helm said, at the value or the release that it is about. */
export function releaseProblems(
  release: RefusedRelease,
  said: string,
  files: SourceFiles,
): UnitProblem[] {
  const complaint = said
    .replace(/\n*Use --debug flag.*/, '')
    .replace(/\S*\/kustomize-helm-\d+\/[^\s:]*/g, 'the values')
    .trim();
  if (complaint.startsWith('failed to parse')) {
    const unreadable = release.valuesFiles.flatMap((file) =>
      unreadableValuesFile(files.disk, file),
    );
    if (unreadable.length > 0) return unreadable;
  }
  const place = (location: Location): Pick<Problem, 'file' | 'line'> => ({
    file: location.file,
    line: lineIn(files.text(location.file) ?? '', location, lineFinder),
  });
  const values = mergeLayers(release.entry, release.layers).value;
  const own = ownChartProblems(release, files.disk)
    .filter(({ path = [] }) => !release.hasVariables || !holdsVariable(textAt(values, ...path)))
    .map((problem): UnitProblem => ({ ...problem, excusedBy: ['doubt'] }));
  const refused = schemaComplaints(complaint, values, release.chart)
    .filter(({ isAboutVariable }) => !(release.hasVariables && isAboutVariable))
    .map((one) => ({ path: one.path, message: one.message, excusedBy: possibleCauses(one) }));
  const problems: UnitProblem[] = own.length > 0 ? own : refused;
  if (problems.length === 0) {
    const message = `Helm could not render the chart: ${complaint.replace(/\s*\n\s*/g, ' ')}`;
    const fix = "Correct the release's values or that template.";
    const named = valueNamed(complaint, values);
    const location = named ? blame(release, named) : release.entry.locate([]);
    // A template may use the values and the helpers of a dependency, but it parses without them.
    const isSyntax = /^parse error (?:at|in) /.test(complaint);
    return [{ ...place(location), message, fix, excusedBy: isSyntax ? [] : ['left-out', 'doubt'] }];
  }
  const placed = problems.map(({ path = [], ...problem }) => ({
    fix: "Change the value to one that the chart's schema allows.",
    ...problem,
    ...place(blame(release, path)),
    message: [formatFieldPath(path), problem.message].filter(Boolean).join(': '),
  }));
  // Each chart that sees a global value complains of it.
  return [...new Map(placed.map((problem) => [problem.message, problem])).values()];
}

/** Explains why Helm failed on a release of a kustomization. */
export function helmProblems(failure: Failure): Problem[] {
  const match = /^(?:.*Error: )([^]*?)\n*: unable to run: '\S+ \w+ (.*)' with env/m.exec(
    failure.stderr,
  );
  const files = new SourceFiles(failure.graph.disk);
  const folder = failure.current;
  const kustomization = files.kustomization(folder);
  if (match === null || kustomization === undefined) return [];
  const [, said = '', args = ''] = match;
  const named = helmReleases(kustomization.value).filter(({ chart }) =>
    args.includes(`${posix.join(folder, chart)} `),
  );
  const release = named.find(({ releaseName }) => releaseName === args.split(' ')[0]) ?? named[0];
  const refused = {
    chart: release?.name ?? '',
    namespace: release?.namespace,
    entry: child(kustomization, ...(release?.field ?? [])),
    layers: release ? releaseValues(release, kustomization, files) : [],
    valuesFiles: (release?.valuesFiles ?? []).map(({ field }) =>
      referencedPath(child(kustomization, ...field)),
    ),
  };
  return releaseProblems(refused, said, files);
}

import { posix } from 'node:path';
import { mergeValues, renderValues } from '@ws-shared/core';
import { INGRESS_CHART } from '@ws-shared/layout';
import { formatFieldPath, type FieldPath, type Problem } from '@ws-shared/problems';
import { pinnedChartKeys } from '../../config/index.js';
import { helmReleases } from '../../graph/releases.js';
import { releaseValues } from '../../locate/charts.js';
import { lineIn, SourceFiles } from '../../locate/files.js';
import { child, type Location, type Traced } from '../../locate/traced.js';
import { lineFinder } from '@ws-shared/manifests/positions';
import type { Failure } from './places.js';

/** A release that Helm refused. */
export interface RefusedRelease {
  chart: string;
  namespace: string | undefined;
  /** Where the release is written. */
  entry: Traced;
  /** The weakest first. */
  layers: Traced[];
}

function depthIn(values: unknown, path: FieldPath): number {
  const [step, ...rest] = path;
  if (step === undefined || typeof values !== 'object' || values === null) return 0;
  return step in values ? 1 + depthIn((values as Record<string, unknown>)[step], rest) : 0;
}

function schemaProblems(complaint: string): Problem[] {
  return [
    ...complaint.matchAll(/^\s*- at '([^']*)': (?!validation failed|'\w+Of' failed)(.+)/gm),
  ].map(([, pointer = '', message = '']) => {
    const steps = pointer.split('/').slice(1);
    const path = steps.map((step) =>
      /^\d+$/.test(step) ? Number(step) : step.replaceAll('~1', '/').replaceAll('~0', '~'),
    );
    const unknown = /^additional properties '([^']+)'/.exec(message)?.[1];
    return { path: unknown ? [...path, unknown] : path, message };
  });
}

/** Our own chart's values get the messages of `render`, which name the nearest valid value. */
function ownChartProblems(
  { chart, layers, namespace = 'default' }: RefusedRelease,
  root: string,
): Problem[] {
  if (chart !== INGRESS_CHART) return [];
  const values = mergeValues(...layers.map(({ value }) => value ?? {}));
  return renderValues(values, { namespace, isNewerKey: pinnedChartKeys(root) }).problems;
}

/** The strongest of the layers that spell most of the path. */
function blame({ layers, entry }: RefusedRelease, path: FieldPath): Location {
  const deepest = Math.max(1, ...layers.map(({ value }) => depthIn(value, path)));
  return (
    layers.findLast(({ value }) => depthIn(value, path) === deepest)?.locate(path) ??
    entry.locate([])
  );
}

/** What Helm said, at the value or the release that it is about. */
export function releaseProblems(
  release: RefusedRelease,
  said: string,
  files: SourceFiles,
): Problem[] {
  const complaint = said.replace(/\n*Use --debug flag.*/, '').trim();
  const place = (location: Location): Pick<Problem, 'file' | 'line'> => ({
    file: location.file,
    line: lineIn(files.text(location.file) ?? '', location, lineFinder),
  });
  const own = ownChartProblems(release, files.disk.root);
  const problems = own.length > 0 ? own : schemaProblems(complaint);
  if (problems.length === 0) {
    const message = `Helm could not render the chart: ${complaint.replace(/\s*\n\s*/g, ' ')}`;
    const fix = "Correct the release's values or that template.";
    return [{ ...place(release.entry.locate([])), message, fix }];
  }
  return problems.map(({ path = [], ...problem }) => ({
    fix: "Change the value to one that the chart's schema allows.",
    ...problem,
    ...place(blame(release, path)),
    message: [formatFieldPath(path), problem.message].filter(Boolean).join(': '),
  }));
}

/** The same for a release that kustomize ran Helm for. */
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
  };
  return releaseProblems(refused, said, files);
}

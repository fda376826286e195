import { posix } from 'node:path';
import { mergeValues, renderValues } from '@ws-shared/core';
import { INGRESS_CHART } from '@ws-shared/layout';
import { isRecord } from '@ws-shared/manifests';
import { formatFieldPath, type FieldPath, type Problem } from '@ws-shared/problems';
import { releasesOf, type Release } from '../../graph/charts.js';
import { fieldsAt, textAt } from '../../graph/fields.js';
import type { Mention } from '../../graph/index.js';
import type { Failure } from './places.js';

interface Layer extends Mention {
  values: unknown;
}

/** A release's values, the weakest first. */
function layersOf(failure: Failure, release: Release, file: string): Layer[] {
  const [main, additional] = [true, false].map((isMain) =>
    release.valuesFiles
      .filter(({ path }) => (typeof path.at(-1) === 'string') === isMain)
      .map(({ value }): Layer => {
        const path = posix.join(posix.dirname(file), value);
        return { file: path, field: [], values: failure.parse(path).documents.find(isRecord) };
      }),
  );
  const inline = fieldsAt(release.field, 'valuesInline').map(({ value, path }) => ({
    file,
    field: path,
    values: value,
  }));
  return [...(main ?? []), ...inline, ...(additional ?? [])];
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
function ownChartProblems(release: Release, layers: Layer[]): Problem[] {
  if (posix.basename(release.chart) !== INGRESS_CHART) return [];
  const values = mergeValues(...layers.map(({ values }) => values ?? {}));
  const namespace = textAt(release.field, 'namespace') ?? 'default';
  return renderValues(values, { namespace }).problems;
}

function placed(
  failure: Failure,
  { path = [], ...problem }: Problem,
  layers: Layer[],
  release: Mention,
): Problem {
  const deepest = Math.max(1, ...layers.map(({ values }) => depthIn(values, path)));
  const layer = layers.findLast(({ values }) => depthIn(values, path) === deepest);
  const place = layer ? { file: layer.file, field: [...layer.field, ...path] } : release;
  return {
    fix: "Change the value to one that the chart's schema allows.",
    ...problem,
    ...failure.at(place),
    message: [formatFieldPath(path), problem.message].filter(Boolean).join(': '),
  };
}

/** What Helm said, at the value or the release that it is about. */
export function helmProblems(failure: Failure): Problem[] {
  const match = /^(?:.*Error: )([^]*?)\n*: unable to run: '\S+ (\w+) (.*)' with env/m.exec(
    failure.stderr,
  );
  if (match === null) return [];
  const [, said = '', verb, args = ''] = match;
  const complaint = said.replace(/\n*Use --debug flag.*/, '').trim();
  const { file, folder } = failure.graph.node(failure.current);
  const content = { value: failure.parse(file).documents.find(isRecord), path: [] };
  const named = releasesOf(content).filter(({ chart }) =>
    verb === 'pull'
      ? args.includes(posix.basename(chart))
      : args.includes(`${posix.join(folder, chart)} `),
  );
  const release =
    named.find(({ field }) => textAt(field, 'releaseName') === args.split(' ')[0]) ?? named[0];
  const mention = { file, field: release?.field.path ?? [] };
  if (verb === 'pull') {
    const fix = "Check the chart's repo, name and version. Without a network, pass --offline.";
    return [
      { ...failure.at(mention), message: `Helm could not pull the chart: ${complaint}`, fix },
    ];
  }

  const layers = release ? layersOf(failure, release, file) : [];
  const own = release ? ownChartProblems(release, layers) : [];
  const problems = own.length > 0 ? own : schemaProblems(complaint);
  if (problems.length > 0)
    return problems.map((problem) => placed(failure, problem, layers, mention));
  const message = `Helm could not render the chart: ${complaint.replace(/\s*\n\s*/g, ' ')}`;
  return [
    { ...failure.at(mention), message, fix: "Correct the release's values or that template." },
  ];
}

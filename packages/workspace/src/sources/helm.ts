import { posix } from 'node:path';
import { field, textAt } from '@ws-shared/manifests';
import { unfetched, type Unfetched } from '../fetch/failure.js';
import { isPinnedChart, type FetchedChart } from '../fetch/fetcher.js';
import type { Role } from '../graph/model.js';
import { SKIPPED_OFFLINE, type Chart, type HelmSource } from '../unit.js';
import { missingDependencies, readChartFile, staleLock } from './helm-dependencies.js';
import { render, templateFlags } from './helm-render.js';
import {
  missingPath,
  plainInputs,
  settled,
  type AtHand,
  type BuildContext,
  type Dependency,
  type LeftOut,
  type Resolved,
  type SourceKind,
  type UnitProblem,
} from './source.js';
import { remoteSchemas } from './values-schemas.js';

async function findChart(
  chart: Chart,
  { repo }: BuildContext,
): Promise<FetchedChart | { chart: string; failure?: undefined }> {
  if ('path' in chart) return { chart: repo.disk.at(chart.path).path };
  if ('unavailable' in chart) return { failure: { kind: 'not-tried', reason: chart.unavailable } };
  return repo.fetcher.chart(chart, repo.engine.observer);
}

function namedFiles({ values, parameters = [] }: HelmSource): string[] {
  return [
    ...values.flatMap((layer) => ('file' in layer ? layer.file : [])),
    ...parameters.filter(({ flag }) => flag === 'set-file').map(({ value }) => value),
  ];
}

function pathProblems(
  { chart, values, parameters = [] }: HelmSource,
  context: BuildContext,
): UnitProblem[] {
  return [
    ...('path' in chart ? missingPath(context, chart.path, 'path') : []),
    ...values.flatMap((layer) =>
      'file' in layer && !layer.isOptional
        ? missingPath(context, layer.file, 'values file', layer.at)
        : [],
    ),
    ...parameters.flatMap(({ flag, value, at }) =>
      flag === 'set-file' ? missingPath(context, value, 'file', at) : [],
    ),
  ];
}

function isSwitchedOff(
  { conditions }: Dependency,
  source: HelmSource,
  { locator, unit }: BuildContext,
): boolean {
  if (conditions.length === 0) return false;
  const { value } = locator.values(unit, source);
  return (
    conditions.map((path) => field(value, ...path)).find((one) => typeof one === 'boolean') ===
    false
  );
}

export const helm: SourceKind<HelmSource> = {
  inputs(source, repo) {
    const { chart } = source;
    const dependencies = 'path' in chart ? missingDependencies(repo, chart.path) : [];
    const charts = [chart, ...dependencies.map(({ from }) => from)];
    const remotes = charts
      .filter((one) => 'repository' in one)
      .map((one) => ({
        file: '',
        field: [],
        role: 'chart' as const,
        url: `${one.repository} ${one.name}`,
        pinned: isPinnedChart(one),
      }));
    const unpinned = remotes.find(({ pinned }) => !pinned);
    const name =
      'path' in chart
        ? textAt(readChartFile(repo, posix.join(chart.path, 'Chart.yaml')), 'name')
        : chart.name;
    return {
      ...plainInputs(repo, [
        ...charts.flatMap((one): [string, Role][] => ('path' in one ? [[one.path, 'chart']] : [])),
        ...namedFiles(source).map((file): [string, Role] => [file, 'settings']),
      ]),
      remotes,
      charts: [name ?? ''],
      usesHelm: true,
      volatile: unpinned && `the chart ${unpinned.url} has no exact version`,
    };
  },

  async plan(source, context, lost) {
    const { repo, inputs } = context;
    const { chart } = source;
    const problems = [...pathProblems(source, context), ...(await staleLock(chart, context))];
    if (problems.length > 0) return settled({ problems });
    const skipReason = (reason: string): string =>
      repo.options.offline ? SKIPPED_OFFLINE : reason;

    const notRendered = (name = '', why = ''): string =>
      `the chart ${name} was not rendered: ${why}`;

    const { chart: outer, failure } = await findChart(chart, context);
    const findings: Unfetched[] = unfetched(`the chart ${inputs.charts[0]}`, failure);
    if (outer === undefined) {
      const reason = notRendered(inputs.charts[0], failure.reason);
      const skipped = 'unavailable' in chart ? reason : skipReason(reason);
      const plan = settled({ skipped }, [{ cause: 'chart', reason, chart: inputs.charts[0] }]);
      return { ...plan, unfetched: findings };
    }

    const leftOut: LeftOut[] = [];
    const dependencies: Resolved[] = [];
    const needed = 'path' in chart ? missingDependencies(repo, chart.path) : [];
    const answers = await Promise.all(needed.map(({ from }) => findChart(from, context)));
    for (const [at, dependency] of needed.entries()) {
      const { from, file, index, name, valuesAt } = dependency;
      const missing = 'path' in from ? missingPath(context, from.path, 'path') : [];
      if (missing.length > 0) return settled({ problems: missing });
      const found = answers[at];
      dependencies.push({ ...dependency, chart: found?.chart });
      if (found?.failure === undefined) continue;
      const mention = { file, field: ['dependencies', index] };
      const isOff = isSwitchedOff(dependency, source, context);
      // The deployer fetches a dependency even if it is switched off.
      if (!isOff || found.failure.kind === 'absent')
        findings.push(...unfetched(`the chart ${name}`, found.failure, mention));
      if (isOff || found.chart) continue;
      const reason = notRendered(name, found.failure.reason);
      leftOut.push({ cause: 'chart', reason, mention, chart: name, valuesAt });
    }
    const { values, parameters = [], postRenderers = [] } = source;
    const schemas = await remoteSchemas(repo, inputs, lost);
    const pulledDigest = (one?: AtHand): unknown => (typeof one === 'object' ? one.digest : !!one);
    return {
      leftOut,
      unfetched: [...findings, ...schemas.unfetched],
      fetches: schemas.treatment === 'fetch',
      reasonToSkip: leftOut[0] && skipReason(leftOut[0].reason),
      key: [
        chart,
        templateFlags(source, context),
        values.map((layer) => ('file' in layer ? layer.file : [layer.values])),
        parameters.map(({ flag, name, value }) => [flag, name, value]),
        source.valuesFiles,
        postRenderers,
        context.unit.hasVariables === true,
        schemas.treatment,
        pulledDigest(outer),
        dependencies.map((one) => [one.target, pulledDigest(one.chart)]),
      ],
      charts: [{ chart: outer, dependencies }],
      programs: postRenderers.length > 0 ? ['helm', 'kustomize'] : ['helm'],
      render: () => render(source, context, outer, dependencies, schemas),
    };
  },
};

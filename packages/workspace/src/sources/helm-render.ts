// Runs `helm template` as the deployer would, on a chart that is at hand.
import { cpSync, existsSync, mkdirSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { textAt, toYaml } from '@ws-shared/manifests';
import { holdsVariable } from '@ws-shared/routing/snapshot';
import { splitChartCrds } from '../builds/chart-crds.js';
import { dropRemoteSchemas } from '../fetch/remote-schemas.js';
import { withInputs, type LaidOut } from '../files/lay-out.js';
import type { HelmSource, KustomizationEdits } from '../unit.js';
import { replaceDefaults } from './chart-defaults.js';
import {
  despiteVariables,
  SKIPPED_VARIABLE,
  type Attempt,
  type Refused,
} from './helm-variables.js';
import { mayPass, runProgram, tooSlow } from './programs.js';
import {
  failedToGet,
  type AtHand,
  type BuildContext,
  type Rendered,
  type Resolved,
} from './source.js';
import { unreachedSchema, type RemoteSchemas } from './values-schemas.js';

/** A copy of the chart with its dependencies in place. An empty chart stands in for a missing one. */
export function assemble(
  chart: AtHand,
  dependencies: readonly Resolved[],
  copy: string,
  { repo }: BuildContext,
  files: LaidOut,
): void {
  const options = {
    recursive: true,
    dereference: true,
    filter(path: string, place: string): boolean {
      // A link that leads nowhere stays one, so that Helm refuses the copy as it would the chart.
      if (!existsSync(path)) symlinkSync('.missing', place);
      return existsSync(path) && basename(path) !== '.git';
    },
  };
  const layOut = (one: AtHand, folder: string): void =>
    typeof one === 'string'
      ? cpSync(files.at(one), folder, options)
      : repo.fetcher.layOut(one, folder);
  layOut(chart, copy);
  for (const { chart: found, target, name, from } of dependencies) {
    const place = join(copy, target);
    rmSync(place, { recursive: true, force: true });
    if (found !== undefined) {
      layOut(found, place);
      continue;
    }
    const version =
      /\d+\.\d+\.\d+\S*/.exec(('version' in from && from.version) || '')?.[0] ?? '0.0.0';
    mkdirSync(place, { recursive: true });
    writeFileSync(join(place, 'Chart.yaml'), toYaml({ apiVersion: 'v2', name, version }));
  }
}

export function templateFlags(source: HelmSource, { capabilities }: BuildContext): string[] {
  const { kubeVersion, apiVersions = [] } = capabilities;
  return [
    `--name-template=${source.releaseName}`,
    `--namespace=${source.namespace ?? 'default'}`,
    ...(kubeVersion ? [`--kube-version=${kubeVersion}`] : []),
    ...apiVersions.map((version) => `--api-versions=${version}`),
    ...(source.skipCrds ? [] : ['--include-crds']),
    ...(source.skipTests ? ['--skip-tests'] : []),
    ...(source.skipSchemaValidation ? ['--skip-schema-validation'] : []),
  ];
}

export function valueFlags(
  source: HelmSource,
  { repo: { disk } }: BuildContext,
  files: LaidOut,
  scratch: string,
): string[] {
  const layers = source.values.flatMap((layer, index) => {
    // Helm cuts the name of a file at each comma, so it gets a copy.
    const path = join(scratch, `values-${index}.yaml`);
    const values = 'file' in layer ? disk.file(layer.file).bytes : toYaml(layer.values ?? {});
    if (values === undefined) return [];
    writeFileSync(path, values);
    return `--values=${path}`;
  });
  const parameters = (source.parameters ?? []).map(
    ({ flag, name, value }) =>
      `--${flag}=${name}=${flag === 'set-file' ? files.at(value).replace(/[\\,]/g, '\\$&') : value}`,
  );
  return [...layers, ...parameters];
}

async function postRender(
  text: string,
  edits: KustomizationEdits,
  { repo, unit }: BuildContext,
  scratch: string,
): Promise<Rendered> {
  // Flux installs the files of `crds/` apart from the release, and post-renders none of them.
  const { crds, templates } = splitChartCrds(text);
  writeFileSync(join(scratch, 'chart.yaml'), templates);
  writeFileSync(
    join(scratch, 'kustomization.yaml'),
    toYaml({ ...edits, resources: ['chart.yaml'] }),
  );
  const run = await runProgram(repo, 'kustomize', ['build', scratch], { cwd: scratch });
  const { exitCode, stdout, stderr } = run;
  if (exitCode === 0) return { text: `${stdout}${crds}` };
  if (unit.hasVariables && holdsVariable(stderr)) return { skipped: SKIPPED_VARIABLE };
  const { lastWords } = await import('../builds/failures/explain.js');
  const message = `a post-renderer failed: ${lastWords(stderr.replaceAll(`${scratch}/`, ''))}`;
  return {
    problems: [
      {
        message,
        fix: 'Correct its patches.',
        at: { field: ['spec', 'postRenderers'] },
        excusedBy: ['left-out', 'doubt'],
      },
    ],
    mayPass: mayPass(run),
  };
}

/** A custom API that a template fails for lack of. Another chart may well install it. */
function demandedApi(stderr: string, { capabilities }: BuildContext): string | undefined {
  const [, api] =
    /execution error at .*?: .*?\b((?:[a-z\d-]+\.)+[a-z]+\/v\d\w*)/.exec(stderr) ?? [];
  const isMissing = api !== undefined && capabilities.apiVersions?.includes(api) === false;
  return isMissing ? api : undefined;
}

async function explain(
  { said, mayPass, timedOut }: Refused,
  source: HelmSource,
  context: BuildContext,
): Promise<Rendered> {
  const { repo, unit, inputs, locator } = context;
  if (timedOut) {
    const problem = { ...tooSlow(repo), message: `the chart ${tooSlow(repo).message}` };
    return { problems: [problem], mayPass: true };
  }
  const demanded = demandedApi(said, context);
  if (demanded)
    return { skipped: `its chart demands ${demanded}, which only the cluster may have` };
  const { releaseProblems } = await import('../builds/failures/helm.js');
  const release = {
    chart: inputs.charts[0] ?? '',
    namespace: source.namespace,
    entry: locator.top(unit),
    layers: locator.valueLayers(unit, source),
    valuesFiles: source.values.flatMap((layer) => ('file' in layer ? layer.file : [])),
    hasVariables: unit.hasVariables,
  };
  return { problems: releaseProblems(release, said, locator.files), mayPass };
}

export function render(
  source: HelmSource,
  context: BuildContext,
  found: AtHand,
  dependencies: readonly Resolved[],
  { treatment }: RemoteSchemas,
): Promise<Rendered> {
  const { repo, unit, inputs, locator } = context;
  return withInputs(repo.disk, inputs, {}, async (files, makeScratch) => {
    const scratch = makeScratch();
    const isReady =
      typeof found === 'string' &&
      dependencies.length === 0 &&
      treatment !== 'drop' &&
      !source.valuesFiles;
    const chart = isReady ? files.at(found) : join(scratch, 'chart');
    if (!isReady) assemble(found, dependencies, chart, context, files);
    if (treatment === 'drop') dropRemoteSchemas(chart);
    const own = source.valuesFiles && replaceDefaults(source.valuesFiles, chart, scratch);
    if (own?.problems.length) return { problems: own.problems };
    const template = async (release: HelmSource): Promise<Attempt> => {
      const flags = [
        ...templateFlags(release, context),
        ...(own?.flags ?? []),
        ...valueFlags(release, context, files, scratch),
      ];
      const run = await runProgram(repo, 'helm', ['template', chart, ...flags], { cwd: scratch });
      if (run.exitCode === 0) return { text: run.stdout };
      const said = run.stderr
        .replace(/^[^]*?Error: /, '')
        .replaceAll(chart, unit.path)
        .replace(
          new RegExp(`\\S*/${basename(scratch)}/values-(\\d+)\\.yaml`, 'g'),
          (_, index: string) => textAt(source.values[Number(index)], 'file') ?? 'the inline values',
        );
      return { said, mayPass: mayPass(run), timedOut: run.timedOut };
    };
    const first = await template(source);
    const lost = treatment === 'fetch' && 'said' in first && unreachedSchema(first.said);
    if (lost) return failedToGet(lost);
    const attempt =
      'said' in first && unit.hasVariables && !first.timedOut
        ? await despiteVariables(source, locator.values(unit, source).value, first, template)
        : first;
    if ('said' in attempt) return explain(attempt, source, context);
    let result: Rendered = attempt;
    for (const edits of source.postRenderers ?? []) {
      if ('text' in result) result = await postRender(result.text, edits, context, scratch);
    }
    return result;
  });
}

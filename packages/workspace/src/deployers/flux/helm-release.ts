import { createHash } from 'node:crypto';
import { posix } from 'node:path';
import { field, listAt, textAt, type Resource } from '@ws-shared/manifests';
import type { Problem } from '@ws-shared/problems';
import { holdsVariable } from '@ws-shared/routing/snapshot';
import type { Chart, HelmSource, HelmValues } from '../../unit.js';
import type { ReaderContext, Reading } from '../reader.js';
import { readReferencedValues, type ValuesReference } from '../referenced-values.js';
import { lackingFile } from './artifact-files.js';
import { commonMetadata, patchesAndImages, remoteCluster } from './kustomization.js';
import { describeSource, findSource, isAwaited, locate, pathInSource } from './sources.js';
import { lastingParameters } from './target-paths.js';

const MAX_RELEASE_NAME = 53;

interface FoundChart {
  chart: Chart;
  valuesFiles?: HelmSource['valuesFiles'];
  /** The `valuesFiles` that are in the repository. */
  values?: HelmValues[];
  problems?: Problem[];
  doubt?: string;
  isWaiting?: boolean;
}

/** `spec` is that of a HelmChart, or the one that a HelmRelease holds to make a HelmChart from. */
function chartFromSpec(spec: unknown, holder: Resource, context: ReaderContext): FoundChart {
  const name = textAt(spec, 'chart') ?? '';
  const source = findSource(field(spec, 'sourceRef'), holder, context);
  const url = textAt(source.resource, 'spec', 'url');
  const files = listAt(spec, 'valuesFiles').map(String);
  const isOptional = field(spec, 'ignoreMissingValuesFiles') === true;
  if (source.kind === 'HelmRepository' && url !== undefined) {
    const version = field(spec, 'version') ?? undefined;
    return {
      chart: { repository: url, name, version: version === undefined ? version : String(version) },
      valuesFiles: files.length > 0 ? { inChart: files, isOptional } : undefined,
    };
  }
  const located = locate(source, name, context);
  const isWaiting = isAwaited(source, context);
  if (located === undefined) {
    return { chart: { name, unavailable: `it comes from ${describeSource(source)}` }, isWaiting };
  }
  const { path, artifact, isFromGit, doubt } = located;
  const paths = files.map((file) => pathInSource(artifact.root, file));
  const needed = [posix.join(path, 'Chart.yaml'), ...(isOptional ? [] : paths)];
  return {
    chart: { path },
    valuesFiles: files.length > 0 ? { inChart: [], isOptional } : undefined,
    values: paths.map((file) => ({ file, isOptional })),
    problems: isFromGit ? lackingFile(needed, artifact, context.readText, () => true) : [],
    doubt,
    isWaiting,
  };
}

function findChart(release: Resource, context: ReaderContext): FoundChart {
  const reference = field(release, 'spec', 'chartRef');
  if (!reference) return chartFromSpec(field(release, 'spec', 'chart', 'spec'), release, context);

  const source = findSource(reference, release, context);
  const { resource, kind, name } = source;
  if (resource && kind === 'HelmChart') return chartFromSpec(resource.spec, resource, context);
  const url = /^(oci:\/\/.+)\/([^/]+)\/?$/.exec(textAt(resource, 'spec', 'url') ?? '');
  if (url === null) {
    const unavailable = `it comes from ${describeSource(source)}`;
    return { chart: { name, unavailable }, isWaiting: isAwaited(source, context) };
  }
  const [version] = ['digest', 'semver', 'tag'].flatMap(
    (key) => textAt(resource, 'spec', 'ref', key) ?? [],
  );
  const [, repository = '', chartName = ''] = url;
  return {
    chart: { repository, name: chartName, version: version === 'latest' ? undefined : version },
  };
}

function releaseName({ spec, metadata }: Resource): string {
  const name =
    textAt(spec, 'releaseName') ??
    [textAt(spec, 'targetNamespace'), metadata?.name].filter(Boolean).join('-');
  if (name.length <= MAX_RELEASE_NAME) return name;
  return `${name.slice(0, 40)}-${createHash('sha256').update(name).digest('hex').slice(0, 12)}`;
}

function valuesReferences({ spec, metadata }: Resource): ValuesReference[] {
  return listAt(spec, 'valuesFrom').map((reference, index) => ({
    kind: textAt(reference, 'kind') ?? '',
    name: textAt(reference, 'name') ?? '',
    namespace: metadata?.namespace,
    key: textAt(reference, 'valuesKey') ?? 'values.yaml',
    targetPath: textAt(reference, 'targetPath'),
    isLiteral: field(reference, 'literal') === true,
    isOptional: field(reference, 'optional') === true,
    field: ['spec', 'valuesFrom', index],
  }));
}

export async function readHelmRelease(release: Resource, context: ReaderContext): Promise<Reading> {
  const { spec, metadata } = release;
  const { parent } = context;
  const at = ['spec', field(spec, 'chartRef') ? 'chartRef' : 'chart'];
  if (!field(release, ...at)) {
    return {
      problems: [{ path: ['spec'], message: 'it names no chart', fix: 'Set chart or chartRef.' }],
    };
  }
  const found = findChart(release, context);
  const referenced = await readReferencedValues(valuesReferences(release), context);
  if (found.isWaiting || referenced.isWaiting) return { isWaiting: true };
  const problems = [
    ...(found.problems ?? []).map((one) => ({ ...one, path: at })),
    ...referenced.problems,
  ];
  if (problems.length > 0) return { problems };

  const namespace = textAt(spec, 'targetNamespace') ?? metadata?.namespace;
  const postBuild = commonMetadata(release);
  const chart = holdsVariable(JSON.stringify(found.chart))
    ? { name: metadata?.name ?? '', unavailable: 'its name, address or version holds a variable' }
    : found.chart;
  const source = {
    kind: 'helm' as const,
    chart,
    releaseName: releaseName(release),
    namespace,
    values: [
      ...(found.values ?? []),
      ...referenced.values,
      { values: field(spec, 'values') ?? {}, at: { field: ['spec', 'values'] } },
    ],
    valuesFiles: found.valuesFiles,
    parameters: lastingParameters(referenced, field(spec, 'values')),
    skipTests: true,
    skipCrds: field(spec, 'install', 'crds') === 'Skip',
    skipSchemaValidation: field(spec, 'install', 'disableSchemaValidation') === true,
    postRenderers: listAt(spec, 'postRenderers').map((one) =>
      patchesAndImages(field(one, 'kustomize')),
    ),
    ...(Object.keys(postBuild).length > 0 && { postBuild }),
  };
  const unit = {
    source,
    field: at,
    namespace,
    cluster: remoteCluster(release),
    createsNamespace: field(spec, 'install', 'createNamespace') === true,
    hasVariables: parent.hasVariables && holdsVariable(JSON.stringify(source)),
    holdsSecrets: referenced.holdsSecrets || parent.holdsSecrets,
    doubt: referenced.doubt ?? found.doubt,
  };
  return { units: [unit] };
}

import { entriesAt, field, listAt, textAt, type Resource } from '@ws-shared/manifests';
import { holdsVariable } from '@ws-shared/routing/snapshot';
import type { Chart, HelmParameter, HelmValues, UnitObject } from '../unit.js';
import type { ReaderContext, Reading } from './reader.js';
import { parseValues, readReferencedValues, type ReferencedValues } from './referenced-values.js';

function findChart({ spec, metadata }: Resource): Chart {
  const name = textAt(spec, 'chart') ?? metadata?.name ?? '';
  const version = textAt(spec, 'version');
  if (textAt(spec, 'chartContent')) return { name, unavailable: 'it is packed into chartContent' };
  const repository = textAt(spec, 'repo');
  const [, registry, last = name] = /^(?:(oci:\/\/.+)\/|[\w.-]+\/)?([^/]+)$/.exec(name) ?? [];
  const from = registry ?? (name.includes('://') ? undefined : repository);
  if (from !== undefined) return { repository: from, name: last, version };
  return { name, unavailable: 'it is in no chart repository or registry' };
}

/** The values of a HelmChart, or of the HelmChartConfig in `object` that adds to them. */
async function readValues(
  { kind, spec, metadata }: Resource,
  context: ReaderContext,
  object?: UnitObject,
): Promise<ReferencedValues> {
  const inline = ['valuesContent', 'values'].flatMap((key): HelmValues[] => {
    const written = field(spec, key);
    const name = `${key} of the ${kind}`;
    const values =
      typeof written === 'string' ? parseValues(written, name, ['spec', key]) : written;
    return values ? [{ values, at: { object, field: ['spec', key] } }] : [];
  });
  const references = listAt(spec, 'valuesSecrets').flatMap((secret) =>
    listAt(secret, 'keys').map((key) => ({
      kind: 'Secret',
      name: textAt(secret, 'name') ?? '',
      namespace: metadata?.namespace,
      key: String(key),
      isOptional: field(secret, 'ignoreUpdates') === true,
      field: ['spec', 'valuesSecrets'],
    })),
  );
  const referenced = await readReferencedValues(references, context);
  return { ...referenced, values: [...inline, ...referenced.values] };
}

function parameter([name, value]: [string, unknown]): HelmParameter {
  const isTyped = typeof value !== 'string' || /^(?:true|false|null)$/i.test(value);
  return {
    flag: isTyped ? 'set' : 'set-string',
    name,
    value: String(value).replace(/\\?,/g, '\\,'),
    at: { field: ['spec', 'set', name] },
  };
}

/** The HelmChart of k3s and RKE2. */
export async function readHelmChart(chart: Resource, context: ReaderContext): Promise<Reading> {
  const { spec, metadata } = chart;
  const releaseName = metadata?.name ?? '';
  const config = context.find('HelmChartConfig', metadata?.namespace, releaseName);
  if (config === undefined && !context.isFinal) return { isWaiting: true };
  const layers = [
    await readValues(chart, context),
    ...(config ? [await readValues(config.resource, context, config)] : []),
  ];
  if (layers.some(({ isWaiting }) => isWaiting)) return { isWaiting: true };
  const problems = layers.flatMap((layer) => layer.problems);
  if (problems.length > 0) return { problems };

  const namespace = textAt(spec, 'targetNamespace') ?? metadata?.namespace;
  const source = {
    kind: 'helm' as const,
    chart: findChart(chart),
    releaseName,
    namespace,
    values: layers.flatMap(({ values }) => values),
    parameters: entriesAt(spec, 'set').map(parameter),
    skipTests: true,
  };
  const unit = {
    source,
    field: ['spec', 'chart'],
    namespace,
    createsNamespace: field(spec, 'createNamespace') === true,
    hasVariables: context.parent.hasVariables && holdsVariable(JSON.stringify(source)),
    holdsSecrets: context.parent.holdsSecrets || layers.some((layer) => layer.holdsSecrets),
    doubt: layers.find((layer) => layer.doubt)?.doubt,
  };
  return { units: [unit] };
}

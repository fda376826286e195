// What snapshots keep of a build.
import { posix } from 'node:path';
import { compareText } from '@ws-shared/collections';
import { INGRESS_CHART } from '@ws-shared/layout';
import { isRecord, resourceId, type Resource } from '@ws-shared/manifests';
import { ROUTE_KINDS } from '@ws-shared/routing/kinds';
import {
  keptFields,
  type ComponentUse,
  type Deployed,
  type SchemaFault,
} from '@ws-shared/routing/snapshot';
import { digest } from '../files/content.js';
import type { Inputs } from '../graph/index.js';
import type { Locator } from '../locate/locator.js';
import type { Repository } from '../repository.js';
import type { Rendered } from '../sources/source.js';
import type { Unit } from '../unit.js';
import { chartCrdIds } from './chart-crds.js';
import { componentUse } from './components.js';
import type { Checked } from './documents.js';
import { imagesIn } from './images.js';
import { withoutSchemas } from './resources.js';

/** A build's objects without what no rule reads, such as a Secret's values. */
export interface Outline {
  objects: (Pick<
    Deployed,
    'resource' | 'generated' | 'domains' | 'isChartCrd' | 'unsetVariables'
  > & {
    /** A digest of the whole object but its metadata, if `resource` is only a part. */
    digest?: string;
    /** What the API server says against the whole object, if its kind is built in. */
    faults?: SchemaFault[];
  })[];
  components?: ComponentUse;
  images: string[];
}

/** Sixteen bits tell two definitions apart, and are too few to confirm a guess at a Secret's value. */
function shortDigest(resource: Resource): string {
  const sorted = (_: string, value: unknown): unknown =>
    isRecord(value)
      ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => compareText(a, b)))
      : value;
  // SOPS encrypts one value differently each time.
  const definition = resource.sops ? {} : { ...resource, metadata: undefined };
  return digest(JSON.stringify(definition, sorted)).slice(0, 4);
}

/** A build shows neither what our chart was given nor which components ran: its sources do. */
export function outlineOf(
  {
    repo,
    unit,
    inputs,
    locator,
  }: { repo: Repository; unit: Unit; inputs: Inputs; locator: Locator },
  checked: readonly Checked[],
  rendered: Rendered,
): Outline {
  const resources = checked.map(({ resource }) => resource);
  const isRelease = unit.source.kind === 'helm' && 'text' in rendered && resources.length > 0;
  const chartCrds = isRelease ? chartCrdIds(rendered.text) : undefined;
  const usesChart = inputs.charts.some((name) => posix.basename(name) === INGRESS_CHART);
  const objects = checked.map(({ resource, faults }) => {
    const isTraced = usesChart && ROUTE_KINDS.includes(resource.kind);
    const { generated, domains } = (isTraced && locator.origin(unit, resource)) || {};
    const unsetVariables = 'text' in rendered && rendered.unsetVariables?.[resourceId(resource)];
    const kept = keptFields(withoutSchemas(resource));
    return {
      ...(faults.length > 0 && { faults }),
      resource: kept,
      generated,
      domains,
      ...(kept !== resource &&
        resource.kind !== 'CustomResourceDefinition' && { digest: shortDigest(resource) }),
      ...(unsetVariables && { unsetVariables }),
      ...(chartCrds?.has(resourceId(resource)) && { isChartCrd: true as const }),
    };
  });
  const components = resources.length > 0 ? componentUse(repo.graph, inputs) : {};
  return { objects, components, images: imagesIn(resources) };
}

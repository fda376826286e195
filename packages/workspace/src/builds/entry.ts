// What is kept of a build.
import { posix } from 'node:path';
import { compareText } from '@ws-shared/collections';
import { INGRESS_CHART } from '@ws-shared/layout';
import { isRecord, resourceId, type Resource } from '@ws-shared/manifests';
import { ROUTE_KINDS } from '@ws-shared/routing/kinds';
import { keptFields, type ComponentUse, type Deployed } from '@ws-shared/routing/snapshot';
import { digest } from '../cache/store.js';
import type { Inputs } from '../graph/index.js';
import type { Locator } from '../locate/locator.js';
import type { Repository } from '../repository.js';
import type { Rendered, UnitProblem } from '../sources/source.js';
import type { Unit } from '../unit.js';
import { chartCrdIds } from './chart-crds.js';
import { componentUse } from './components.js';
import { crdTexts, withoutSchemas } from './resources.js';

/** What is cached of a build. It holds no Secret's values. */
export interface Entry {
  objects: (Pick<Deployed, 'resource' | 'generated' | 'domains' | 'isChartCrd'> & {
    /** Of the whole object but its metadata, if `resource` is only a part. */
    digest?: string;
  })[];
  components?: ComponentUse;
  problems?: UnitProblem[];
  skipped?: string;
}

export interface Built extends Entry {
  problems: UnitProblem[];
  cached: boolean;
  /** The next run will find it in the cache, be it a success or a failure. */
  isStored: boolean;
  durationMs: number;
  /** Its name in the cache, if it is a success and may be kept there. */
  key?: string;
  /** The ConfigMaps and Secrets of a fresh build, whole. */
  data?: Resource[];
  /** The CRDs of a fresh build, whole. */
  crds?: (Resource | string)[];
  /** A value in its deployer has turned out to be a Secret's. */
  hasSecretInDeployer?: boolean;
}

export const holdsData = ({ kind }: Resource): boolean => kind === 'ConfigMap' || kind === 'Secret';

export function crdsIn(rendered: Rendered): (Resource | string)[] {
  if ('text' in rendered) return crdTexts(rendered.text);
  return 'resources' in rendered
    ? rendered.resources.filter(({ kind }) => kind === 'CustomResourceDefinition')
    : [];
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
export function entryFor(
  {
    repo,
    unit,
    inputs,
    locator,
  }: { repo: Repository; unit: Unit; inputs: Inputs; locator: Locator },
  resources: readonly Resource[],
  rendered: Rendered,
): Entry {
  const isRelease = unit.source.kind === 'helm' && 'text' in rendered && resources.length > 0;
  const chartCrds = isRelease ? chartCrdIds(rendered.text) : undefined;
  const usesChart = inputs.charts.some((name) => posix.basename(name) === INGRESS_CHART);
  const objects = resources.map((resource) => {
    const isTraced = usesChart && ROUTE_KINDS.includes(resource.kind);
    const { generated, domains } = (isTraced && locator.origin(unit, resource)) || {};
    const kept = keptFields(withoutSchemas(resource));
    return {
      resource: kept,
      generated,
      domains,
      ...(kept !== resource &&
        resource.kind !== 'CustomResourceDefinition' && { digest: shortDigest(resource) }),
      ...(chartCrds?.has(resourceId(resource)) && { isChartCrd: true as const }),
    };
  });
  const components = resources.length > 0 ? componentUse(repo.graph, inputs) : {};
  return { objects, components };
}

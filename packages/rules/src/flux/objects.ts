// Flux's objects in a snapshot, and the references that they hold.
import { memoized } from '@ws-shared/collections';
import { field, listAt, textAt, type Resource } from '@ws-shared/manifests';
import type { FieldPath } from '@ws-shared/problems';
import { apiGroup } from '@ws-shared/routing/kinds';
import type { Deployed, Reference, Snapshot } from '@ws-shared/routing/snapshot';
import { namespaceOf } from '../reading.js';

export function isFluxObject(resource: Resource): boolean {
  return apiGroup(resource).endsWith('.toolkit.fluxcd.io');
}

/** The objects that Flux works on. It passes over a suspended one, and knows none that is not deployed. */
export const activeFluxObjects = memoized(({ isDeployed, resources }: Snapshot) =>
  (isDeployed ? resources : []).filter(
    ({ resource }) => isFluxObject(resource) && field(resource, 'spec', 'suspend') !== true,
  ),
);

/** The fields of `spec` that name another object, or hold a list of such names. */
const REFERENCE_FIELDS = new Map(
  Object.entries({
    Kustomization: [['sourceRef'], ['dependsOn'], ['postBuild', 'substituteFrom']],
    HelmRelease: [['chart', 'spec', 'sourceRef'], ['chartRef'], ['dependsOn'], ['valuesFrom']],
    HelmChart: [['sourceRef']],
  }),
);

export interface FluxReference {
  subject: Deployed;
  /** The map that holds the name. */
  path: FieldPath;
  reference: Reference;
}

/** The references that must resolve before Flux does anything for the object. */
export function referencesOf(subject: Deployed): FluxReference[] {
  const { resource } = subject;
  return (REFERENCE_FIELDS.get(resource.kind) ?? [])
    .map((steps) => ['spec', ...steps])
    .flatMap((path): FieldPath[] => {
      const items = listAt(resource, ...path);
      return items.length > 0 ? items.map((_, index) => [...path, index]) : [path];
    })
    .flatMap((path) => {
      const written = field(resource, ...path);
      const kind = path[1] === 'dependsOn' ? resource.kind : textAt(written, 'kind');
      const name = textAt(written, 'name');
      if (!kind || !name || field(written, 'optional') === true) return [];
      const namespace = textAt(written, 'namespace') || namespaceOf(resource);
      return { subject, path, reference: { kind, name, namespace, from: subject } };
    });
}

/** The object that deploys each unit, for the units that Flux deploys. */
export const fluxDeployers = memoized(
  ({ deployers = [] }: Snapshot) =>
    new Map(
      deployers.flatMap(({ unit, tool, object }) =>
        tool === 'flux' && object ? [[unit, object] as const] : [],
      ),
    ),
);

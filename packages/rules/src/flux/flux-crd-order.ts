import { groupBy, memoized } from '@ws-shared/collections';
import { resourceId, textAt, type Resource } from '@ws-shared/manifests';
import { apiGroup } from '@ws-shared/routing/kinds';
import { objectsOfKind, type Deployed, type Snapshot } from '@ws-shared/routing/snapshot';
import type { Rule } from '../rule.js';
import { fluxDeployers } from './objects.js';

const typeOf = (resource: Resource): string => `${apiGroup(resource)}/${resource.kind}`;

const definitionsIn = memoized((snapshot: Snapshot) =>
  groupBy(
    objectsOfKind(snapshot, 'CustomResourceDefinition'),
    ({ resource }) =>
      `${textAt(resource, 'spec', 'group')}/${textAt(resource, 'spec', 'names', 'kind')}`,
  ),
);

/** The deployer in the unit that installs the CRD, directly or through further deployers. */
function bringerIn(unit: string, crd: Deployed, snapshot: Snapshot): Deployed | undefined {
  const chain = new Set([crd]);
  for (const object of chain) {
    if (object.unit === unit) return object === crd ? undefined : object;
    const deployer = fluxDeployers(snapshot).get(object.unit);
    if (deployer) chain.add(deployer);
  }
  return undefined;
}

/** Whether the base shows that the cluster does not have the CRD yet. */
function isNewKind({ before }: Snapshot, type: string, bringer: Deployed): boolean {
  const isTrace = ({ resource }: Deployed): boolean =>
    typeOf(resource) === type || resourceId(resource) === resourceId(bringer.resource);
  return (
    before?.isDeployed === true &&
    !definitionsIn(before).has(type) &&
    !before.resources.some(isTrace)
  );
}

export const fluxCrdOrder: Rule = {
  id: 'flux-crd-order',
  severity: 'error',
  summary: 'A Kustomization holds both a custom resource and the release that brings its CRD.',
  explanation: `Flux makes a dry run of all objects in a Kustomization before it applies any of them. The custom
resource fails the dry run because its CRD does not exist yet, so the HelmRelease or Kustomization
that would install the CRD is never applied. A common example is a ClusterIssuer in the same
Kustomization as the HelmRelease of cert-manager.

The finding is an error if the change since \`--base\` adds both objects. Otherwise it is a warning,
because the cluster may already have the CRD, and only a new cluster would be stuck. The rule does
not know the CRDs of a chart that was not rendered.`,
  remedy: 'Move the custom resource to a second Kustomization whose dependsOn names the first.',
  acrossOverlays: true,
  holdsForVariables: true,
  check(snapshot) {
    const deployers = fluxDeployers(snapshot);
    if (deployers.size === 0) return [];
    return snapshot.resources.flatMap((subject) => {
      const { unit, resource } = subject;
      const type = typeOf(resource);
      // Flux's own CRDs are installed before it can apply anything.
      const isFluxKind = /(?:fluxcd\.io|fluxcd\.controlplane\.io)\//.test(type);
      if (isFluxKind || deployers.get(unit)?.resource.kind !== 'Kustomization') return [];
      const bringers = (definitionsIn(snapshot).get(type) ?? []).map((crd) =>
        bringerIn(unit, crd, snapshot),
      );
      const [bringer] = bringers;
      if (bringer === undefined || bringers.includes(undefined)) return [];
      const isNew = isNewKind(snapshot, type, bringer);
      const id = resourceId(bringer.resource);
      return {
        subject,
        path: ['kind'],
        message: `the CRD of ${resource.kind} comes with ${id} in the same Kustomization, so ${isNew ? 'Flux applies' : 'a new cluster gets'} neither`,
        cause: `${unit} ${id}`,
        ...(!isNew && { isUnproven: true as const }),
      };
    });
  },
};

import { annotationOf, resourceId, type Resource } from '@ws-shared/manifests';
import { apiGroup, scopeFinder } from '@ws-shared/routing/kinds';
import type { UnitDeployer } from '@ws-shared/routing/snapshot';
import { isExcluded } from '../argo-cd/installation.js';
import { isHook } from '../argo-cd/steps.js';
import { namespaceOf } from '../reading.js';
import type { DraftFinding, Rule } from '../rule.js';

/** All the kinds of these groups have namespaces, except those whose names start with `Cluster`. */
const NAMESPACED_GROUPS =
  /^(?:\w+\.toolkit\.fluxcd\.io|argoproj\.io|external-secrets\.io|monitoring\.coreos\.com|postgresql\.cnpg\.io|bitnami\.com)$/;

/** Whether the deployer applies the object without adding a namespace. Helm always adds one. */
function isLeftWithout({ tool, id }: UnitDeployer, resource: Resource): boolean {
  if (tool === 'argocd') return !isHook(resource);
  const isSkipped =
    annotationOf(resource, 'kustomize.toolkit.fluxcd.io/ssa')?.toLowerCase() === 'ignore' ||
    annotationOf(resource, 'kustomize.toolkit.fluxcd.io/reconcile')?.toLowerCase() === 'disabled';
  return /^(?:Kustomization|FluxInstance)\//.test(id) && !isSkipped;
}

export const objectWithoutNamespace: Rule = {
  id: 'object-without-namespace',
  severity: 'error',
  summary: 'An object needs a namespace, and its deployer gives it none.',
  explanation: `Unlike kubectl, neither Argo CD nor Flux falls back on the namespace \`default\`. If one object lacks
a namespace, an Application without \`destination.namespace\` applies nothing at all. The same is true
of a Flux Kustomization without \`targetNamespace\`.

A custom resource is reported only if its CRD is in the repository, or if its kind is well known to
need a namespace. The finding is a warning in a unit that a plugin builds, because the plugin may
add the namespace.`,
  remedy: 'Set the namespace in the object, in its kustomization, or in its deployer.',
  acrossOverlays: true,
  check(snapshot) {
    const { resources, deployers = [], unseen } = snapshot;
    const owners = new Map(deployers.map((deployer) => [deployer.unit, deployer]));
    const scopeOf = scopeFinder(resources.map(({ resource }) => resource));
    return resources.flatMap((subject): DraftFinding | [] => {
      const { resource, unit, guessedScope } = subject;
      const owner = owners.get(unit);
      if (!owner || namespaceOf(resource) || guessedScope || !isLeftWithout(owner, resource))
        return [];
      const scope = scopeOf(resource);
      if (scope ? scope === 'Cluster' : !NAMESPACED_GROUPS.test(apiGroup(resource))) return [];
      if (owner.tool === 'argocd' && isExcluded(snapshot, resource)) return [];
      const setting = owner.tool === 'argocd' ? 'destination.namespace' : 'targetNamespace';
      const isGuess = unseen.some((part) => part.unit === unit && part.cause === 'partial');
      return {
        subject,
        path: ['metadata', 'name'],
        message: `${resourceId(resource)} has no namespace, and ${owner.id} gives it none`,
        fix: `Set metadata.namespace, "namespace" in the kustomization, or ${setting} in ${owner.id}.`,
        cause: unit,
        ...(isGuess && { isUnproven: true }),
      };
    });
  },
};

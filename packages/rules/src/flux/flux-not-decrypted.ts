import { field, resourceId, textAt, type Resource } from '@ws-shared/manifests';
import { objectsOfKind, type Snapshot } from '@ws-shared/routing/snapshot';
import type { Rule } from '../rule.js';
import { fluxDeployers } from './objects.js';

function lacksDecryption({ kind, spec }: Resource): boolean {
  if (kind === 'Kustomization') return !field(spec, 'decryption');
  // The Kustomization that the operator makes gets its decryption from a patch.
  return (
    kind === 'FluxInstance' &&
    !JSON.stringify(field(spec, 'kustomize') ?? '').includes('decryption')
  );
}

/** Whatever installed Flux made this Kustomization first, and may have given it a decryption. */
const BOOTSTRAPPED = 'Kustomization/flux-system/flux-system';

function isNewSince(before: Snapshot | undefined, secret: Resource): boolean {
  const id = resourceId(secret);
  return (
    !!before && objectsOfKind(before, 'Secret').every(({ resource }) => resourceId(resource) !== id)
  );
}

export const fluxNotDecrypted: Rule = {
  id: 'flux-not-decrypted',
  severity: 'error',
  summary: 'A Kustomization without `decryption` applies a Secret that SOPS has encrypted.',
  explanation: `Flux decrypts Secrets only for a Kustomization that has \`spec.decryption\`, and a child Kustomization
does not inherit that setting from its parent. Without it, one encrypted Secret fails the whole
Kustomization. In \`flux-system\` itself the finding is a warning unless the Secret is new since
\`--base\`, because whatever installed Flux may have added the setting in the cluster.

A Secret with the annotation \`kustomize.toolkit.fluxcd.io/decrypt: disabled\` is not reported.`,
  remedy:
    'Add decryption to the Kustomization, with "provider: sops" and the secretRef of the key.',
  acrossOverlays: true,
  holdsForVariables: true,
  check: (snapshot) =>
    objectsOfKind(snapshot, 'Secret').flatMap((subject) => {
      const { resource, unit } = subject;
      const deployer = resource.sops ? fluxDeployers(snapshot).get(unit)?.resource : undefined;
      const choice = textAt(
        resource,
        'metadata',
        'annotations',
        'kustomize.toolkit.fluxcd.io/decrypt',
      );
      if (!deployer || !lacksDecryption(deployer) || choice?.toLowerCase() === 'disabled')
        return [];
      const message = `SOPS has encrypted this Secret, but ${resourceId(deployer)} has no decryption`;
      const isUnproven =
        resourceId(deployer) === BOOTSTRAPPED && !isNewSince(snapshot.before, resource);
      return { subject, path: ['sops'], message, cause: unit, ...(isUnproven && { isUnproven }) };
    }),
};

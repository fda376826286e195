import { field, resourceId, textAt, type Resource } from '@ws-shared/manifests';
import { objectsOfKind } from '@ws-shared/routing/snapshot';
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

export const fluxNotDecrypted: Rule = {
  id: 'flux-not-decrypted',
  severity: 'error',
  summary: 'A Kustomization without `decryption` applies a Secret that SOPS has encrypted.',
  explanation: `Flux decrypts Secrets only for a Kustomization that has \`spec.decryption\`, and a child Kustomization
does not inherit that setting from its parent. Without it, one encrypted Secret fails the whole
Kustomization.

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
      return { subject, path: ['sops'], message, cause: unit };
    }),
};

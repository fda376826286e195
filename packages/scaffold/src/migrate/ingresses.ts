// Which attempts an Ingress or IngressRoute gets, in the order in which they are tried.
import { managedLabelOf } from '@ws-shared/core/transform';
import { chartAttempts } from './chart/attempts.js';
import { managedAttempts } from './managed.js';
import type { Candidate, Edit, Reason, Target } from './model.js';
import type { Tools, Trial } from './trials.js';

export interface IngressTrial extends Trial {
  candidate: Candidate;
}

const ATTEMPTS = {
  chart: chartAttempts,
  managed: managedAttempts,
  v1: () => [],
  submodule: () => [],
};

function whyOnlyUpgradable(
  { ingress }: Candidate,
  overlays: string[],
  target: Target,
): Reason | undefined {
  const label = managedLabelOf(ingress);
  if (label !== undefined) {
    const stays = target === 'managed' && label === 'true';
    return {
      message: 'it already has the managed label',
      fix: stays
        ? 'Run "ws-shared validate" to see that its overlays have the component.'
        : 'To migrate it, write its full hosts and remove the label.',
    };
  }
  if (overlays.length > 0) return undefined;
  return {
    message: 'no overlay includes it',
    fix: 'List it in one; "ws-shared add overlay" does that for a folder of plain manifests.',
  };
}

export function ingressTrial(
  candidate: Candidate,
  target: Target,
  { repository, verifier }: Tools,
): IngressTrial {
  const { place, written, ingress, owners } = candidate;
  const overlays = repository.overlaysAbove(owners);
  const obstacle = candidate.obstacle ?? verifier.whyUnverifiable(overlays);
  const reason =
    obstacle ?? (target === 'v1' ? undefined : whyOnlyUpgradable(candidate, overlays, target));
  const attempts = reason
    ? []
    : ATTEMPTS[target](repository, candidate).map((run) => ({ target, run }));
  const upgrade = (): Edit => ({ manifest: { ...place, becomes: ingress }, derivedIn: [] });
  if (!obstacle && written !== ingress) attempts.push({ target: 'v1', run: upgrade });
  return { candidate, attempts, reasons: { [target]: reason } };
}

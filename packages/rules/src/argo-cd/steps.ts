// The order in which Argo CD applies an Application's objects: by phase, and then by wave.
import { annotationOf, field, textAt, type Resource } from '@ws-shared/manifests';
import { hooksOf } from '@ws-shared/routing/snapshot';

const PHASES = ['PreSync', 'Sync', 'PostSync'] as const;
type Phase = (typeof PHASES)[number];

const HELM_PHASES = new Map<string, Phase>([
  ['pre-install', 'PreSync'],
  ['pre-upgrade', 'PreSync'],
  ['post-install', 'PostSync'],
  ['post-upgrade', 'PostSync'],
]);

export interface Step {
  phase: Phase;
  wave: number;
}

function hookPhases(resource: Resource): Phase[] {
  const hooks = hooksOf(resource);
  const named = PHASES.filter((phase) => hooks.argoCd.includes(phase));
  const helm = hooks.helm.map((hook) => HELM_PHASES.get(hook));
  return named.length > 0 ? named : PHASES.filter((phase) => helm.includes(phase));
}

export function isHook(resource: Resource): boolean {
  return hookPhases(resource).length > 0;
}

/** The first step in which the object is applied. A wave that is no whole number does not count. */
export function stepOf(resource: Resource): Step {
  const wave = ['argocd.argoproj.io/sync-wave', 'helm.sh/hook-weight']
    .map((key) => annotationOf(resource, key) ?? '')
    .find((text) => /^[+-]?\d+$/.test(text));
  return { phase: hookPhases(resource)[0] ?? 'Sync', wave: Number(wave ?? 0) };
}

export function isBefore(a: Step, b: Step): boolean {
  return (PHASES.indexOf(a.phase) - PHASES.indexOf(b.phase) || a.wave - b.wave) < 0;
}

export function describeStep({ phase, wave }: Step): string {
  if (phase === 'Sync') return `wave ${wave}`;
  return wave === 0 ? `the ${phase} phase` : `wave ${wave} of the ${phase} phase`;
}

/** Whether Argo CD waits for the workload's pods before it goes on to the next step. */
export function isAwaited({ kind, spec }: Resource): boolean {
  if (['CronJob', 'ReplicationController'].includes(kind)) return false;
  if (kind === 'DaemonSet' && textAt(spec, 'updateStrategy', 'type') === 'OnDelete') return false;
  return field(spec, 'paused') !== true;
}

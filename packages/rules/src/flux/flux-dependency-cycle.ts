import { groupBy } from '@ws-shared/collections';
import { field } from '@ws-shared/manifests';
import { lookUp, type Deployed, type Snapshot } from '@ws-shared/routing/snapshot';
import { nameOf, namespaceOf } from '../reading.js';
import type { Place, Rule } from '../rule.js';
import { activeFluxObjects, fluxDeployers, referencesOf } from './objects.js';

/** The subject is not ready until the `target` is. */
interface Wait extends Place {
  target: Deployed;
}

function dependencies(snapshot: Snapshot): Wait[] {
  return activeFluxObjects(snapshot)
    .flatMap(referencesOf)
    .flatMap(({ subject, path, reference }) => {
      // An expression takes the place of the test for readiness.
      if (path[1] !== 'dependsOn' || field(subject.resource, ...path, 'readyExpr')) return [];
      const lookup = lookUp(snapshot, reference);
      return lookup.state === 'found' && lookup.object
        ? { subject, path, target: lookup.object }
        : [];
    });
}

/** With `wait`, a Kustomization is ready only when the deployers that it applies are. */
function healthChecks(snapshot: Snapshot): Wait[] {
  return activeFluxObjects(snapshot).flatMap((target) => {
    const subject = fluxDeployers(snapshot).get(target.unit);
    const waits = subject && subject !== target && field(subject.resource, 'spec', 'wait') === true;
    return waits ? { subject, path: ['spec', 'wait'], target } : [];
  });
}

/** The shortest way from a wait back to its subject, as the objects on it. */
function cycleThrough(
  { subject, target }: Wait,
  waits: ReadonlyMap<Deployed, Wait[]>,
): Deployed[] | undefined {
  const reachedFrom = new Map<Deployed, Deployed | undefined>([[target, undefined]]);
  for (const object of reachedFrom.keys()) {
    for (const next of waits.get(object) ?? [])
      if (!reachedFrom.has(next.target)) reachedFrom.set(next.target, object);
  }
  if (!reachedFrom.has(subject)) return undefined;
  const cycle: Deployed[] = [];
  for (let at: Deployed | undefined = subject; at; at = reachedFrom.get(at)) cycle.unshift(at);
  return cycle;
}

export const fluxDependencyCycle: Rule = {
  id: 'flux-dependency-cycle',
  severity: 'error',
  summary: 'Kustomizations or HelmReleases wait for each other.',
  explanation: `Flux applies an object only when all in its \`dependsOn\` are ready, so in a cycle it applies none. A dependency
with a \`readyExpr\` does not count.

A cycle that closes through a parent's \`wait: true\` is a warning: the parent waits for the Kustomization that it
applies, which stalls a new cluster but may pass where both were ready before.`,
  remedy: 'Take one of the dependencies away.',
  acrossOverlays: true,
  holdsForVariables: true,
  check(snapshot) {
    const stated = dependencies(snapshot);
    if (stated.length === 0) return [];
    const sure = groupBy(stated, ({ subject }) => subject);
    const all = groupBy([...stated, ...healthChecks(snapshot)], ({ subject }) => subject);
    return stated.flatMap((wait) => {
      const any = cycleThrough(wait, all);
      if (any === undefined) return [];
      const proven = cycleThrough(wait, sure);
      const { subject, path } = wait;
      const names = [subject, ...(proven ?? any)].map(
        ({ resource }) => `${namespaceOf(resource)}/${nameOf(resource)}`,
      );
      return {
        subject,
        path,
        message: `these wait for each other${proven ? '' : ', one of them through wait: true'}: ${names.join(' → ')}`,
        cause: `${subject.resource.kind} ${names.slice(1).sort().join()}`,
        ...(!proven && { isUnproven: true as const }),
      };
    });
  },
};

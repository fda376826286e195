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
      // A dependency with a `readyExpr` need not wait for its target to be ready.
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
  explanation: `Flux applies an object only when everything in its \`dependsOn\` is ready. If \`apps\` depends on
\`infra\` and \`infra\` depends on \`apps\`, Flux applies neither. A dependency with a \`readyExpr\` does
not count towards a cycle.

A Kustomization with \`wait: true\` also waits for the Kustomizations that it applies, so a child that
depends on such a parent forms a cycle too. That finding is a warning: a new cluster would be stuck,
but a cluster in which both were already ready may carry on.`,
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

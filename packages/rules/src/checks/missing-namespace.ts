import { groupBy } from '@ws-shared/collections';
import { holdsVariable, lookUp } from '@ws-shared/routing/snapshot';
import type { Rule } from '../rule.js';

export const missingNamespace: Rule = {
  id: 'missing-namespace',
  severity: 'warning',
  summary: 'A unit deploys to a namespace that nothing creates.',
  explanation: `The sync fails until the namespace exists. It does if a unit of the cluster holds it, if a deployer creates
it, or if a deployer itself lives in it.

Where the repository creates no namespace at all, they are taken to be made elsewhere, and none is checked.`,
  remedy:
    'Add the Namespace, set CreateNamespace=true in syncPolicy.syncOptions, or list it under `provided` in ws-shared.yaml.',
  acrossOverlays: true,
  check(snapshot, notChecked) {
    const { deployers = [], resources, units } = snapshot;
    const members = new Set(units);
    const own = deployers.filter(({ unit }) => members.has(unit));
    const created = new Set(own.flatMap(({ createdNamespace }) => createdNamespace ?? []));
    const homes = new Set(
      deployers.map(({ object }) =>
        object?.resource.kind === 'HelmRelease' ? undefined : object?.resource.metadata?.namespace,
      ),
    );
    const deployed = new Set(own.map(({ unit }) => unit));
    const placed = resources.filter(
      ({ unit, resource }) => deployed.has(unit) && resource.metadata?.namespace,
    );
    const groups = groupBy(
      placed,
      ({ unit, resource }) => `${unit} ${resource.metadata?.namespace}`,
    );
    return [...groups.values()].flatMap(([subject]) => {
      const name = subject.resource.metadata?.namespace ?? '';
      if (created.has(name) || homes.has(name) || holdsVariable(name)) return [];
      const lookup = lookUp(snapshot, { kind: 'Namespace', name });
      if (lookup.state === 'found') return [];
      const path = ['metadata', 'namespace'];
      // A chart spells its namespace, but hardly ever creates it.
      const isAbsent =
        lookup.state === 'absent' ||
        (lookup.unseen ? lookup.unseen.cause === 'chart' : created.size > 0);
      if (isAbsent)
        return { subject, path, message: `nothing creates the namespace ${name}`, cause: name };
      notChecked({ subject, path, reason: lookup.reason });
      return [];
    });
  },
};

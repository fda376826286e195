// The Services that forwardAuth Middlewares ask. Without one, every request of their routes gets 500.
import { groupBy } from '@ws-shared/collections';
import { textAt } from '@ws-shared/manifests';
import { routesOf, stepsOn } from '@ws-shared/routing';
import { lookUp, type Lookup, type Snapshot } from '@ws-shared/routing/snapshot';
import type { Use } from './references.js';

const ADDRESS = ['spec', 'forwardAuth', 'address'];
const SERVICE_URL = /^https?:\/\/([a-z\d-]+)\.([a-z\d-]+)(\.svc(?:\.[a-z\d.-]*)?)?(?:[:/?]|$)/;

/** An identity provider often makes its forwardAuth Service itself, so its mere absence says nothing. */
function weighed(lookup: Lookup): Lookup {
  if (lookup.state !== 'absent' || lookup.evidence !== 'others') return lookup;
  const reason = 'no unit defines it, but an identity provider may make it';
  return { state: 'unseen', reason, hasNoSupplier: true };
}

export function usesByForwardAuth(snapshot: Snapshot): Use[] {
  const gates = routesOf(snapshot).flatMap((route) =>
    stepsOn(route).flatMap(({ type, deployed }) =>
      type === 'forwardAuth' && deployed ? { route, deployed } : [],
    ),
  );
  return [...groupBy(gates, ({ deployed }) => deployed)].flatMap(([subject, own]): Use | [] => {
    const [, name, namespace, suffix] =
      SERVICE_URL.exec(textAt(subject.resource, ...ADDRESS) ?? '') ?? [];
    if (name === undefined) return [];
    const reference = { kind: 'Service', name, namespace, from: subject };
    const lookup = weighed(lookUp(snapshot, reference));
    // Without `.svc`, `login.example` may as well be a host outside the cluster.
    const isOrWasHere =
      lookup.state === 'found' || (lookup.state === 'absent' && lookup.evidence === 'removed');
    if (!suffix && !isOrWasHere) return [];
    return { subject, path: ADDRESS, reference, lookup, routes: own.map(({ route }) => route) };
  });
}

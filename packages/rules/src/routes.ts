import { groupBy, memoized } from '@ws-shared/collections';
import { resourceId } from '@ws-shared/manifests';
import {
  faultsOf,
  hiddenTraefik,
  isTraefikOpen,
  type Fault,
  type FaultCode,
} from '@ws-shared/routing';
import type { Deployed, Snapshot } from '@ws-shared/routing/snapshot';
import type { DraftFinding, NoteNotChecked } from './rule.js';

const byId = memoized(({ resources }: Snapshot) =>
  groupBy(resources, ({ resource }) => resourceId(resource)),
);

/** Identical objects make one route, but each unit that builds a copy must get the finding. */
export function onEveryCopy(snapshot: Snapshot, drafts: DraftFinding[]): DraftFinding[] {
  const text = memoized(({ resource }: Deployed) => JSON.stringify(resource));
  const byText = memoized((namesakes: Deployed[]) => groupBy(namesakes, text));
  return drafts.flatMap((draft) => {
    const namesakes = byId(snapshot).get(resourceId(draft.subject.resource)) ?? [];
    const copies: Deployed[] | undefined =
      namesakes.length > 1 ? byText(namesakes).get(text(draft.subject)) : namesakes;
    return (copies?.includes(draft.subject) ? copies : [draft.subject]).map((subject) => ({
      ...draft,
      subject,
    }));
  });
}

/** The faults that another Traefik, or other settings, would not have. */
const RESTING_ON_SETTINGS = new Set<FaultCode>([
  'not-watched',
  'cross-namespace',
  'external-name',
  'old-api-group',
  'listener-port',
  'unknown-cert-resolver',
  'unknown-entrypoint',
]);

function whyNotJudged(snapshot: Snapshot, { code, isUnproven }: Fault): string | undefined {
  if (!RESTING_ON_SETTINGS.has(code)) return undefined;
  const hidden = hiddenTraefik(snapshot);
  if (hidden)
    return `the settings of the Traefik in ${hidden.unit} are not known, as it was not built`;
  return isUnproven && isTraefikOpen(snapshot)
    ? "nothing says which of the repository's Traefiks would serve this"
    : undefined;
}

/** One draft for each place that has one of these faults, with the routes that it takes down. */
export function draftsForFaults(
  snapshot: Snapshot,
  codes: readonly FaultCode[],
  notChecked?: NoteNotChecked,
): DraftFinding[] {
  const chosen = [...faultsOf(snapshot)].filter(([fault]) => codes.includes(fault.code));
  // Each Traefik, listener and host of a route meets the same fault.
  const byPlace = [...groupBy(chosen, ([fault]) => fault.subject).values()].flatMap((own) => [
    ...groupBy(own, ([{ path, part, message }]) => JSON.stringify([path, part, message])).values(),
  ]);
  const drafts = byPlace.flatMap((group): DraftFinding | [] => {
    const [[{ subject, path, part, message, fix, isUnproven }]] = group;
    const reason = whyNotJudged(snapshot, group[0][0]);
    if (reason !== undefined) {
      notChecked?.({ subject, path, part, reason });
      return [];
    }
    const takesDown = group.flatMap(([, routes]) => routes);
    return { subject, path, part, message, fix, isUnproven, takesDown };
  });
  return onEveryCopy(snapshot, drafts);
}

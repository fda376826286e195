import { memoized } from '@ws-shared/collections';
import { field } from '@ws-shared/manifests';
import {
  describeReference,
  lookUp,
  objectsOfKind,
  type Absent,
  type Lookup,
  type Reference,
  type Snapshot,
  type Unseen,
} from '@ws-shared/routing/snapshot';
import { judgeReferences, likelyName, type Use } from '../references.js';
import type { Rule } from '../rule.js';
import { activeFluxObjects, referencesOf } from './objects.js';

/** The namespace that Flux is installed in, and the name of the source and Kustomization that come with it. */
const BOOTSTRAP = 'flux-system';

const holdsData = ({ kind }: Reference): boolean => kind === 'ConfigMap' || kind === 'Secret';

function without(
  snapshot: Snapshot,
  isDropped: (part: Unseen, side: Snapshot) => boolean,
): Snapshot {
  const { unseen, before } = snapshot;
  return {
    ...snapshot,
    unseen: unseen.filter((part) => !isDropped(part, snapshot)),
    ...(before && { before: without(before, isDropped) }),
  };
}

const deployerIds = memoized(
  ({ deployers = [] }: Snapshot) => new Map(deployers.map(({ unit, id }) => [unit, id])),
);

/** Only a chart that is about Flux makes Flux's objects, so no other chart can supply one. */
const withoutCharts = memoized((snapshot: Snapshot) =>
  without(
    snapshot,
    ({ unit, names = [] }, side) =>
      deployerIds(side).get(unit)?.startsWith('HelmRelease/') === true &&
      !names.some((word) => /^flux2?-(?:sync|instance)$|toolkit\.fluxcd\.io$/.test(word)),
  ),
);

function resolve(snapshot: Snapshot, reference: Reference): Lookup {
  const { kind, name, namespace = BOOTSTRAP, from } = reference;
  if (holdsData(reference)) {
    const lookup = lookUp(snapshot, reference);
    if (lookup.state !== 'unseen' || !lookup.unseen) return lookup;
    // A release's own chart cannot supply the object, since the release needs it before it
    // installs.
    const own = snapshot.deployers?.find(({ object }) => object === from);
    const isOwn = ({ unit }: Unseen, side: Snapshot): boolean =>
      own?.id.startsWith('HelmRelease/') === true && deployerIds(side).get(unit) === own.id;
    const other = isOwn(lookup.unseen, snapshot)
      ? lookUp(without(snapshot, isOwn), reference)
      : lookup;
    if (other.state !== 'unseen') return other;
    // If the reference's own unit generates this name with a hash added, that object was meant,
    // even though a chart that was not rendered might supply the plain name.
    const beside = lookUp(withoutCharts(snapshot), reference);
    const isHashed = beside.state === 'absent' && beside.namesake?.differs === 'name';
    return isHashed && beside.namesake?.object.unit === from?.unit ? beside : other;
  }
  const lookup = lookUp(withoutCharts(snapshot), reference);
  if (lookup.state === 'found' || (lookup.state === 'absent' && lookup.evidence === 'removed'))
    return lookup;
  if (name === BOOTSTRAP && namespace === BOOTSTRAP) return { state: 'found' };
  const makesAnyName =
    kind === 'ExternalArtifact' &&
    objectsOfKind(snapshot, 'ArtifactGenerator').some(({ resource }) =>
      field(resource, 'spec', 'pathPattern'),
    );
  return makesAnyName ? { state: 'unseen', reason: 'an ArtifactGenerator may make it' } : lookup;
}

function usesIn(snapshot: Snapshot): Use[] {
  return activeFluxObjects(snapshot)
    .flatMap(referencesOf)
    .map(({ subject, path, reference }) => ({
      subject,
      path: [...path, 'name'],
      reference,
      lookup: resolve(snapshot, reference),
      routes: [],
    }));
}

/** The fixes that only Flux's references have. */
function fixFor(reference: Reference, { evidence, namesake }: Absent): string | undefined {
  if (evidence !== 'namesake' || !namesake) return undefined;
  if (!holdsData(reference))
    return namesake.differs === 'namespace'
      ? `Set "namespace: ${namesake.namespace}" in the reference.`
      : undefined;
  return namesake.name.replace(/-\w{10}$/, '') === reference.name && namesake.differs === 'name'
    ? 'Set disableNameSuffixHash: true for the generator, or have kustomize rewrite this field with a nameReference in "configurations".'
    : undefined;
}

export const fluxReferenceNotFound: Rule = {
  id: 'flux-reference-not-found',
  severity: 'error',
  summary: 'A Kustomization or HelmRelease waits for an object that does not exist.',
  explanation: `Flux applies nothing for a Kustomization or HelmRelease until every object exists that it names in
\`sourceRef\`, \`chartRef\`, \`dependsOn\`, \`valuesFrom\` and \`substituteFrom\`. Flux looks in the namespace
of the Kustomization or HelmRelease, unless the reference gives another one.

kustomize does not update these fields when a generator adds a hash to a name. For example,
\`valuesFrom\` still names \`shop-values\` while the generated ConfigMap is called
\`shop-values-7g2m9k5t4c\`.

The finding is an error if:

- the change removed the object;
- the object exists, but in another namespace or with a hash in its name;
- the reference is to one of Flux's own objects, and one with nearly the same name exists.

Otherwise it is a warning; see [References](../references.md). A Secret of which the repository
shows no trace is assumed to be created by hand, and is not checked. Optional references and
suspended objects are not reported, and \`flux-system/flux-system\` always counts as present.`,
  remedy:
    'Correct the name or the namespace, add the object, or list it under `provided` in ws-shared.yaml.',
  acrossOverlays: true,
  check(snapshot, notChecked) {
    const uses = usesIn(snapshot);
    const hidesDeployers = snapshot.unseen.some(({ cause }) => cause === 'other-repository');
    const usesOf = (side: Snapshot): Use[] => (side === snapshot ? uses : usesIn(side));
    return judgeReferences(snapshot, usesOf, notChecked).flatMap((draft) => {
      const use = uses.find(({ path }) => path === draft.path);
      if (use?.lookup.state !== 'absent') return draft;
      const { reference, lookup } = use;
      if (!draft.isUnproven) return { ...draft, fix: fixFor(reference, lookup) ?? draft.fix };
      const isMisspelt = likelyName(snapshot, reference) !== undefined;
      if (isMisspelt && !holdsData(reference) && !hidesDeployers)
        return { ...draft, isUnproven: undefined };
      if (isMisspelt || reference.kind !== 'Secret') return draft;
      notChecked({ ...use, reason: `${describeReference(reference)}: it may be made by hand` });
      return [];
    });
  },
};

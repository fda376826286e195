import { cached, memoized } from '@ws-shared/collections';
import { resourceId, textAt } from '@ws-shared/manifests';
import { isClusterScoped } from '../kinds.js';
import { traefiksOf } from '../settings/traefiks.js';
import { CRD_PROVIDER, fitsPattern, holdsVariable, normalised, splits } from './names.js';
import { findNamesake } from './namesakes.js';
import { indexOfKind } from './objects.js';
import { MADE_AT_RUN_TIME, possibleMakers, type Entry } from './operators.js';
import type { Absent, Found, Lookup, NotSeen, Reference, ObjectName } from './reference.js';
import type { Deployed } from './deployed.js';
import type { Provided, Snapshot, Unseen } from './snapshot.js';
import { suppliersOf } from './unseen.js';

/** One unit often provides these kinds for a whole repository, whichever folder it is in. */
const SHARED_KINDS = new Set(['Middleware', 'TLSOption', 'TraefikService', 'ServersTransport']);
const OPERATED_KINDS = new Set([
  'Service',
  'Secret',
  'ConfigMap',
  'ServiceAccount',
  'PersistentVolumeClaim',
]);

const BOOTSTRAPPED = /^(?:kube-system|argo-?cd|flux-system)$/;

/** Kubernetes makes these objects by itself. */
const BUILT_IN: readonly Provided[] = [
  { kind: 'ServiceAccount', name: 'default' },
  { kind: 'ConfigMap', name: 'kube-root-ca.crt' },
  { kind: 'Service', name: 'kubernetes', namespace: 'default' },
  ...['default', 'kube-system', 'kube-public', 'kube-node-lease'].map((name) => ({
    kind: 'Namespace',
    name,
  })),
];

function traefikName({ name }: Reference): string | undefined {
  // Traefik's `safeNaming` setting joins the namespace and the name with an underscore.
  return name.endsWith(CRD_PROVIDER)
    ? name.slice(0, -CRD_PROVIDER.length).replace('_', '-')
    : undefined;
}

/** In Traefik's name for an object, any hyphen may be the one after the namespace. */
function readings(reference: Reference): ObjectName[] {
  const { kind, name, namespace } = reference;
  const joined = traefikName(reference);
  if (joined === undefined) return [{ kind, name, namespace }];
  return splits(joined).map(([head, tail]) => ({ kind, namespace: head, name: tail }));
}

function findEntry(resources: readonly Deployed[], reference: Reference): Entry | undefined {
  const { kind, name, namespace, from } = reference;
  const index = indexOfKind(resources, kind);
  const joined = traefikName(reference);
  if (joined !== undefined) {
    const unplaced = splits(joined).map(([, tail]) => `-${tail}`);
    return [joined, ...unplaced].map((key) => index.withTraefikName(key)[0]).find(Boolean);
  }
  if (isClusterScoped(kind)) return index.named(name)[0];

  // An object without a namespace is taken to land beside the others of its unit.
  const own = from ? index.inUnit(from.unit, name) : [];
  const beside =
    own.find((entry) => entry.namespace === namespace) ??
    own.find((entry) => entry.namespace === undefined) ??
    (namespace === undefined && own.length === 1 ? own[0] : undefined);
  const exact = beside ?? index.at(namespace, name)[0] ?? index.at('*', name)[0];
  if (exact || (from && !SHARED_KINDS.has(kind))) return exact;
  return (namespace === undefined ? index.named(name) : index.at(undefined, name))[0];
}

export function isProvided({ provided = [] }: Snapshot, reference: Reference): boolean {
  const fits = (pattern: string, name: string): boolean =>
    fitsPattern(pattern, name) || (reference.name.includes('@') && normalised(pattern) === name);
  const isIt = ({ kind, name, namespace }: Provided): boolean =>
    kind === reference.kind &&
    ((name.includes('@') && name === reference.name) ||
      readings(reference).some(
        (sought) =>
          fits(name, sought.name) &&
          (!namespace || !sought.namespace || fits(namespace, sought.namespace)),
      ));
  return BUILT_IN.some(isIt) || provided.some(isIt);
}

function restOfRepository(snapshot: Snapshot, { kind }: Reference): Snapshot['elsewhere'] {
  return !snapshot.isDeployed && SHARED_KINDS.has(kind) ? snapshot.elsewhere : undefined;
}

function find(snapshot: Snapshot, reference: Reference): Found | undefined {
  const elsewhere = restOfRepository(snapshot, reference);
  const entry =
    findEntry(snapshot.resources, reference) ??
    (elsewhere && findEntry(elsewhere.resources, reference));
  if (entry) return { state: 'found', [entry.isMade ? 'madeBy' : 'object']: entry.source };
  return isProvided(snapshot, reference) ? { state: 'found' } : undefined;
}

/** Why the reference cannot be compared with the names that are here. */
function whyUndecidable(snapshot: Snapshot, reference: Reference): string | undefined {
  const { kind, name, namespace, from } = reference;
  if (from?.hasVariables && [name, namespace].some(holdsVariable)) {
    return 'Flux fills in a variable of its name';
  }
  if (name.includes('@') && traefikName(reference) === undefined) {
    return `it belongs to Traefik's ${name.slice(name.lastIndexOf('@') + 1)} provider`;
  }
  const index = indexOfKind(snapshot.resources, kind);
  const templated = index.withVariables.find((entry) =>
    readings(reference).some(
      (sought) =>
        fitsPattern(entry.name, sought.name) &&
        fitsPattern(entry.namespace ?? '*', sought.namespace ?? entry.namespace ?? ''),
    ),
  );
  if (templated) return `Flux may fill in ${resourceId(templated.source.resource)} to that name`;
  const unplaced = namespace === undefined ? index.named(name) : index.at(undefined, name);
  return unplaced.length > 0 ? 'a namespace is decided only as the objects are applied' : undefined;
}

interface PossibleSupplier extends NotSeen {
  /** Names the supplier in a way that is the same at the base and now. */
  key: string;
  spellsName: boolean;
}

/**
 * The operators, and the parts that were not checked, that could supply the name. The likeliest
 * comes first.
 */
function findSuppliers(snapshot: Snapshot, reference: Reference): PossibleSupplier[] {
  const lists = [snapshot.unseen, restOfRepository(snapshot, reference)?.unseen ?? []];
  const { kind, name, namespace } = reference;
  const units = readings(reference)
    .flatMap((sought) => lists.flatMap((list) => suppliersOf(list, sought)))
    .map(({ unseen, spellsName }): PossibleSupplier => {
      const reason = `${unseen.file} may supply it, but ${unseen.reason}`;
      const key = `${unseen.unit} ${unseen.cause} ${spellsName}`;
      return { state: 'unseen', reason, unseen, key, spellsName };
    });
  const operators = (
    OPERATED_KINDS.has(kind) ? possibleMakers(snapshot.resources, namespace, name) : []
  ).map(({ resource }): PossibleSupplier => {
    const key = resourceId(resource);
    return { state: 'unseen', reason: `the operator of ${key} may make it`, key, spellsName: true };
  });
  const applications = MADE_AT_RUN_TIME.filter(
    (made) =>
      made.kind === kind && readings(reference).some((one) => fitsPattern(made.name, one.name)),
  ).map(({ by }): PossibleSupplier => {
    return { state: 'unseen', reason: `${by} makes it while it runs`, key: by, spellsName: true };
  });
  return [...applications, ...operators, ...units].sort(
    (a, b) => Number(b.spellsName) - Number(a.spellsName),
  );
}

const suppliersByName = memoized<Snapshot, Map<string, PossibleSupplier[]>>(() => new Map());

/** Many routes name one object, such as a login's Middleware, and all get the same answer. */
function possibleSuppliers(snapshot: Snapshot, reference: Reference): readonly PossibleSupplier[] {
  const key = JSON.stringify([reference.kind, reference.namespace, reference.name]);
  return cached(suppliersByName(snapshot), key, () => findSuppliers(snapshot, reference));
}

function notSeen({ reason, unseen }: Pick<NotSeen, 'reason' | 'unseen'>): NotSeen {
  return { state: 'unseen', reason, ...(unseen && { unseen }) };
}

const unseenByUnit = memoized(
  (list: readonly Unseen[]) => new Map(list.map((unseen) => [unseen.unit, unseen])),
);

/**
 * Says why an object that the base had may still exist. Only something that the change brought can
 * have replaced it.
 */
function judgeRemoval(
  snapshot: Snapshot,
  before: Snapshot,
  reference: Reference,
  was: Deployed | undefined,
): NotSeen | undefined {
  const lost = was && unseenByUnit(snapshot.unseen).get(was.unit);
  if (lost && !lost.kinds && !unseenByUnit(before.unseen).has(lost.unit)) {
    return notSeen({ reason: `${lost.unit} had it, but ${lost.reason}`, unseen: lost });
  }
  const old = new Set(possibleSuppliers(before, reference).map(({ key }) => key));
  const fresh = possibleSuppliers(snapshot, reference).find(({ key }) => !old.has(key));
  return fresh && notSeen(fresh);
}

/** Without deployers, the overlays of a declared environment are taken for its cluster. */
function isCluster({ isDeployed, environment }: Snapshot): boolean {
  return isDeployed || (environment !== undefined && !environment.builtIn);
}

function judgeAbsence(snapshot: Snapshot, reference: Reference): Absent | NotSeen {
  const { kind, from } = reference;
  const undecidable = whyUndecidable(snapshot, reference);
  if (undecidable) return notSeen({ reason: undecidable });

  const elsewhere = restOfRepository(snapshot, reference);
  const namesake = findNamesake(snapshot.resources, reference, readings(reference));
  const { before } = snapshot;
  const earlier = before && find(before, reference);
  if (before && earlier) {
    const was = earlier.object ?? earlier.madeBy;
    const supplier = judgeRemoval(snapshot, before, reference, was);
    return supplier ?? { state: 'absent', evidence: 'removed', namesake, was };
  }

  // Services of different applications often share a name, so a namesake in another unit proves
  // less.
  const isClose = namesake?.object.unit === from?.unit || !OPERATED_KINDS.has(kind);
  const [supplier] = possibleSuppliers(snapshot, reference);
  if (supplier && (supplier.spellsName || !namesake || !isClose)) return notSeen(supplier);
  if (namesake && (isClose || isCluster(snapshot))) {
    return { state: 'absent', evidence: 'namesake', namesake };
  }

  if (!snapshot.isDeployed && !SHARED_KINDS.has(kind)) {
    const reason = 'no deployer here says what else the cluster runs';
    return { state: 'unseen', reason, hasNoSupplier: true };
  }
  const { namespace = '' } = reference;
  const definesAnyThere = (): boolean =>
    indexOfKind(snapshot.resources, kind).inNamespace(namespace).length > 0;
  if (kind === 'Service' && BOOTSTRAPPED.test(namespace) && !definesAnyThere()) {
    const reason = `what runs in ${namespace} is installed before any deployer`;
    return { state: 'unseen', reason, hasNoSupplier: true, isUsual: true };
  }
  const hasOthers = [snapshot, elsewhere].some(
    (part) => part && indexOfKind(part.resources, kind).entries.length > 0,
  );
  // Whoever installs Traefik from the repository does not make its objects by hand.
  const isTraefiks =
    SHARED_KINDS.has(kind) && traefiksOf(snapshot).some(({ origin }) => origin.source);
  if (!hasOthers && !isTraefiks)
    return { state: 'unseen', reason: `no unit defines any ${kind}`, hasNoSupplier: true };
  return {
    state: 'absent',
    evidence: 'others',
    namesake: elsewhere && findNamesake(elsewhere.resources, reference, readings(reference)),
  };
}

const absences = memoized<Snapshot, Map<string, Absent | NotSeen>>(() => new Map());

/**
 * Whether the cluster has the object. Clusters hold things that no repository shows, so it is
 * absent only on evidence. It is not checked (`unseen`) where something that we could not read may
 * supply this very name.
 */
export function lookUp(snapshot: Snapshot, reference: Reference): Lookup {
  const found = find(snapshot, reference);
  if (found) return found;
  const { kind, name, namespace, from } = reference;
  const holder = [from?.unit, from?.hasVariables, textAt(from?.resource, 'metadata', 'name')];
  const key = JSON.stringify([kind, namespace, name, ...holder]);
  return cached(absences(snapshot), key, () => judgeAbsence(snapshot, reference));
}

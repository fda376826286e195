// Finds the parts of a cluster that were not checked, and that could hold an object of a given
// name.
import { cached, groupBy, memoized } from '@ws-shared/collections';
import { normalised, runsOfParts, splits } from './names.js';
import type { ObjectName } from './reference.js';
import type { Snapshot, Unseen } from './snapshot.js';
import { remoteMayHold } from './upstream.js';

export interface Supplier {
  unseen: Unseen;
  /** The part's files hold the name. Otherwise the part merely deploys to the object's namespace. */
  spellsName: boolean;
}

/** Whether the part may hold objects whose names are not in its files. */
function isOpaque({ cause, names, hasRemoteInput }: Unseen): boolean {
  if (hasRemoteInput || names === undefined) return true;
  return cause === 'chart' || cause === 'generator' || cause === 'other-repository';
}

const wordsOf = memoized(({ names = [] }: Unseen) => new Set(names.map(normalised)));
const kindsSpelt = memoized<Unseen, Map<string, boolean>>(() => new Map());

/**
 * Whether the part's files name the kind. `secretGenerator`, `SealedSecret` and `Certificate` count
 * as naming `Secret`.
 */
function spellsKind(unseen: Unseen, kind: string): boolean {
  return cached(kindsSpelt(unseen), kind, () => {
    const pattern = kind === 'Secret' ? /secret|^Certificate$|sops/i : /^configMapGenerator$/;
    const isGenerated = kind === 'Secret' || kind === 'ConfigMap';
    return (unseen.names ?? []).some(
      (word) => word === kind || (isGenerated && pattern.test(word)),
    );
  });
}

const indexOf = memoized((list: readonly Unseen[]) => {
  const byWord = new Map<string, Unseen[]>();
  for (const unseen of list) {
    for (const word of wordsOf(unseen)) {
      const parts = byWord.get(word);
      if (parts) parts.push(unseen);
      else byWord.set(word, [unseen]);
    }
  }
  return { byWord, byNamespace: groupBy(list.filter(isOpaque), ({ namespace }) => namespace) };
});

/** A kustomization may put a prefix or a suffix on the name that a manifest spells. */
function spells(unseen: Unseen, name: string): boolean {
  const words = wordsOf(unseen);
  if (words.has(name)) return true;
  const isRenamed = words.has('namePrefix') || words.has('nameSuffix');
  return isRenamed && splits(name).some(([head, tail]) => words.has(head) && words.has(tail));
}

function mayDeployTo(unseen: Unseen, namespace: string | undefined): boolean {
  if (namespace === undefined || (unseen.namespace ?? namespace) === namespace) return true;
  return wordsOf(unseen).has(normalised(namespace));
}

function supplies(unseen: Unseen, { kind, name, namespace }: ObjectName): Supplier | undefined {
  if (unseen.kinds && !unseen.kinds.includes(kind)) return undefined;
  const words = wordsOf(unseen);
  const isThere = namespace !== undefined && unseen.namespace === namespace;
  if (!mayDeployTo(unseen, namespace)) return undefined;
  // Traefik's chart makes only the Middlewares that its values write out.
  const { chart, isPartial } = unseen.release ?? {};
  const isImplausible = unseen.remotes?.every(
    (url) => !remoteMayHold(url, { kind, name, namespace }, unseen.namespace),
  );
  if (
    !isOpaque(unseen) ||
    isImplausible ||
    (kind === 'Middleware' && chart === 'traefik' && !isPartial)
  ) {
    const isSpelt =
      spells(unseen, name) && (unseen.kinds !== undefined || spellsKind(unseen, kind));
    return isSpelt ? { unseen, spellsName: true } : undefined;
  }
  // A chart starts most names with its release's, as in `argocd-server`.
  const isPlaced = isThere || unseen.namespace === undefined;
  const spellsName =
    spells(unseen, name) || (isPlaced && splits(name).some(([head]) => words.has(head)));
  // A chart of another namespace spells many names that it only refers to.
  if (!isPlaced && namespace !== undefined && !(spellsName && spellsKind(unseen, kind))) {
    return undefined;
  }
  return spellsName || isThere ? { unseen, spellsName } : undefined;
}

/** The parts that could supply an object. A part whose files hold its name comes first. */
export function suppliersOf(list: readonly Unseen[], sought: ObjectName): Supplier[] {
  if (list.length === 0) return [];
  const { byNamespace, byWord } = indexOf(list);
  const name = normalised(sought.name);
  const candidates = new Set([
    ...runsOfParts(name).flatMap((word) => byWord.get(word) ?? []),
    ...((sought.namespace && byNamespace.get(sought.namespace)) || []),
  ]);
  return [...candidates]
    .flatMap((unseen) => supplies(unseen, { ...sought, name }) ?? [])
    .sort((a, b) => Number(b.spellsName) - Number(a.spellsName));
}

/**
 * A part that could hold an object of a kind that counts whatever its name is, such as a
 * ReferenceGrant.
 */
export function unseenHolding(
  snapshot: Snapshot,
  kind: string,
  namespace: string | undefined,
): Unseen | undefined {
  const { byWord } = indexOf(snapshot.unseen);
  return byWord.get(kind)?.find((unseen) => mayDeployTo(unseen, namespace));
}

/**
 * A part that could run pods with these label values: a chart in the namespace, or files that hold
 * the values.
 */
export function unseenWithPods(
  list: readonly Unseen[],
  namespace: string | undefined,
  values: readonly string[],
): Supplier | undefined {
  const { byNamespace, byWord } = indexOf(list);
  const words = values.map(normalised);
  const spelling = byWord.get(words[0] ?? '')?.find((unseen) => {
    const isThere = isOpaque(unseen)
      ? (unseen.namespace ?? namespace) === namespace
      : mayDeployTo(unseen, namespace);
    return !unseen.kinds && isThere && words.every((word) => wordsOf(unseen).has(word));
  });
  if (spelling) return { unseen: spelling, spellsName: true };
  const chart = byNamespace.get(namespace)?.find(({ kinds }) => !kinds);
  return chart && { unseen: chart, spellsName: false };
}

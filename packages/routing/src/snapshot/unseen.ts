// Which unseen parts of a cluster could hold an object of a given name.
import { cached, groupBy, memoized } from '@ws-shared/collections';
import { normalised, runsOfParts, splits } from './names.js';
import type { Snapshot, Unseen } from './snapshot.js';

export interface Sought {
  kind: string;
  name: string;
  /** Missing for a kind without namespaces, or when it is not known. */
  namespace?: string;
}

export interface Supplier {
  unseen: Unseen;
  /** Its files spell the name. Otherwise it merely deploys to the namespace. */
  spellsName: boolean;
}

/** Whether it holds objects whose names its files do not spell. */
function isOpaque({ cause, names, hasRemoteInput }: Unseen): boolean {
  if (hasRemoteInput || names === undefined) return true;
  return cause === 'chart' || cause === 'generator' || cause === 'other-repository';
}

const wordsOf = memoized(({ names = [] }: Unseen) => new Set(names.map(normalised)));
const kindsSpelt = memoized((_: Unseen) => new Map<string, boolean>());

/** `secretGenerator` and `SealedSecret` spell `Secret` too, and a Certificate stands for one. */
function spellsKind(unseen: Unseen, kind: string): boolean {
  return cached(kindsSpelt(unseen), kind, () => {
    const pattern = kind === 'Secret' ? /secret|^Certificate$|sops/i : /^configMapGenerator$/;
    const isGenerated = kind === 'Secret' || kind === 'ConfigMap';
    return (unseen.names ?? []).some(
      (word) => word === kind || (isGenerated && pattern.test(word)),
    );
  });
}

const indexOf = memoized((list: readonly Unseen[]) => ({
  byNamespace: groupBy(list.filter(isOpaque), ({ namespace }) => namespace),
  byWord: groupBy(
    list.flatMap((unseen) => [...wordsOf(unseen)].map((word) => ({ word, unseen }))),
    ({ word }) => word,
  ),
}));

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

function supplies(unseen: Unseen, { kind, name, namespace }: Sought): Supplier | undefined {
  if (unseen.kinds && !unseen.kinds.includes(kind)) return undefined;
  const words = wordsOf(unseen);
  const isThere = namespace !== undefined && unseen.namespace === namespace;
  if (!mayDeployTo(unseen, namespace)) return undefined;
  if (!isOpaque(unseen)) {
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

/** Those that spell the name come first. */
export function suppliersOf(list: readonly Unseen[], sought: Sought): Supplier[] {
  if (list.length === 0) return [];
  const { byNamespace, byWord } = indexOf(list);
  const name = normalised(sought.name);
  const candidates = new Set([
    ...runsOfParts(name).flatMap((word) => byWord.get(word)?.map(({ unseen }) => unseen) ?? []),
    ...((sought.namespace && byNamespace.get(sought.namespace)) || []),
  ]);
  return [...candidates]
    .flatMap((unseen) => supplies(unseen, { ...sought, name }) ?? [])
    .sort((a, b) => Number(b.spellsName) - Number(a.spellsName));
}

/** For a kind that is found by what it says, whatever its name, such as a ReferenceGrant. */
export function unseenHolding(
  snapshot: Snapshot,
  kind: string,
  namespace: string | undefined,
): Unseen | undefined {
  const { byWord } = indexOf(snapshot.unseen);
  return byWord
    .get(kind)
    ?.map(({ unseen }) => unseen)
    .find((unseen) => mayDeployTo(unseen, namespace));
}

// Rules are pure, so they run again only when an object of a kind that they read has changed.
import { cached, memoized } from '@ws-shared/collections';
import { resourceId } from '@ws-shared/manifests';
import type { Place } from '@ws-shared/routing';
import type { Deployed, Snapshot } from '@ws-shared/routing/snapshot';
import { joinResults, type Results } from '@ws-shared/rules/finding';
import { KIND_SETS, RULES_READING, type KindSet } from '@ws-shared/rules/reads';
import { digest, digestOf, type Workspace } from '@ws-shared/workspace';

/** Below this many objects, running every rule costs less than an entry for each set of kinds. */
const FEW_OBJECTS = 50;
const SETS = Object.keys(KIND_SETS) as KindSet[];

/** `own` rules need one unit's output; `across` rules compare units. */
export interface RuleResults {
  own: Results<Place>;
  across: Results<Place>;
}

/** One rule's results. `rank` is the rule's place among all, which decides the order of a report. */
interface Ranked extends Results<Place> {
  rank: number;
  isAcross: boolean;
}

interface Part {
  objects: readonly Deployed[];
  digest: string;
}

/** The objects of each set, with their digest. Snapshots that differ only in `before` share them. */
const partsOf = memoized<Snapshot['resources'], Map<KindSet, Part>>(() => new Map());

function partOf(set: KindSet, { resources }: Snapshot): Part {
  return cached(partsOf(resources), set, () => {
    const objects = resources.filter(({ resource }) => KIND_SETS[set](resource));
    return { objects, digest: digestOfAll(objects) };
  });
}

const digestOfAll = (parts: readonly object[] = []): string => digest(parts.map(digestOf).join());

/** Every snapshot that is not deployed has the same `elsewhere`. */
const digestOfElsewhere = memoized((elsewhere: NonNullable<Snapshot['elsewhere']>) =>
  [elsewhere.resources, elsewhere.unseen, elsewhere.installations].map(digestOfAll),
);

/** A digest of all that a snapshot holds besides its objects and its base. */
const digestOfRest = memoized(({ unseen, deployers, elsewhere, ...rest }: Snapshot) =>
  digestOf([
    { ...rest, resources: undefined, before: undefined },
    digestOfAll(unseen),
    deployers?.map(({ object, ...deployer }) => [deployer, object && resourceId(object.resource)]),
    elsewhere && digestOfElsewhere(elsewhere),
  ]),
);

function digestOfPart(set: KindSet, snapshot: Snapshot): string {
  return partOf(set, snapshot).digest + digestOfRest(snapshot);
}

async function check(
  { repo, config }: Workspace,
  snapshot: Snapshot,
  set: KindSet,
  ids?: readonly string[],
): Promise<Ranked[]> {
  const settings = config.validate?.rules;
  const now = digestOfPart(set, snapshot);
  const before = snapshot.before && digestOfPart(set, snapshot.before);
  // An object is stored as its index, and comes back as this run's own.
  const { objects } = partOf(set, snapshot);
  const work = async (): Promise<string> => {
    const { checkSnapshot, RULES } = await import('@ws-shared/rules');
    const indexes = new Map(objects.map((object, index) => [object, index]));
    const results = RULES.flatMap((rule, rank): Ranked | [] => {
      if (ids && !ids.includes(rule.id)) return [];
      const found = checkSnapshot(snapshot, { settings, rules: [rule], keepsIgnored: true });
      const isSilent = found.findings.length + found.notChecked.length === 0;
      return isSilent ? [] : { ...found, rank, isAcross: rule.acrossOverlays === true };
    });
    return JSON.stringify(results, (key, value: unknown) =>
      key === 'subject' ? (indexes.get(value as Deployed) ?? value) : value,
    );
  };
  // A base with the same objects is no evidence of anything.
  const key = [ids ?? 'all', settings, now, before === now ? undefined : before];
  return JSON.parse(await repo.engine.query('rules', key, work), (key, value: unknown) =>
    key === 'subject' && typeof value === 'number' ? objects[value] : value,
  ) as Ranked[];
}

/** What every rule says of every object of a snapshot. */
export async function checkRules(
  workspace: Workspace,
  snapshot: Snapshot,
  { keepsIgnored = false } = {},
): Promise<RuleResults> {
  const parts =
    snapshot.resources.length < FEW_OBJECTS
      ? [check(workspace, snapshot, 'everything')]
      : SETS.map((set) => check(workspace, snapshot, set, RULES_READING[set]));
  const ranked = (await Promise.all(parts))
    .flat()
    .sort((a, b) => a.rank - b.rank)
    .map((one) => ({
      ...one,
      findings: one.findings.filter(({ ignored }) => keepsIgnored || ignored === undefined),
    }));
  return {
    own: joinResults(ranked.filter(({ isAcross }) => !isAcross)),
    across: joinResults(ranked.filter(({ isAcross }) => isAcross)),
  };
}

/** What the rules about the pods behind routes say. */
export async function checkPods(workspace: Workspace, snapshot: Snapshot): Promise<Results<Place>> {
  return joinResults(await check(workspace, snapshot, 'pods', RULES_READING.pods));
}

// Follows deployers from the roots, through the output of their units, to any depth.
import { cached, groupBy } from '@ws-shared/collections';
import { Refusal, UserError } from '@ws-shared/problems';
import { objectsOf } from '../builds/applied.js';
import { allSettled, type Builds } from '../builds/builds.js';
import type { Repository } from '../repository.js';
import type { Unit } from '../unit.js';
import { APPS_CHART, unrenderedDeployers } from './application/apps-chart.js';
import { withoutOverridden } from './application/overridden.js';
import { argoBuildOptions } from './application/settings.js';
import { groupTrees, rootName } from './clusters.js';
import { readerContext, type ClusterView, type Reads } from './context.js';
import type { DeployerFindings } from './deployment.js';
import { MAX_UNITS, type Reading } from './reader.js';
import { isRelease, readerFor } from './readers.js';
import type { FindRepository } from './repositories.js';
import { MAY_DEPLOY, type RootCandidate } from './roots.js';
import {
  childMember,
  deployerKey,
  isReached,
  reachedFiles,
  refuseCycle,
  refuseEndless,
  type Member,
  type Pending,
  type Tree,
} from './trees.js';

export class Follower {
  trees: Tree[] = [];
  /** By the id of the draft that holds the deployers. */
  readonly deployerFindings = new Map<string, DeployerFindings[]>();
  /** The ids of the roots that a deployer of their own deploys again, so that they only lead to it. */
  readonly adopted = new Set<string>();
  private members: Member[] = [];
  private readonly buildOptions = new Map<string, ReturnType<typeof argoBuildOptions>>();

  constructor(
    readonly repo: Repository,
    readonly builds: Builds,
    readonly findRepository: FindRepository,
    private readonly isWanted: (unit: Unit) => boolean = () => true,
  ) {}

  /** The likely roots go first. Any other candidate is a root only if no deployer turns out to reach it. */
  async follow(candidates: readonly RootCandidate[]): Promise<void> {
    const depth = ({ path }: RootCandidate): number => path.split('/').length;
    const rank = (one: RootCandidate): number =>
      (one.deployers.length > 0 && one.deployers.every((file) => file.hasOnlyReleases) ? 1000 : 0) +
      depth(one);
    const ranks = groupBy(
      candidates.filter(({ isPointedAt }) => isPointedAt).toSorted((a, b) => rank(a) - rank(b)),
      rank,
    );
    const roots = new Map<Tree, RootCandidate>();
    for (const batch of [candidates.filter(({ isPointedAt }) => !isPointedAt), ...ranks.values()]) {
      const reached = reachedFiles(this.members, this.builds);
      const fresh = batch.filter((candidate) => !isReached(this.repo.graph, candidate, reached));
      const members = fresh.map((candidate) => this.plant(candidate));
      members.forEach(({ tree }, index) => roots.set(tree, fresh[index] as RootCandidate));
      await this.grow(members);
    }
    // A candidate that a later root turns out to deploy is no root. If two deploy each other, the first stays.
    const reached = reachedFiles(this.members, this.builds);
    const standing = new Set(this.trees);
    for (const [tree, candidate] of [...roots].reverse()) {
      const isReachedBy = (counts: (by: Tree) => boolean): boolean =>
        isReached(this.repo.graph, candidate, reached, counts);
      if (isReachedBy((by) => by !== tree && standing.has(by))) standing.delete(tree);
      else if (isReachedBy((by) => by === tree)) this.adopted.add(tree.root.id);
    }
    this.trees = [...standing];
  }

  private plant({ source, path }: RootCandidate): Member {
    const name = rootName(this.repo.config, { source, path });
    const destination = { cluster: name ?? null };
    const unit: Unit = { id: `${path} (root)`, path, source, destination, isDeployed: true };
    const tree: Tree = { root: unit, name, members: [], deployerKeys: new Set() };
    this.trees.push(tree);
    return this.add({ unit, tree });
  }

  private add(given: Member): Member {
    // Two ApplicationSets may each make an Application of one name.
    const isTaken = this.builds.units.has(given.unit.id);
    const id = `${given.unit.id} ${this.builds.units.size}`;
    const member = isTaken ? { ...given, unit: { ...given.unit, id } } : given;
    const { unit } = member;
    this.members.push(member);
    member.tree.members.push(member);
    this.builds.units.set(unit.id, unit);
    if (this.members.length <= MAX_UNITS) return member;
    throw new Refusal({
      file: member.tree.root.path,
      message: `its deployers lead to more than ${MAX_UNITS.toLocaleString('en')} units, the last through ${unit.deployer?.id}`,
      fix: 'Check its generators, or split the repository with validate.ignore.',
    });
  }

  /** Building is the costly part, so a unit is built now only if its text or a reader asks for it. */
  private mayHoldDeployers(unit: Unit): boolean {
    const inputs = this.builds.inputs(unit);
    const { source } = unit;
    const inline =
      source.kind === 'helm'
        ? JSON.stringify(source.values.map((layer) => 'values' in layer && layer.values))
        : JSON.stringify(source.kind === 'generated' && source.objects);
    return (
      unit.deployer === undefined ||
      inputs.remotes.some(({ role }) => role !== 'chart') ||
      inputs.charts.includes(APPS_CHART) ||
      MAY_DEPLOY.test(inline) ||
      this.repo.disk.mentions(inputs, MAY_DEPLOY)
    );
  }

  private async build(members: readonly Member[]): Promise<Pending[]> {
    if (members.length > 0) this.builds.setPeers(this.members.map(({ unit }) => unit));
    await allSettled(
      members.map(async (member) => {
        const { unit } = member;
        member.objects = [
          ...withoutOverridden(await objectsOf(this.builds, unit), [unit]),
          ...(await unrenderedDeployers(unit, this.builds)),
        ];
      }),
    );
    return members.flatMap((member) =>
      (member.objects ?? []).flatMap(({ resource }) => {
        const reader = readerFor(resource);
        return reader ? [{ member, resource, reader }] : [];
      }),
    );
  }

  private async grow(roots: readonly Member[]): Promise<void> {
    let fresh = roots;
    let waiting: Pending[] = [];
    while (fresh.length > 0 || waiting.length > 0) {
      const unbuilt = this.members.filter(({ objects }) => objects === undefined);
      const next =
        fresh.length > 0 ? fresh.filter(({ unit }) => this.mayHoldDeployers(unit)) : unbuilt;
      const pending = [...waiting, ...(await this.build(next))];
      // When nothing more will turn up, releases wait longest, since other deployers may bring their values.
      const isStalled = fresh.length === 0 && next.length === 0;
      const patience = (one: Pending): number =>
        isRelease(one.reader.kind) ? Infinity : (one.patience ?? 0);
      const least = pending.reduce((low, one) => Math.min(low, patience(one)), Infinity);
      const isFinal = (one: Pending): boolean => isStalled && patience(one) === least;
      ({ fresh, waiting } = await this.read(pending, isFinal));
    }
  }

  /** Gives the objects and settings of a member's cluster, which its deployers may read. */
  private views(): (member: Member) => ClusterView {
    const groups = groupTrees(this.trees);
    const groupIndex = new Map(
      groups.flatMap((group, index) => group.map((tree) => [tree, index] as const)),
    );
    const keyOf = ({ tree, remote }: Member): string => `${groupIndex.get(tree)} ${remote}`;
    const clusters = groupBy(this.members, keyOf);
    const views = new Map<string, ClusterView>();
    return (member) =>
      cached(views, keyOf(member), () => {
        const { name } = member.tree;
        const objects = (clusters.get(keyOf(member)) ?? []).flatMap((one) => one.objects ?? []);
        return {
          objects: groupBy(objects, ({ resource }) => resource.kind),
          argoBuildOptions: () =>
            cached(this.buildOptions, name ?? '', () => argoBuildOptions(this.repo, name)),
        };
      });
  }

  private async read(
    pending: readonly Pending[],
    isFinal: (one: Pending) => boolean,
  ): Promise<{ fresh: Member[]; waiting: Pending[] }> {
    const viewFor = this.views();
    for (const one of pending) refuseCycle(one, this);
    const unread = pending.filter((one) => !one.member.tree.deployerKeys.has(deployerKey(one)));
    const results = await allSettled(
      unread.map(async (one) => {
        const reads: Reads = { paths: new Set(), units: new Set(), secrets: [] };
        const context = readerContext(this, viewFor(one.member), {
          parent: one.member.unit,
          isFinal: isFinal(one),
          reads,
        });
        let reading: Reading;
        try {
          reading = await one.reader.read(one.resource, context);
        } catch (error) {
          if (!(error instanceof UserError)) throw error;
          reading = { problems: [...error.problems] };
        }
        const isWaiting = reading.isWaiting === true && !context.isFinal;
        // An ApplicationSet may give thousands of units, so they share one list of its reads.
        const listed = { paths: [...reads.paths], units: [...reads.units] };
        const children = isWaiting
          ? []
          : (reading.units ?? []).map((draft) => childMember(one, draft, listed, reads.secrets));
        return {
          one,
          reading,
          isWaiting,
          children: children.filter(({ unit }) => this.isWanted(unit)),
        };
      }),
    );

    const [fresh, waiting]: [Member[], Pending[]] = [[], []];
    for (const [member, all] of groupBy(results, ({ one }) => one.member)) {
      // If a root deploys itself, the rest of it is read from that unit, as the cluster has it.
      const seed = member.parent
        ? undefined
        : all.find(({ children }) =>
            isReached(this.repo.graph, member.unit, reachedFiles(children, this.builds)),
          );
      for (const { one, reading, isWaiting, children } of seed ? [seed] : all) {
        const key = deployerKey(one);
        if (isWaiting) waiting.push({ ...one, patience: reading.patience });
        if (isWaiting || member.tree.deployerKeys.has(key)) continue;
        member.tree.deployerKeys.add(key);
        const added = children.map((child) => this.add(refuseEndless(child, this.builds)));
        for (const child of added) fresh.push(child);
        const { unseen = [], problems = [] } = reading;
        if (unseen.length + problems.length === 0) continue;
        // A root that deploys itself is not checked, so its findings go to the unit that replaces it.
        const replaces = (child: Member): boolean =>
          isReached(this.repo.graph, member.unit, reachedFiles([child], this.builds));
        const holder = (seed && added.find(replaces)) ?? member;
        cached(this.deployerFindings, holder.unit.id, () => []).push({
          resource: one.resource,
          unseen,
          problems,
        });
      }
    }
    return { fresh, waiting };
  }
}

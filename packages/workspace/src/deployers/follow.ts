// Follows deployers from the roots, through the output of their units, to any depth.
import { posix } from 'node:path';
import { cached, groupBy } from '@ws-shared/collections';
import { resourceId, type Resource } from '@ws-shared/manifests';
import { Refusal, UserError } from '@ws-shared/problems';
import { allSettled, type Outputs } from '../builds/outputs.js';
import type { Repository } from '../repository.js';
import type { Unit, UnitObject } from '../unit.js';
import { argoBuildOptions } from './application/settings.js';
import { groupTrees, rootName, type Tree } from './clusters.js';
import { readerContext, type ClusterView, type Reads } from './context.js';
import { MAX_UNITS, type DeployerReader, type Reading, type UnitDraft } from './reader.js';
import { isRelease, readerFor } from './readers.js';
import type { FindRepository } from './repositories.js';
import { APPS_CHART, MAY_DEPLOY, type RootCandidate } from './roots.js';

/** A chart of Applications may be nested in itself with other values, but not without end. */
const MAX_REPEATS = 5;

/** What a deployer stands for besides units. */
export interface Remark extends Pick<Reading, 'unseen' | 'problems'> {
  resource: Resource;
}

interface Member {
  unit: Unit;
  tree: Tree;
  parent?: Member;
  remote?: string;
  /** Set once it is built. */
  objects?: UnitObject[];
}

/** A deployer that is still to be read. */
interface Pending {
  member: Member;
  resource: Resource;
  reader: DeployerReader;
}

function sourcePath({ source }: UnitDraft): string | undefined {
  if (source.kind !== 'helm') return source.path;
  return 'path' in source.chart ? source.chart.path : undefined;
}

function deployerKey({ resource: { kind, metadata }, reader, member }: Pending): string {
  const namespace = metadata?.namespace ?? (reader.tool === 'argocd' ? 'argocd' : '');
  return [member.remote, kind, namespace, metadata?.name].join('/');
}

function lineage(member: Member): Member[] {
  return member.parent ? [...lineage(member.parent), member] : [member];
}

export class Follower {
  trees: Tree[] = [];
  readonly remarks = new Map<Unit, Remark[]>();
  /** The roots that their own deployers deploy again, and that so only lead to those. */
  readonly adopted = new Set<Unit>();
  private members: Member[] = [];
  private readonly buildOptions = new Map<string, ReturnType<typeof argoBuildOptions>>();

  constructor(
    readonly repo: Repository,
    readonly outputs: Outputs,
    readonly findRepository: FindRepository,
  ) {}

  /** The likely roots go first. Each of the others is one only if no deployer turns out to reach it. */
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
      const reached = this.reachedFiles();
      const fresh = batch.filter((candidate) => !this.isReached(candidate, reached));
      const members = fresh.map((candidate) => this.plant(candidate));
      members.forEach(({ tree }, index) => roots.set(tree, fresh[index] as RootCandidate));
      await this.grow(members);
    }
    // A root that a later one reaches was none. Of two that reach each other, the first stays.
    const reached = this.reachedFiles();
    for (const [tree, candidate] of [...roots].reverse()) {
      if (this.isReached(candidate, reached, (by) => by !== tree && this.trees.includes(by))) {
        this.trees = this.trees.filter((other) => other !== tree);
      } else if (this.isReached({ ...candidate, deployers: [] }, reached, (by) => by === tree)) {
        this.adopted.add(tree.root);
      }
    }
  }

  /** The files and charts that deployed units read, each with the trees that it is in. */
  private reachedFiles(members = this.members): Map<string, Set<Tree>> {
    const reached = new Map<string, Set<Tree>>();
    for (const { unit, tree } of members.filter(({ parent }) => parent)) {
      const { files, folders } = this.outputs.inputs(unit);
      for (const { path } of [...files, ...folders])
        cached(reached, path, () => new Set<Tree>()).add(tree);
    }
    return reached;
  }

  private isReached(
    { source, path }: Pick<RootCandidate, 'source' | 'path' | 'deployers'>,
    reached: Map<string, Set<Tree>>,
    counts: (tree: Tree) => boolean = () => true,
  ): boolean {
    const has = (file: string): boolean => [...(reached.get(file) ?? [])].some(counts);
    if (source.kind !== 'kustomize') return has(path);
    const { graph } = this.repo;
    // Argo CD may deploy the same manifests as a directory, and pass over their kustomization.
    const manifests = graph.inputsOf(path).files.filter(({ role }) => role === 'resource');
    return (
      has(graph.node(path).file) ||
      (manifests.length > 0 && manifests.every((one) => has(one.path)))
    );
  }

  private plant({ source, path }: RootCandidate): Member {
    const unit: Unit = { id: path, path, source, destination: { cluster: null }, isDeployed: true };
    const name = rootName(this.repo.config, unit);
    unit.destination.cluster = name ?? null;
    const tree: Tree = { root: unit, name, members: [], deployerKeys: new Set() };
    this.trees.push(tree);
    return this.add({ unit, tree });
  }

  private add(member: Member): Member {
    const { unit, remote } = member;
    this.members.push(member);
    member.tree.members.push({ unit, remote });
    this.outputs.units.set(unit.id, unit);
    if (this.members.length <= MAX_UNITS) return member;
    throw new Refusal({
      file: member.tree.root.path,
      message: `its deployers lead to more than ${MAX_UNITS.toLocaleString('en')} units, the last through ${unit.deployer?.id}`,
      fix: 'Check its generators, or split the repository with validate.ignore.',
    });
  }

  /** Building is the costly part, so a unit is built now only if its text or a reader asks for it. */
  private mayHoldDeployers(unit: Unit): boolean {
    const inputs = this.outputs.inputs(unit);
    const { source } = unit;
    const inline =
      source.kind === 'helm'
        ? JSON.stringify(source.values.map((layer) => 'values' in layer && layer.values))
        : '';
    return (
      unit.deployer === undefined ||
      inputs.remotes.some(({ role }) => role !== 'chart') ||
      inputs.charts.includes(APPS_CHART) ||
      MAY_DEPLOY.test(inline) ||
      this.repo.contents.mentions(inputs, MAY_DEPLOY)
    );
  }

  private async build(members: readonly Member[]): Promise<Pending[]> {
    await allSettled(
      members.map(async (member) => {
        member.objects = await this.outputs.resources(member.unit);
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
      // When nothing more will turn up, releases wait longest: the others may still bring their values.
      const isStalled = fresh.length === 0 && next.length === 0;
      const hasLeaders = pending.some(({ reader }) => !isRelease(reader.kind));
      const isFinal = ({ reader }: Pending): boolean =>
        isStalled && (!hasLeaders || !isRelease(reader.kind));
      ({ fresh, waiting } = await this.read(pending, isFinal));
    }
  }

  /** Gives what the deployers of each member are shown. */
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
    const unread = pending.filter((one) => !one.member.tree.deployerKeys.has(deployerKey(one)));
    const results = await allSettled(
      unread.map(async (one) => {
        const reads: Reads = { paths: new Set(), units: new Set() };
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
        const children = isWaiting
          ? []
          : (reading.units ?? []).map((draft) => this.child(one, draft, reads));
        return { one, reading, isWaiting, children };
      }),
    );

    const [fresh, waiting]: [Member[], Pending[]] = [[], []];
    for (const [member, all] of groupBy(results, ({ one }) => one.member)) {
      // If a root deploys itself, the rest of it is read from that unit, as the cluster has it.
      const { source, path } = member.unit;
      const seed = member.parent
        ? undefined
        : all.find(({ children }) =>
            this.isReached({ source, path, deployers: [] }, this.reachedFiles(children)),
          );
      for (const { one, reading, isWaiting, children } of seed ? [seed] : all) {
        const key = deployerKey(one);
        if (isWaiting) waiting.push(one);
        if (isWaiting || member.tree.deployerKeys.has(key)) continue;
        member.tree.deployerKeys.add(key);
        for (const child of children) fresh.push(this.add(this.refuseEndless(child)));
        const { unseen = [], problems = [] } = reading;
        if (unseen.length + problems.length === 0) continue;
        this.remarks.set(member.unit, [
          ...(this.remarks.get(member.unit) ?? []),
          { resource: one.resource, unseen, problems },
        ]);
      }
    }
    return { fresh, waiting };
  }

  private child({ member, resource, reader }: Pending, draft: UnitDraft, reads: Reads): Member {
    const {
      source,
      namespace,
      cluster,
      field,
      project,
      createsNamespace,
      hasVariables,
      holdsSecrets,
      doubt,
    } = draft;
    const id = draft.deployerId ?? resourceId(resource);
    const path = sourcePath(draft) ?? id;
    const unit: Unit = {
      // The lasting id depends on the other units, which are not known yet.
      id: [member.tree.root.id, member.remote, id, ...field].join(' '),
      path: posix.normalize(path),
      source,
      destination: { cluster: cluster ?? member.unit.destination.cluster, namespace },
      deployer: {
        unit: member.unit.id,
        resource,
        tool: reader.tool,
        id,
        field,
        project,
        createsNamespace,
        reads: { paths: [...reads.paths], units: [...reads.units] },
      },
      isDeployed: true,
      hasVariables,
      holdsSecrets,
      doubt,
    };
    return { unit, tree: member.tree, parent: member, remote: cluster ?? member.remote };
  }

  private refuseEndless(member: Member): Member {
    const files = ({ unit }: Member): string =>
      `${unit.path} ${this.outputs.inputs(unit).files.map(({ path }) => path)}`;
    const chain = lineage(member);
    const repeats = chain.filter(
      (one) => one.unit.path === member.unit.path && files(one) === files(member),
    );
    if (repeats.length <= MAX_REPEATS) return member;
    const names = chain.flatMap(({ unit }) => unit.deployer?.id ?? []);
    throw new Refusal({
      file: member.unit.path,
      message: `its deployers form a cycle that never ends: ${names.join(' → ')} → …`,
      fix: 'Stop it from deploying itself under a new name each time.',
    });
  }
}

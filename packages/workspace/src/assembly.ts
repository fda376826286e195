import { compareText, groupBy, memoized } from '@ws-shared/collections';
import { resourceId } from '@ws-shared/manifests';
import {
  digestKey,
  podTemplatePath,
  traefikInstallations,
  type Deployed,
  type Provided,
  type Snapshot,
  type UnitDeployer,
  withNamespaces,
} from '@ws-shared/routing/snapshot';
import { takenAsProvided } from '@ws-shared/rules/reads';
import { allSettled, type Builds } from './builds/builds.js';
import { outputOf, type Output } from './builds/output.js';
import { withSchemaFaults } from './builds/schemas.js';
import { environmentOfUnit } from './config/environments.js';
import type { Config, Environment } from './config/index.js';
import { withoutOverridden } from './deployers/application/overridden.js';
import { deployerFindingsIn, type Deployment } from './deployers/deployment.js';
import { once, type Answers } from './engine/reads.js';
import type { Inputs } from './graph/index.js';
import type { Repository } from './repository.js';
import { destinationsOf, type Unit } from './unit.js';

/** One deployment often serves a whole repository with these, whichever folder it is in. */
const TRAEFIK_OBJECTS = /traefik\.(?:io|containo\.us)\/v|\bMiddleware\b/;
const REFERS_TO_TRAEFIK = /middleware|traefik/i;
const ANY_BUT_CONFIG_MAPS =
  /\bkind["']?\s*:\s*["']?(?!ConfigMap\b|Kustomization\b|Component\b)[\w{]|secretGenerator/;

const installationsIn = memoized(traefikInstallations);
const traefikObjectsIn = memoized((objects: readonly Deployed[]) =>
  objects.filter(({ resource }) => TRAEFIK_OBJECTS.test(resource.apiVersion)),
);

function providedEverywhere({ provided, validate }: Config): Provided[] {
  return [...(provided ?? []), ...takenAsProvided(validate?.rules)];
}

/** The one place that says what is deployed together. */
export class Assembly {
  /** Every unit, sorted by id. */
  readonly units: readonly Unit[];
  /** Its deployers say what each cluster runs, so that a unit that none reaches is not deployed. */
  readonly hasDeployers: boolean;
  /** The units by the id of the one that holds their deployer. */
  protected readonly byParent: ReadonlyMap<string | undefined, Unit[]>;
  private readonly loading: Answers<string, Promise<void>> = new Map();
  /** All that is worked out about a snapshot is kept by its identity, so a cluster's is made once. */
  private readonly clusters: Answers<string, Promise<Snapshot>> = new Map();
  private readonly loaded = new Map<string, Output>();

  constructor(
    readonly repo: Repository,
    protected readonly builds: Builds,
    protected readonly deployment: Deployment,
  ) {
    this.units = deployment.units;
    this.hasDeployers = deployment.hasDeployers;
    this.byParent = groupBy(this.units, ({ deployer }) => deployer?.unit);
  }

  /** What `ws-shared.yaml` states about the unit's cluster. */
  environment(unit: Unit): Environment | undefined {
    return environmentOfUnit(this.repo.config, unit);
  }

  /** All that the unit's build reads. */
  inputs(unit: Unit): Inputs {
    return this.builds.inputs(unit);
  }

  /** Builds the units, through the cache. */
  async load(units: readonly Unit[]): Promise<void> {
    await allSettled(
      units.map((unit) =>
        once(this.loading, unit.id, async () => {
          const deployerFindings = deployerFindingsIn(this.deployment, unit.id);
          this.loaded.set(unit.id, await outputOf(this.builds, unit, deployerFindings));
        }),
      ),
    );
    this.repo.engine.store.prune(this.units.length);
  }

  get loadedUnits(): Unit[] {
    return [...this.loaded.keys()].map((id) => this.builds.unit(id));
  }

  /** The Secret values that the loaded units repeat elsewhere. Hide them in all that is shown. */
  get secrets(): string[] {
    return [...new Set([...this.loaded.values()].flatMap(({ secrets }) => secrets))];
  }

  /** A unit's output. The unit must have been loaded. */
  output({ id }: Pick<Unit, 'id'>): Output {
    const output = this.loaded.get(id);
    if (output === undefined) throw new Error(`${id} was not loaded`);
    return output;
  }

  /** The other units that the snapshots of these may read. */
  context(units: readonly Unit[]): Unit[] {
    const [given, keys] = [new Set(units), new Set(units.map((unit) => this.snapshotKey(unit)))];
    const reachesOut = units.some(
      (unit) => !unit.isDeployed && this.mayMention(unit, REFERS_TO_TRAEFIK),
    );
    return this.units.filter(
      (unit) =>
        !given.has(unit) &&
        (keys.has(this.snapshotKey(unit)) ||
          (reachesOut && this.mayMention(unit, TRAEFIK_OBJECTS))),
    );
  }

  /** The other units whose findings may change with these, which may be those of another commit. */
  related(units: readonly Unit[]): Unit[] {
    if (units.length === 0) return [];
    const [given, keys] = [
      new Set(units.map(({ id }) => id)),
      new Set(units.map((unit) => this.snapshotKey(unit))),
    ];
    return this.units.filter(
      (unit) =>
        !given.has(unit.id) &&
        (unit.isDeployed || this.mayMention(unit, ANY_BUT_CONFIG_MAPS)) &&
        (keys.has(this.snapshotKey(unit)) ||
          (!unit.isDeployed && this.mayMention(unit, REFERS_TO_TRAEFIK))),
    );
  }

  /**
   * One snapshot for each cluster that the units are in, the deployed ones first. It holds what they
   * are deployed with too, unless `context` is false.
   */
  async snapshots(units: readonly Unit[], { context = true } = {}): Promise<Snapshot[]> {
    await this.load(units);
    const keys = new Set(units.map((unit) => this.snapshotKey(unit)));
    const objects = units.flatMap((unit) => this.output(unit).resources);
    // Only pods refer to ConfigMaps.
    const hasPods = objects.some(({ resource }) => podTemplatePath(resource));
    const others = (context ? this.context(units) : []).filter(
      (unit) => unit.isDeployed || hasPods || this.mayMention(unit, ANY_BUT_CONFIG_MAPS),
    );
    await this.load(others);

    const all = [...units, ...others].sort((a, b) => compareText(a.id, b.id));
    // Only what is not deployed looks beyond its own snapshot.
    const elsewhere = units.every(({ isDeployed }) => isDeployed) ? undefined : this.elsewhere(all);
    const groups = [...groupBy(all, (unit) => this.snapshotKey(unit))].filter(([key]) =>
      keys.has(key),
    );
    const snapshots: Snapshot[] = [];
    for (const [, members] of groups) {
      const make = (): Promise<Snapshot> => this.snapshot(members, context, elsewhere);
      const key = JSON.stringify([context, members.map(({ id }) => id)]);
      snapshots.push(await (members[0].isDeployed ? once(this.clusters, key, make) : make()));
    }
    return snapshots.sort((a, b) => Number(b.isDeployed) - Number(a.isDeployed));
  }

  /** What the units hold of Traefik's objects and installations, wherever they are deployed. */
  private elsewhere(units: readonly Unit[]): Snapshot['elsewhere'] {
    const ofTraefik = <Part>(pick: (output: Output) => readonly Part[]): Part[] =>
      units.flatMap((unit) => {
        const found = pick(this.output(unit));
        return found.length > 0 && this.mayMention(unit, TRAEFIK_OBJECTS) ? found : [];
      });
    return {
      resources: units.flatMap((unit) => traefikObjectsIn(this.output(unit).resources)),
      installations: ofTraefik(({ resources }) => installationsIn(resources)),
      unseen: ofTraefik(({ unseen }) => unseen),
    };
  }

  /** Units with the same key are deployed together. */
  private snapshotKey(unit: Unit): string {
    const { isDeployed, destination, deployer, source, id } = unit;
    if (isDeployed) return `cluster ${destination.cluster}`;
    if (source.kind === 'manifest' && !this.byParent.has(id)) return 'manifests';
    if (destination.cluster !== null) return `environment ${destination.cluster}`;
    const parent = deployer && this.builds.units.get(deployer.unit);
    return parent ? this.snapshotKey(parent) : `overlay ${id}`;
  }

  /** Tells without a build that a unit's output cannot hold a word. In doubt, it may. */
  private mayMention(unit: Unit, pattern: RegExp): boolean {
    const inputs = this.inputs(unit);
    const isOpen =
      inputs.remotes.length > 0 ||
      inputs.volatile !== undefined ||
      (unit.source.kind === 'manifest' && !unit.isDeployed);
    return isOpen || this.repo.disk.mentions(inputs, pattern);
  }

  private async snapshot(
    members: [Unit, ...Unit[]],
    isWhole: boolean,
    elsewhere: Snapshot['elsewhere'],
  ): Promise<Snapshot> {
    const loaded = members.map((unit) => ({ unit, ...this.output(unit) }));
    const checked = await withSchemaFaults(loaded, this.builds);
    const [{ isDeployed, destination }] = members;
    const environment = this.environment(members[0]);
    const managed = members
      .filter(({ deployer }) => deployer)
      .flatMap((unit) => this.output(unit).resources);
    // What was applied by hand to start a cluster is taken over by the deployer that has it too.
    const adopted = new Set(managed.map(({ resource }) => resourceId(resource)));
    const objects = checked.flatMap(({ unit, resources: own }) => {
      return isDeployed && !unit.deployer
        ? own.filter(({ resource }) => !adopted.has(resourceId(resource)))
        : own;
    });
    const resources = withoutOverridden(withNamespaces(objects, destinationsOf(members)), members);
    return {
      cluster: destination.cluster,
      isDeployed: isDeployed && isWhole,
      units: members.map(({ id }) => id),
      resources,
      unseen: checked.flatMap(({ unit, unseen }) => [...this.output(unit).unseen, ...unseen]),
      ...(isDeployed
        ? { deployers: this.deployers(members, resources), digests: this.digests(members) }
        : { elsewhere }),
      environment,
      provided: [...providedEverywhere(this.repo.config), ...(environment?.provided ?? [])],
    };
  }

  /** Only those of namesakes, so that most edits to a workload leave the snapshot as it is. */
  private digests(members: readonly Unit[]): Snapshot['digests'] {
    const all = members.flatMap((unit) => {
      const { resources, digests } = this.output(unit);
      return resources.flatMap((object, index) => {
        const digest = digests[index];
        return digest ? { object, digest } : [];
      });
    });
    const shared = [...groupBy(all, ({ object }) => resourceId(object.resource)).values()]
      .filter((namesakes) => namesakes.length > 1)
      .flat();
    return Object.fromEntries(shared.map(({ object, digest }) => [digestKey(object), digest]));
  }

  /** The deployers of the cluster's units, and the deployers in it that deploy to other clusters. */
  private deployers(members: readonly Unit[], resources: readonly Deployed[]): UnitDeployer[] {
    const objects = new Map(resources.map((object) => [resourceId(object.resource), object]));
    const units = new Set([
      ...members,
      ...members.flatMap(({ id }) => this.byParent.get(id) ?? []),
    ]);
    return [...units].flatMap(({ id: unit, deployer, destination }) => {
      if (deployer === undefined) return [];
      const { id, tool, project, generated, remoteProject, createsNamespace, resource } = deployer;
      const object = objects.get(resourceId(resource));
      const createdNamespace = createsNamespace ? destination.namespace : undefined;
      return {
        unit,
        id,
        tool,
        project,
        application: generated ?? (tool === 'argocd' && !object ? resource : undefined),
        remoteProject,
        createdNamespace,
        object,
      };
    });
  }
}

import { cached, compareText, groupBy } from '@ws-shared/collections';
import { resourceId } from '@ws-shared/manifests';
import type { FieldPath } from '@ws-shared/problems';
import {
  podTemplatePath,
  type Deployed,
  type Snapshot,
  type Unseen,
} from '@ws-shared/routing/snapshot';
import {
  allSettled,
  Outputs,
  type Build,
  type Output,
  type UnitFinding,
} from './builds/outputs.js';
import type { Config, Environment } from './config/index.js';
import { findUnits, overlayUnit, type Deployment } from './deployers/units.js';
import type { Graph, Inputs } from './graph/index.js';
import type { Place } from './locate/locator.js';
import { readRepository, type Repository, type WorkspaceOptions } from './repository.js';
import { select, type Selection } from './selection.js';
import type { Unit, UnitObject } from './unit.js';

/** One deployment often serves a whole repository with these, whichever folder it is in. */
const TRAEFIK_OBJECTS = /traefik\.(?:io|containo\.us)\/v|\bMiddleware\b/;
const REFERS_TO_TRAEFIK = /middleware|traefik/i;
const ANY_BUT_CONFIG_MAPS =
  /\bkind["']?\s*:\s*["']?(?!ConfigMap\b|Kustomization\b|Component\b)[\w{]|secretGenerator/;

function environmentNamed(
  { environments }: Config,
  { destination }: Unit,
): Environment | undefined {
  return environments.find(({ name }) => name === destination.cluster);
}

/** The same unit in another commit has the same identity, although its id may differ. */
export function unitIdentity({ path, deployer, destination }: Unit): string {
  return deployer ? JSON.stringify([path, destination.cluster, deployer.id, deployer.field]) : path;
}

/** A repository as units, and the one place that says what is deployed together. */
export class Workspace {
  readonly root: string;
  readonly config: Config;
  readonly graph: Graph;
  /** Every unit, sorted by id. */
  readonly units: readonly Unit[];
  /** Its deployers say what each cluster runs, so that a unit that none reaches is not deployed. */
  readonly hasDeployers: boolean;
  private readonly loading = new Map<string, Promise<void>>();
  private readonly loaded = new Map<string, Output>();

  constructor(
    readonly repo: Repository,
    private readonly outputs: Outputs,
    private readonly deployment: Deployment,
  ) {
    this.root = repo.graph.root;
    this.config = repo.config;
    this.graph = repo.graph;
    this.units = deployment.units;
    this.hasDeployers = deployment.hasDeployers;
  }

  /** The folders of the repository's own kustomizations and components. */
  get folders(): readonly string[] {
    return this.deployment.folders;
  }

  unit(id: string): Unit {
    return this.outputs.unit(id);
  }

  /** A kustomization's folder as a unit of its own, whether or not a full run builds it. */
  overlay(folder: string): Unit {
    const known = this.outputs.units.get(folder);
    if (known?.source.kind === 'kustomize' && known.path === folder) return known;
    const unit = overlayUnit(this.repo, folder);
    if (known) unit.id = `${folder} (overlay)`;
    return cached(this.outputs.units, unit.id, () => unit);
  }

  async select(selection: Selection = {}): Promise<Unit[]> {
    const units = await select(this, selection);
    for (const unit of units) {
      const { id, source } = unit;
      this.outputs.units.set(id, unit);
      if (source.kind === 'manifest' && source.text !== undefined)
        this.outputs.locator.files.provide(id, source.text);
    }
    return units;
  }

  /** What `ws-shared.yaml` states about the unit's cluster. */
  environment(unit: Unit): Environment | undefined {
    return environmentNamed(this.config, unit);
  }

  /** All that the unit's build reads. */
  inputs(unit: Unit): Inputs {
    return this.outputs.inputs(unit);
  }

  /** The units whose output decides how this one is deployed, at any remove. */
  deciders(unit: Unit): Unit[] {
    return this.outputs.deciders(unit);
  }

  /** The files and folders that decide how the unit is deployed. */
  deployerInputs(unit: Unit): string[] {
    const deciders = this.deciders(unit);
    const read = deciders
      .map((one) => this.inputs(one))
      .flatMap(({ files, folders }) => [...files, ...folders]);
    const asked = [unit, ...deciders].flatMap(({ deployer }) => deployer?.reads.paths ?? []);
    return [...new Set([...read.map(({ path }) => path), ...asked])].sort();
  }

  /** All that decides the unit's result, besides the contents of its inputs. */
  fingerprint(unit: Unit): string {
    const { source, destination, deployer, isDeployed, hasVariables, doubt } = unit;
    const { project, createsNamespace } = deployer ?? {};
    const described = [
      source,
      destination,
      isDeployed,
      this.hasDeployers,
      hasVariables,
      doubt,
      project,
      createsNamespace,
    ];
    const isPlace = (key: string, value: unknown): boolean =>
      key === 'at' && Array.isArray((value as { field?: unknown } | null)?.field);
    return JSON.stringify(
      [described, this.outputs.builder.capabilities(unit)],
      (key, value: unknown) => (isPlace(key, value) ? undefined : value),
    );
  }

  /** Builds the units, through the cache. */
  async load(units: readonly Unit[]): Promise<void> {
    await allSettled(
      units.map((unit) =>
        cached(this.loading, unit.id, async () => {
          const [output, remarks] = await Promise.all([
            this.outputs.output(unit),
            this.remarks(unit),
          ]);
          output.findings.push(...remarks.findings);
          output.unseen.push(...remarks.unseen);
          this.loaded.set(unit.id, output);
        }),
      ),
    );
    if (this.outputs.builder.hasBuilt && this.repo.store.isEnabled)
      this.repo.store.prune(() => this.units.length);
  }

  /** Of a unit that was loaded. */
  output({ id }: Pick<Unit, 'id'>): Output {
    const output = this.loaded.get(id);
    if (output === undefined) throw new Error(`${id} was not loaded`);
    return output;
  }

  /** Each unit's whole output, by id and in the order given. It may hold Secrets, so it is built anew. */
  async fullOutput(units: readonly Unit[]): Promise<Map<string, Build>> {
    return new Map(
      await allSettled(
        units.map(async (unit) => [unit.id, await this.outputs.fullOutput(unit)] as const),
      ),
    );
  }

  /** Keeps a JSON value between runs, for as long as the unit and its deployers stay the same. */
  remember<Value>(unit: Unit, key: unknown, compute: () => Promise<Value>): Promise<Value> {
    return this.outputs.remember(unit, key, compute);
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
    const elsewhere = {
      resources: all
        .flatMap((unit) => this.output(unit).resources)
        .filter(({ resource }) => TRAEFIK_OBJECTS.test(resource.apiVersion)),
      unseen: all.flatMap((unit) =>
        this.output(unit).unseen.length > 0 && this.mayMention(unit, TRAEFIK_OBJECTS)
          ? this.output(unit).unseen
          : [],
      ),
    };
    const groups = [...groupBy(all, (unit) => this.snapshotKey(unit))].filter(([key]) =>
      keys.has(key),
    );
    return groups
      .map(([, members]) => this.snapshot(members, context, elsewhere))
      .sort((a, b) => Number(b.isDeployed) - Number(a.isDeployed));
  }

  /** The place that the user must edit. It falls back on the top of the unit's source. */
  locate({
    subject,
    path,
    part,
  }: {
    subject: UnitObject;
    path: FieldPath;
    part?: string | number;
  }): Promise<Place> {
    const { locator } = this.outputs;
    return locator.place(locator.trace(subject), part === undefined ? path : [...path, part]);
  }

  /** The deployer's id, and where it names the unit's source. */
  async deployedBy(unit: Unit): Promise<(Place & { resource: string }) | undefined> {
    const { deployer } = unit;
    if (deployer === undefined) return undefined;
    const { locator } = this.outputs;
    // All the deployers of a unit are found at once, so that a warm run reads one entry for them.
    const siblings = this.children().get(deployer.unit) ?? [unit];
    const fields = siblings.map((one) => [one.deployer?.id, one.deployer?.field]);
    const places = await cached(this.deployerPlaces, deployer.unit, () =>
      this.remember(this.unit(deployer.unit), ['deployers', fields], () =>
        Promise.all(
          siblings.map((one) =>
            locator.place(locator.field(one, { field: one.deployer?.field ?? [] })),
          ),
        ),
      ),
    );
    return { resource: deployer.id, ...(places[siblings.indexOf(unit)] as Place) };
  }

  /** The TLS Secrets that an entry of our chart expects from `certs`. Undefined for other objects. */
  selfSignedSecrets({ unit, resource }: UnitObject): string[] | undefined {
    return this.outputs.locator.origin(this.unit(unit), resource)?.selfSignedSecrets;
  }

  /** A file's text, or that of input that is not on disk, such as stdin. */
  textOf(file: string): string | undefined {
    return this.outputs.locator.files.text(file);
  }

  private readonly deployerPlaces = new Map<string, Promise<Place[]>>();
  private byParent?: Map<string | undefined, Unit[]>;

  private children(): Map<string | undefined, Unit[]> {
    return (this.byParent ??= groupBy(this.units, ({ deployer }) => deployer?.unit));
  }

  /** Units with the same key are deployed together. */
  private snapshotKey(unit: Unit): string {
    const { isDeployed, destination, deployer, source, id } = unit;
    if (isDeployed) return `cluster ${destination.cluster}`;
    if (source.kind === 'manifest' && !this.children().has(id)) return 'manifests';
    if (destination.cluster !== null) return `environment ${destination.cluster}`;
    const parent = deployer && this.outputs.units.get(deployer.unit);
    return parent ? this.snapshotKey(parent) : `overlay ${id}`;
  }

  /** Tells without a build that a unit's output cannot hold a word. In doubt, it may. */
  private mayMention(unit: Unit, pattern: RegExp): boolean {
    const inputs = this.inputs(unit);
    const isOpen =
      inputs.remotes.length > 0 || inputs.volatile !== undefined || unit.source.kind === 'manifest';
    return isOpen || this.repo.contents.mentions(inputs, pattern);
  }

  private snapshot(
    members: [Unit, ...Unit[]],
    isWhole: boolean,
    elsewhere: Snapshot['elsewhere'],
  ): Snapshot {
    const [{ isDeployed, destination }] = members;
    const environment = this.environment(members[0]);
    const deployed = members
      .filter(({ deployer }) => deployer)
      .flatMap((unit) => this.output(unit).resources);
    // What was applied by hand to start a cluster is taken over by the deployer that has it too.
    const adopted = new Set(deployed.map(({ resource }) => resourceId(resource)));
    const resources = members.flatMap((unit): Deployed[] =>
      this.output(unit).resources.filter(
        ({ resource }) => unit.deployer ?? !(isDeployed && adopted.has(resourceId(resource))),
      ),
    );
    return {
      cluster: destination.cluster,
      isDeployed: isDeployed && isWhole,
      units: members.map(({ id }) => id),
      resources,
      unseen: members.flatMap((unit) => this.output(unit).unseen),
      ...(!isDeployed && { elsewhere }),
      environment,
      provided: [...(this.config.provided ?? []), ...(environment?.provided ?? [])],
    };
  }

  /** What the deployers in a unit stand for besides units: their faults, and what they hide. */
  private async remarks(unit: Unit): Promise<{ findings: UnitFinding[]; unseen: Unseen[] }> {
    const remarks = this.deployment.remarks.get(unit) ?? [];
    const result: { findings: UnitFinding[]; unseen: Unseen[] } = { findings: [], unseen: [] };
    if (remarks.length === 0) return result;
    return this.remember(unit, ['remarks', unit.id, remarks], async () => {
      for (const { resource, unseen = [], problems = [] } of remarks) {
        const at = (path: FieldPath): Promise<Place> =>
          this.locate({ subject: { unit: unit.id, resource }, path });
        const id = resourceId(resource);
        for (const { field, ...rest } of unseen)
          result.unseen.push({ unit: unit.id, ...rest, ...(await at(field)) });
        for (const { path = [], ...problem } of problems) {
          const place =
            problem.file === undefined
              ? await at(path)
              : { file: problem.file, line: problem.line ?? 1 };
          result.findings.push({ rule: 'invalid-deployer', resource: id, ...problem, ...place });
          result.unseen.push({
            unit: unit.id,
            cause: 'generator',
            reason: `${id} does not work`,
            ...place,
          });
        }
      }
      return result;
    });
  }
}

/** Finds the repository's units. That builds those that hold deployers, through the cache. */
export async function openWorkspace(
  root: string,
  options: WorkspaceOptions = {},
): Promise<Workspace> {
  const repo = await readRepository(root, options);
  const outputs = new Outputs(repo, (unit) => environmentNamed(repo.config, unit));
  return new Workspace(repo, outputs, await findUnits(repo, outputs));
}

import { INGRESS_CHART } from '@ws-shared/layout';
import type { ReleaseValues } from './dead-values/find.js';
import { cached, groupBy } from '@ws-shared/collections';
import { resourceId } from '@ws-shared/manifests';
import type { FieldPath, SourceLine } from '@ws-shared/problems';
import type { Deployed } from '@ws-shared/routing/snapshot';
import { MissingProgram } from '@ws-shared/system';
import { Assembly } from './assembly.js';
import { wholeObjects } from './builds/applied.js';
import { allSettled, Builds } from './builds/builds.js';
import { fullOutput, secondOutput, type Build } from './builds/full-output.js';
import { isBuilt } from './builds/output.js';
import type { Config } from './config/index.js';
import {
  packDeployment,
  deployerFindingsIn,
  unpackDeployment,
  type PackedDeployment,
  type DeployerFindings,
  type SetAside,
} from './deployers/deployment.js';
import type { Edits } from './files/edited.js';
import type { Graph } from './graph/index.js';
import { overlayUnit } from './overlays.js';
import { readRepository, type WorkspaceOptions } from './repository.js';
import { namesOnlyManifests, select, type Selection } from './selection.js';
import type { Unit, UnitObject } from './unit.js';

/** A field of an object in a unit's output. */
interface ObjectPlace {
  subject: UnitObject;
  path: FieldPath;
  part?: string | number;
}

/** A unit keeps its identity from one commit to another, although its id may differ. */
export function unitIdentity({ path, deployer, destination }: Unit): string {
  return deployer ? JSON.stringify([path, destination.cluster, deployer.id, deployer.field]) : path;
}

/** A repository as units: what they are, what they depend on, and where their fields were written. */
export class Workspace extends Assembly {
  readonly root: string = this.repo.graph.root;
  readonly config: Config = this.repo.config;
  readonly graph: Graph = this.repo.graph;

  /** The folders of the repository's own kustomizations and components. */
  get folders(): readonly string[] {
    return this.deployment.folders;
  }

  /** Each guess from a name or a URL about what is deployed. */
  get setAside(): readonly SetAside[] {
    return this.deployment.setAside;
  }

  unit(id: string): Unit {
    return this.builds.unit(id);
  }

  /** A kustomization's folder as a unit of its own, whether or not a full run builds it. */
  overlay(folder: string): Unit {
    const known = this.builds.units.get(folder);
    if (known?.source.kind === 'kustomize' && known.path === folder) return known;
    const unit = { ...overlayUnit(this.repo, folder), id: known ? `${folder} (overlay)` : folder };
    return cached(this.builds.units, unit.id, () => unit);
  }

  async select(selection: Selection = {}): Promise<Unit[]> {
    const units = await select(this, selection);
    for (const unit of units) {
      const { id, source } = unit;
      this.builds.units.set(id, unit);
      if (source.kind === 'manifest' && source.text !== undefined)
        this.builds.locator.files.provide(id, source.text);
    }
    return units;
  }

  /** The units whose output decides how this one is deployed, at any remove. */
  deciders(unit: Unit): Unit[] {
    return this.builds.deciders(unit);
  }

  /** All that decides the unit's result, besides the contents of its inputs. */
  fingerprint(unit: Unit): string {
    return this.builds.fingerprint(unit) + this.hasDeployers;
  }

  /** What the deployers in the unit lead to. That may change although the unit's files do not. */
  deployersFingerprint(unit: Unit): string {
    return JSON.stringify([deployerFindingsIn(this.deployment, unit.id)]);
  }

  /** The problems of a deployer in a unit, and what of it was not checked. */
  findingsOn({ unit, resource }: UnitObject): DeployerFindings | undefined {
    const id = resourceId(resource);
    return deployerFindingsIn(this.deployment, unit)?.find(
      (one) => resourceId(one.resource) === id,
    );
  }

  /** Each unit's whole output, by id and in the order given. */
  async fullOutput(units: readonly Unit[]): Promise<Map<string, Build>> {
    return new Map(
      await allSettled(
        units.map(async (unit) => [unit.id, await fullOutput(this.builds, unit)] as const),
      ),
    );
  }

  /** The unit's whole output from a second render. Undefined if that is the same as the first. */
  secondOutput(unit: Unit): Promise<string | undefined> {
    return secondOutput(this.builds, unit);
  }

  /** The objects of a unit's `output`, in its order and whole. Ask inside a query, under that output's key. */
  wholeObjects(unit: Unit): Promise<Deployed[]> {
    return wholeObjects(this.builds, unit);
  }

  /** A CRD of a snapshot, with the schemas that snapshots drop. */
  withSchemas({ unit, resource }: UnitObject): Promise<UnitObject['resource'] | undefined> {
    const { crdDigest } = this.output({ id: unit });
    return this.builds.objects.crd(this.unit(unit), crdDigest, resource.metadata?.name ?? '');
  }

  /** The lines that the user must edit, in the order given. Each falls back on its unit's top. */
  async locateAll(fields: readonly ObjectPlace[]): Promise<SourceLine[]> {
    const { locator } = this.builds;
    const lines = new Map<ObjectPlace, SourceLine | undefined>();
    // Finding a line parses its unit's sources, so a unit's lines are one query.
    for (const [id, own] of groupBy(fields, ({ subject }) => subject.unit)) {
      const asked = own.map(({ subject: { resource }, path, part }) => ({
        resource,
        path: part === undefined ? path : [...path, part],
      }));
      const found = await this.builds.query('lines', this.unit(id), asked, () =>
        Promise.all(
          asked.map(({ resource, path }) =>
            locator.place(locator.trace({ unit: id, resource }), path),
          ),
        ),
      );
      own.forEach((field, index) => lines.set(field, found[index]));
    }
    return fields.map((field) => lines.get(field) as SourceLine);
  }

  async locate(field: ObjectPlace): Promise<SourceLine> {
    return (await this.locateAll([field]))[0] as SourceLine;
  }

  /** The deployer's id, and where it names the unit's source. */
  async deployedBy({ deployer }: Unit): Promise<(SourceLine & { resource: string }) | undefined> {
    const line = deployer && (await this.locate({ subject: deployer, path: deployer.field }));
    return line && { resource: deployer.id, ...line };
  }

  /**
   * The repository as some edits would leave it. It shares this one's remote input, and each result
   * that the edits do not reach.
   */
  edited(edits: Edits, options: WorkspaceOptions = {}): Promise<Workspace> {
    const { engine, fetcher, config, options: own } = this.repo;
    return open(this.root, {
      ...own,
      config,
      fetcher,
      engine: engine.withEdits(edits),
      ...options,
    });
  }

  /** The TLS Secrets that an entry of our chart expects from `certs`. Undefined for other objects. */
  selfSignedSecrets({ unit, resource }: UnitObject): string[] | undefined {
    return this.builds.locator.origin(this.unit(unit), resource)?.selfSignedSecrets;
  }

  /**
   * The values of the unit's releases that do nothing. Without `isThorough`, only the misspelt ones.
   * A file that another chart reads too is left out, since its keys may be meant for that chart.
   */
  async deadValues(unit: Unit, isThorough: boolean): Promise<ReleaseValues[]> {
    const { repo, builds } = this;
    const inputs = this.inputs(unit);
    if (inputs.charts.every((name) => name === INGRESS_CHART)) return [];
    await this.load([unit]);
    if (!isBuilt(this.output(unit))) return [];
    const { key } = this.output(unit);
    const releases = await builds.query('dead values', unit, [key, isThorough], async () => {
      const { findDeadValues } = await import('./dead-values/find.js');
      const { plan } = await builds.builder.recipe(unit);
      const [capabilities, { locator }] = [builds.capabilities(unit), builds];
      const context = { repo, unit, inputs, capabilities, locator };
      return findDeadValues(context, plan, isThorough, builds.builder.limit);
    });
    if (releases.every(({ dead }) => dead.length === 0)) return releases;
    const { isShared } = await import('./dead-values/shared.js');
    return releases.map((release) => ({
      ...release,
      dead: release.dead.filter(({ file }) => !isShared(builds, this.units, file)),
    }));
  }

  /** The git URLs and revisions in `objects` that are not in `before`, and that the clone does not know. */
  async unknownSources<Subject extends UnitObject>(
    objects: readonly Subject[],
    before: Iterable<UnitObject['resource']>,
  ): Promise<{ subject: Subject; path: FieldPath; message: string }[]> {
    const { unknownSources } = await import('./deployers/changed-sources.js');
    return unknownSources(this.repo, objects, before);
  }

  /** The files that git tracks and a sparse checkout leaves out. */
  filesNotCheckedOut(): Promise<string[]> {
    return this.repo.engine.observer.ask('filesNotCheckedOut');
  }

  /** Whether the shared submodule is checked out, and is not as its pin has it. */
  differsFromPin(): Promise<boolean> {
    return this.repo.engine.observer.ask('differsFromPin');
  }

  /** A file's text, or that of input that is not on disk, such as stdin. */
  textOf(file: string): string | undefined {
    return this.builds.locator.files.text(file);
  }
}

async function open(root: string, options: WorkspaceOptions): Promise<Workspace> {
  const repo = await readRepository(root, options);
  const builds = new Builds(repo);
  const findAll = async (): Promise<PackedDeployment> =>
    packDeployment(await (await import('./deployers/units.js')).findUnits(repo, builds));
  const deployment = unpackDeployment(
    await repo.query('units', options.followDeployers !== false, findAll),
  );
  builds.setPeers(deployment.units.filter((unit) => unit.isDeployed || !deployment.hasDeployers));
  for (const unit of [...deployment.units, ...deployment.leadingRoots])
    builds.units.set(unit.id, unit);
  return new Workspace(repo, builds, deployment);
}

/**
 * Finds the repository's units. That builds those that hold deployers, through the cache. If `paths`
 * are all that will be selected and are plain manifests, it needs neither kustomize nor Helm.
 */
export async function openWorkspace(
  root: string,
  options: WorkspaceOptions = {},
): Promise<Workspace> {
  const { paths = [] } = options;
  const plain = (): Promise<Workspace> => open(root, { ...options, followDeployers: false });
  if (paths.length === 0) return open(root, options);
  if (paths.every((path) => path === '-')) return plain();
  try {
    return await open(root, options);
  } catch (error) {
    if (!(error instanceof MissingProgram)) throw error;
    const workspace = await plain();
    if (!(await namesOnlyManifests(workspace, options))) throw error;
    return workspace;
  }
}

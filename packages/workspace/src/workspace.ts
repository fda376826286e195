import { cached } from '@ws-shared/collections';
import type { FieldPath, SourceLine } from '@ws-shared/problems';
import { MissingProgram } from '@ws-shared/system';
import { Assembly, environmentOfUnit } from './assembly.js';
import { allSettled, Outputs, type Build } from './builds/outputs.js';
import { keepDeployment, recallDeployment } from './cache/deployment.js';
import { Places } from './cache/places.js';
import type { Config } from './config/index.js';
import type { SetAside } from './deployers/deployment.js';
import type { Graph } from './graph/index.js';
import { overlayUnit } from './overlays.js';
import { readRepository, type WorkspaceOptions } from './repository.js';
import { namesOnlyManifests, select, type Selection } from './selection.js';
import type { Unit, UnitObject } from './unit.js';

/** The same unit in another commit has the same identity, although its id may differ. */
export function unitIdentity({ path, deployer, destination }: Unit): string {
  return deployer ? JSON.stringify([path, destination.cluster, deployer.id, deployer.field]) : path;
}

/** A repository as units: what they are, what they depend on, and where their fields were written. */
export class Workspace extends Assembly {
  readonly root: string = this.repo.graph.root;
  readonly config: Config = this.repo.config;
  readonly graph: Graph = this.repo.graph;
  private readonly places = new Places(this.repo, this.outputs);
  private readonly deployerPlaces = new Map<string, Promise<Map<Unit, SourceLine>>>();

  /** The folders of the repository's own kustomizations and components. */
  get folders(): readonly string[] {
    return this.deployment.folders;
  }

  /** Each guess from a name or a URL about what is deployed. */
  get setAside(): readonly SetAside[] {
    return this.deployment.setAside;
  }

  unit(id: string): Unit {
    return this.outputs.unit(id);
  }

  /** A kustomization's folder as a unit of its own, whether or not a full run builds it. */
  overlay(folder: string): Unit {
    const known = this.outputs.units.get(folder);
    if (known?.source.kind === 'kustomize' && known.path === folder) return known;
    const unit = { ...overlayUnit(this.repo, folder), id: known ? `${folder} (overlay)` : folder };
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

  /** The place that the user must edit. It falls back on the top of the unit's source. */
  locate({
    subject,
    path,
    part,
  }: {
    subject: UnitObject;
    path: FieldPath;
    part?: string | number;
  }): Promise<SourceLine> {
    return this.places.find(subject, part === undefined ? path : [...path, part]);
  }

  /** The deployer's id, and where it names the unit's source. */
  async deployedBy(unit: Unit): Promise<(SourceLine & { resource: string }) | undefined> {
    const { deployer } = unit;
    if (deployer === undefined) return undefined;
    const { locator } = this.outputs;
    // All the deployers of a unit are found at once, so that a warm run reads one entry for them.
    const places = await cached(this.deployerPlaces, deployer.unit, async () => {
      const siblings = this.byParent.get(deployer.unit) ?? [unit];
      const fields = siblings.map((one) => [one.deployer?.id, one.deployer?.field]);
      const found = await this.remember(this.unit(deployer.unit), ['deployers', fields], () =>
        Promise.all(
          siblings.map((one) =>
            locator.place(locator.field(one, { field: one.deployer?.field ?? [] })),
          ),
        ),
      );
      return new Map(siblings.map((one, index) => [one, found[index] as SourceLine]));
    });
    return { resource: deployer.id, ...(places.get(unit) as SourceLine) };
  }

  /** The TLS Secrets that an entry of our chart expects from `certs`. Undefined for other objects. */
  selfSignedSecrets({ unit, resource }: UnitObject): string[] | undefined {
    return this.outputs.locator.origin(this.unit(unit), resource)?.selfSignedSecrets;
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
    return this.repo.memory.observer.ask('filesNotCheckedOut', this.root);
  }

  /** Whether the shared submodule is checked out, and is not as its pin has it. */
  differsFromPin(): Promise<boolean> {
    return this.repo.memory.observer.ask('differsFromPin', this.root);
  }

  /** A file's text, or that of input that is not on disk, such as stdin. */
  textOf(file: string): string | undefined {
    return this.outputs.locator.files.text(file);
  }
}

async function open(root: string, options: WorkspaceOptions): Promise<Workspace> {
  const repo = await readRepository(root, options);
  const outputs = new Outputs(repo, (unit) => environmentOfUnit(repo.config, unit));
  let deployment = await recallDeployment(repo);
  if (deployment === undefined) {
    const { findUnits } = await import('./deployers/units.js');
    deployment = await findUnits(repo, outputs);
    keepDeployment(repo, deployment);
    repo.contents.saveFacts();
  }
  for (const unit of [...deployment.units, ...deployment.leadingRoots])
    outputs.units.set(unit.id, unit);
  return new Workspace(repo, outputs, deployment);
}

/**
 * Finds the repository's units. That builds those that hold deployers, through the cache. If `paths`
 * are all that will be selected and are plain manifests, it needs neither kustomize nor Helm.
 */
export async function openWorkspace(
  root: string,
  options: WorkspaceOptions & Pick<Selection, 'paths' | 'cwd'> = {},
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

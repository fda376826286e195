import { memoized } from '@ws-shared/collections';
import { environmentOfUnit } from '../config/environments.js';
import { onceFor } from '../engine/reads.js';
import { digest, digestOf } from '../files/content.js';
import type { Inputs } from '../graph/index.js';
import { SourceFiles } from '../locate/files.js';
import { Locator } from '../locate/locator.js';
import type { Repository } from '../repository.js';
import type { Capabilities, ObjectField, Source, Unit, UnitObject } from '../unit.js';
import { Builder } from './builder.js';
import { capabilityFinder } from './capabilities.js';
import { BuiltObjects } from './objects.js';

/** Waits for all before it throws, so that no build reads the files any more. */
export async function allSettled<Result>(steps: readonly Promise<Result>[]): Promise<Result[]> {
  await Promise.allSettled(steps);
  return Promise.all(steps);
}

/** A digest of a source without where its parts were written, and those places. */
const splitSource = memoized((source: Source): { content: string; places: ObjectField[] } => {
  if (source.kind !== 'helm') return { content: digestOf(source), places: [] };
  const { values, parameters = [] } = source;
  const parts = [...values, ...parameters];
  const unplaced = parts.map((part) => ({ ...part, at: undefined }));
  const content = digestOf({ ...source, values: unplaced, parameters: undefined });
  return { content, places: parts.map(({ at }) => at ?? { field: [] }) };
});

/** The units of one state of a repository, and all that building them needs. */
export class Builds {
  readonly locator: Locator;
  readonly builder: Builder;
  readonly objects: BuiltObjects;
  /** Every unit by its id, those too that only lead to others. */
  readonly units = new Map<string, Unit>();
  /** What a unit's charts are told about its cluster. A query that uses it has it in its key. */
  capabilities: (unit: Unit) => Capabilities = () => ({});

  constructor(readonly repo: Repository) {
    this.locator = new Locator(
      new SourceFiles(repo.disk),
      (id) => this.unit(id),
      (unit) => this.inputs(unit),
    );
    this.builder = new Builder(repo, this.locator, this);
    this.objects = new BuiltObjects(repo, this.builder, this.locator);
  }

  /** Names the units whose files show which APIs a cluster serves. They grow while deployers are followed. */
  setPeers(peers: readonly Unit[]): void {
    const { disk, config } = this.repo;
    const find = capabilityFinder(disk, peers, (unit) => this.inputs(unit));
    this.capabilities = (unit) => find(unit, environmentOfUnit(config, unit));
  }

  unit(id: string): Unit {
    const unit = this.units.get(id);
    if (unit === undefined) throw new Error(`there is no unit ${id}`);
    return unit;
  }

  inputs(unit: Unit): Inputs {
    return this.builder.inputs(unit);
  }

  /** The units that decide how this one is deployed, at any remove. */
  deciders(unit: Unit): Unit[] {
    const found = new Set([unit]);
    for (const { deployer } of found) {
      for (const id of deployer ? [deployer.unit, ...deployer.reads.units] : [])
        found.add(this.unit(id));
    }
    return [...found].slice(1);
  }

  /** All that decides the unit's result, besides the contents of its inputs and where its fields were written. */
  readonly fingerprint = onceFor((unit: Unit): string => {
    const { source, destination, deployer, isDeployed, hasVariables, doubt } = unit;
    const { project, remoteProject, createsNamespace, syncOptions } = deployer ?? {};
    const { kubeVersion, apiVersions } = this.capabilities(unit);
    return JSON.stringify([
      [splitSource(source).content, destination, isDeployed, hasVariables, doubt],
      [project, remoteProject && digestOf(remoteProject), createsNamespace, syncOptions],
      [kubeVersion, apiVersions && digestOf(apiVersions)],
    ]);
  });

  /** All but files that decides where the unit's fields were written. It holds no id, since a draft's differs. */
  readonly placement = memoized((unit: Unit): string => {
    const { source, destination, deployer, doubt } = unit;
    const { content, places } = splitSource(source);
    const described = places.map(({ object, field }) => [field, object && this.describe(object)]);
    const holder = deployer && [deployer.id, deployer.field, this.describe(deployer)];
    return digest(JSON.stringify([content, described, destination.namespace, doubt, holder]));
  });

  private describe({ unit, resource }: UnitObject): string[] {
    const holder = this.units.get(unit);
    return [holder ? this.placement(holder) : unit, digestOf(resource)];
  }

  /** A query about a unit, whose result may point into the unit's files and its deployers'. */
  query<Value>(
    name: string,
    unit: Unit,
    key: unknown,
    work: () => Value | Promise<Value>,
  ): Promise<Value> {
    return this.repo.query(name, [this.placement(unit), key], work);
  }
}

// What following the deployers gives, and the form in which it is stored.
import { cached } from '@ws-shared/collections';
import type { Resource } from '@ws-shared/manifests';
import type { Deployer, Unit } from '../unit.js';
import type { Reading } from './reader.js';

/** What a deployer stands for besides units: its problems, and what of it was not checked. */
export interface DeployerFindings extends Readonly<Pick<Reading, 'unseen' | 'problems'>> {
  readonly resource: Resource;
}

/** A guess from a name about what is deployed. */
export interface SetAside {
  /** A file, a folder, or the URL of a repository that looks like this one. */
  readonly path: string;
  /** A clause that says what was guessed, and which setting overrules it. */
  readonly reason: string;
}

/**
 * All of a repository's units, and what its deployers say besides. It is plain data that never
 * changes. The units of one deployer share its object, so store it through `packDeployment`.
 */
export interface Deployment {
  /** Sorted by id. */
  readonly units: readonly Unit[];
  /**
   * The units that are not checked themselves, but that a deployer in `units` was read from. Most
   * are roots that deploy themselves again. No id is in both lists.
   */
  readonly leadingRoots: readonly Unit[];
  /** The folders of the repository's own kustomizations and components. */
  readonly folders: readonly string[];
  /** Its deployers deploy files of its own, and so say what each cluster runs. */
  readonly hasDeployers: boolean;
  /** By the id of the unit that holds the deployers. Read it with `deployerFindingsIn`. */
  readonly deployerFindings: Readonly<Record<string, readonly DeployerFindings[]>>;
  /** Sorted by path. */
  readonly setAside: readonly SetAside[];
}

/** A unit's id is a path, which may be a word such as `constructor`. */
export function deployerFindingsIn(
  { deployerFindings }: Deployment,
  id: string,
): readonly DeployerFindings[] | undefined {
  return Object.hasOwn(deployerFindings, id) ? deployerFindings[id] : undefined;
}

type Indexed<Whole, Key extends keyof Whole> = Omit<Whole, Key> & Record<Key, number>;
type PackedUnit = Omit<Unit, 'deployer'> & { deployer?: Indexed<Deployer, 'resource' | 'reads'> };

/** A deployment whose JSON holds each deployer's object and reads once. Numbers are indexes. */
export interface PackedDeployment extends Omit<
  Deployment,
  'units' | 'leadingRoots' | 'deployerFindings'
> {
  resources: Resource[];
  reads: Deployer['reads'][];
  units: PackedUnit[];
  leadingRoots: PackedUnit[];
  deployerFindings: [id: string, findings: Indexed<DeployerFindings, 'resource'>[]][];
}

export function packDeployment(deployment: Deployment): PackedDeployment {
  const [resources, reads] = [new Map<Resource, number>(), new Map<Deployer['reads'], number>()];
  const indexOf = (resource: Resource): number => cached(resources, resource, () => resources.size);
  const pack = ({ deployer, ...unit }: Unit): PackedUnit => ({
    ...unit,
    deployer: deployer && {
      ...deployer,
      resource: indexOf(deployer.resource),
      reads: cached(reads, deployer.reads, () => reads.size),
    },
  });
  return {
    ...deployment,
    units: deployment.units.map(pack),
    leadingRoots: deployment.leadingRoots.map(pack),
    deployerFindings: Object.entries(deployment.deployerFindings).map(([id, findings]) => [
      id,
      findings.map((found) => ({ ...found, resource: indexOf(found.resource) })),
    ]),
    resources: [...resources.keys()],
    reads: [...reads.keys()],
  };
}

export function unpackDeployment({ resources, reads, ...packed }: PackedDeployment): Deployment {
  const resourceAt = (index: number): Resource => resources[index] as Resource;
  const unpack = ({ deployer, ...unit }: PackedUnit): Unit => ({
    ...unit,
    ...(deployer && {
      deployer: {
        ...deployer,
        resource: resourceAt(deployer.resource),
        reads: reads[deployer.reads] as Deployer['reads'],
      },
    }),
  });
  return {
    ...packed,
    units: packed.units.map(unpack),
    leadingRoots: packed.leadingRoots.map(unpack),
    deployerFindings: Object.fromEntries(
      packed.deployerFindings.map(([id, findings]) => [
        id,
        findings.map((found) => ({ ...found, resource: resourceAt(found.resource) })),
      ]),
    ),
  };
}

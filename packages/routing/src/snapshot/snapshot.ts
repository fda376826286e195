import type { EnvironmentValues } from '@ws-shared/core';
import { resourceId, type Resource } from '@ws-shared/manifests';
import type { SourceLine } from '@ws-shared/problems';
import type { TraefikSettings } from '../settings/stated.js';
import type { Traefik } from '../traefik/traefik.js';
import type { Deployed } from './deployed.js';

/** A Helm release that was not rendered. */
export interface Release {
  name: string;
  /** The chart's name, and its version or range. */
  chart: string;
  version?: string;
  /** The user's values, merged, without the chart's own. */
  values: unknown;
  /** Some of its values could not be read. */
  isPartial?: true;
}

/** A part of a cluster that was not checked, because we do not have its objects. The line names it. */
export interface Unseen extends SourceLine {
  unit: string;
  cause: 'chart' | 'build-failed' | 'skipped' | 'partial' | 'generator' | 'other-repository';
  /** A clause that stands alone, such as "the chart grafana was not rendered". */
  reason: string;
  /** Where its objects go, unless they name another namespace. */
  namespace?: string;
  /**
   * The words that its files spell (see `wordsIn`), with its release's name. Missing when its
   * files are not here at all.
   */
  names?: string[];
  /** It can hold only these kinds, as a generator of Secrets does. */
  kinds?: string[];
  /** It includes a remote base or a chart, and so holds names that its files do not spell. */
  hasRemoteInput?: boolean;
  /** The addresses of its remote manifests and bases, if those are all of its remote input. */
  remotes?: string[];
  /** The hosts in the values of a chart that was not rendered. */
  declared?: (SourceLine & { host: string })[];
  /** The release, if the part is Traefik's chart, whose values hold its settings. */
  release?: Release;
  /** It installs a Traefik, of whose settings nothing is known. */
  hidesTraefik?: true;
}

/** What deploys a unit. */
export interface UnitDeployer {
  unit: string;
  /** The deployer's id, such as `Application/argocd/shop`. Several units may share one. */
  id: string;
  tool: 'argocd' | 'flux' | 'k3s';
  /**
   * The deployer's object, or the ApplicationSet that generates it. Missing if that is in another
   * cluster.
   */
  object?: Deployed;
  /** Argo CD's project. */
  project?: string;
  /** The Application, if it is in another cluster, or an outline of it if it is generated. */
  application?: Resource;
  /** Its AppProject, if that is in another cluster. */
  remoteProject?: Resource;
  createdNamespace?: string;
}

/** Objects that the cluster has although no unit shows them. `*` in a name matches any text. */
export interface Provided {
  kind: string;
  name: string;
  /** Missing for every namespace. */
  namespace?: string | null;
}

/** What `ws-shared.yaml` states about an environment. */
export interface EnvironmentSettings extends TraefikSettings {
  name: string;
  values: EnvironmentValues;
  kubeVersion?: string | null;
  /** Nobody declared this environment, so it binds only the units that take their values from it. */
  builtIn?: boolean;
}

/**
 * What is deployed together, as plain data. Lookups are indexed by the identity of the snapshot and
 * of its lists, so neither may change once it has been read.
 */
export interface Snapshot {
  /** The environment's name; null outside any. */
  cluster: string | null;
  /**
   * Deployers show that these units are all that the repository gives the cluster. False for
   * overlays that nothing here deploys, and for every snapshot of a repository without deployers.
   */
  isDeployed: boolean;
  /** The ids of its units, those without resources included. */
  units: readonly string[];
  resources: readonly Deployed[];
  unseen: readonly Unseen[];
  /**
   * When it is not deployed: the rest of the repository, which may be in the same cluster. Only
   * Middlewares and the like are looked for there. Give every snapshot the same object; it may
   * include the snapshot's own units.
   */
  elsewhere?: {
    resources: readonly Deployed[];
    unseen: readonly Unseen[];
    /** The objects from which the settings of the repository's Traefiks are read. */
    installations?: readonly Deployed[];
  };
  /** When it is deployed: the deployers of its units, and the ones that it holds for other clusters. */
  deployers?: readonly UnitDeployer[];
  /** Digests of the objects that several units hold, by `digestKey`. They cover what is not kept. */
  digests?: Readonly<Record<string, string>>;
  environment?: EnvironmentSettings;
  /** The entries of `provided` in `ws-shared.yaml`, for this environment and for every environment. */
  provided?: readonly Provided[];
  /**
   * Traefiks to use in place of the ones that `traefiksOf` would find in the units and the
   * environment.
   */
  controllers?: readonly Traefik[];
  /** The snapshot of this cluster at `--base`. */
  before?: Snapshot;
}

export function digestKey({ unit, resource }: Deployed): string {
  return `${resourceId(resource)} ${unit}`;
}

/** A snapshot of objects that are applied together, outside any repository. */
export function snapshotOf(resources: readonly Resource[], rest: Partial<Snapshot> = {}): Snapshot {
  const unit = 'cluster';
  return {
    cluster: rest.environment?.name ?? null,
    isDeployed: false,
    units: [unit],
    resources: resources.map((resource) => ({ resource, unit })),
    unseen: [],
    ...rest,
  };
}

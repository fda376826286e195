// Everything here is plain data, and every path is relative to the repository root.
import type { Resource } from '@ws-shared/manifests';
import type { FieldPath } from '@ws-shared/problems';

/** The one reason to skip that the user asks for. */
export const SKIPPED_OFFLINE = 'it has remote input, and this run is offline';

/** An object in the output of a unit. */
export interface UnitObject {
  unit: string;
  resource: Resource;
}

/** A field of the unit's deployer, or of another object such as a ConfigMap with values. */
export interface ObjectField {
  object?: UnitObject;
  field: FieldPath;
}

/**
 * Keys of a kustomization that a deployer adds before it builds. Text replaces, maps merge and lists
 * are appended, but an item of `images` or `replicas` replaces the one of the same name.
 */
export interface KustomizationEdits {
  /** With these, the folder needs no kustomization of its own. They start at the folder. */
  resources?: string[];
  components?: string[];
  namespace?: string;
  namePrefix?: string;
  nameSuffix?: string;
  patches?: unknown[];
  images?: { name: string; newName?: string; newTag?: string; digest?: string }[];
  replicas?: { name: string; count: number }[];
  labels?: unknown[];
  commonLabels?: Record<string, string>;
  commonAnnotations?: Record<string, string>;
}

/** What charts see in `.Capabilities`. Without them, they see what is known of the cluster. */
export interface Capabilities {
  kubeVersion?: string;
  apiVersions?: string[];
}

/** What Flux does to the output of a build. */
export interface PostBuild {
  /**
   * The weakest first: values, of which only the cluster knows a null one, or a ConfigMap or Secret
   * that no other unit holds. The cluster may add to values that are partial.
   */
  variables?: (
    | { values: Record<string, string | null>; isPartial?: boolean }
    | { kind: string; name: string; namespace?: string }
  )[];
  /** Expressions are filled in even if there is no variable. */
  isAlways?: boolean;
  labels?: Record<string, string>;
  annotations?: Record<string, string>;
}

/** What decides which files of a repository Flux has. */
export interface Artifact {
  /** The repository's folder. */
  root: string;
  /** The source's own ignore rules. Missing if no unit shows the source. */
  ignore?: string;
  /** The beginnings of the paths that are checked out, from `root`. */
  sparseCheckout?: string[];
  /** The folders that an ArtifactGenerator copies. */
  copied?: string[];
}

export interface KustomizeSource extends Capabilities {
  kind: 'kustomize';
  path: string;
  edits?: KustomizationEdits;
  /** The map in the deployer that holds `patches`, for finding their lines. */
  editsAt?: FieldPath;
  /** Without it, the flags come from `ws-shared.yaml`. */
  options?: {
    enableHelm: boolean;
    loadRestrictor: 'LoadRestrictionsNone' | 'LoadRestrictionsRootOnly';
  };
  /** Where a `helmCharts` entry without a namespace is rendered. Default: `default`. */
  helmNamespace?: string;
  /** The submodules that Flux does not fetch, for want of `recurseSubmodules`. */
  unfetchedSubmodules?: string[];
  artifact?: Artifact;
  postBuild?: PostBuild;
}

export interface RemoteChart {
  /** A chart repository's URL, or `oci://` and the path that the chart lies under. */
  repository: string;
  name: string;
  /** An exact version, a range or a digest (`sha256:…`). Without it, the latest. */
  version?: string;
}

export type Chart =
  | { path: string }
  | RemoteChart
  /** It cannot be rendered, but its values still declare hosts. The reason is a clause. */
  | { name: string; unavailable: string };

export type HelmValues =
  | { file: string; isOptional?: boolean; at?: ObjectField }
  /** The field holds them as a map or as YAML text. */
  | { values: unknown; at: ObjectField };

export interface HelmParameter {
  flag: 'set' | 'set-string' | 'set-file' | 'set-literal';
  name: string;
  /** As Helm takes it, so commas are escaped. For `set-file`, the file's path. */
  value: string;
  at: ObjectField;
}

export interface HelmSource extends Capabilities {
  kind: 'helm';
  chart: Chart;
  releaseName: string;
  namespace?: string;
  /** The weakest first. */
  values: HelmValues[];
  parameters?: HelmParameter[];
  /** Flux's, which replace the chart's `values.yaml`. The ones in the repository are among `values`. */
  valuesFiles?: { inChart: string[]; isOptional: boolean };
  skipCrds?: boolean;
  skipTests?: boolean;
  skipSchemaValidation?: boolean;
  /** kustomize applies each to the chart's output, in turn. */
  postRenderers?: KustomizationEdits[];
  postBuild?: PostBuild;
}

/** The manifests in a folder, as Argo CD reads them. */
export interface DirectorySource {
  kind: 'directory';
  path: string;
  recurse?: boolean;
  include?: string;
  exclude?: string;
}

/** One file that is applied by hand or named on the command line. */
export interface ManifestSource {
  kind: 'manifest';
  path: string;
  /** For input that is not a file on disk, such as stdin. */
  text?: string;
}

/** The objects that a deployer makes from templates of its own, each with the field of its template. */
export interface GeneratedSource {
  kind: 'generated';
  objects: { resource: Resource; field: FieldPath }[];
}

export type Source =
  KustomizeSource | HelmSource | DirectorySource | ManifestSource | GeneratedSource;

/** The object that deploys a unit. For a generated Application it is the ApplicationSet. */
export interface Deployer extends Readonly<UnitObject> {
  readonly tool: 'argocd' | 'flux' | 'k3s';
  /** As `resourceId` gives it. For a generated Application it is that Application's. */
  readonly id: string;
  /** The field of `resource` that names the source. */
  readonly field: FieldPath;
  /** Argo CD's project. */
  readonly project?: string;
  /** Its AppProject, if it deploys to another cluster. */
  readonly remoteProject?: Resource;
  /** It creates the destination's namespace. */
  readonly createsNamespace?: boolean;
  /** The sync options of Argo CD's Application, a generated one too. */
  readonly syncOptions?: readonly string[];
  /** The Application that an ApplicationSet generates, without the settings of its sources. */
  readonly generated?: Resource;
  /** The files and folders, and the other units, that were read to describe the unit. */
  readonly reads: { readonly paths: readonly string[]; readonly units: readonly string[] };
}

/** One thing that is deployed, or could be. A folder may be several units. It never changes. */
export interface Unit {
  /** Unique. It is `path`, unless several units share that. */
  readonly id: string;
  /** Its folder or file. For a remote chart it is its deployer's id. */
  readonly path: string;
  readonly source: Readonly<Source>;
  /** `cluster` is the environment's name. `namespace` is given to objects that have none. */
  readonly destination: { readonly cluster: string | null; readonly namespace?: string };
  /** Missing for a root, and for an overlay that nothing here deploys. */
  readonly deployer?: Deployer;
  /** It is a root or is reached from one. Never true in a repository without deployers. */
  readonly isDeployed: boolean;
  /** A `${VARIABLE}` in its output is filled in later, with a value that we do not know. */
  readonly hasVariables?: boolean;
  /** Its source holds a Secret's value. */
  readonly holdsSecrets?: boolean;
  /** The values of the Secrets that its deployers read, if it does. */
  readonly secrets?: readonly string[];
  /**
   * Why the output may differ from what we build, as a clause: values that we could not read, or a
   * plugin that builds it. It is then partial, and a failure to build it is no error.
   */
  readonly doubt?: string;
}

/** The default namespace of each unit that has a deployer, as `withNamespaces` takes them. */
export function destinationsOf(units: readonly Unit[]): Map<string, string | undefined> {
  return new Map(
    units
      .filter(({ deployer }) => deployer)
      .map(({ id, destination }) => [id, destination.namespace]),
  );
}

// The published promise. It imports nothing, so that the declarations stand alone. The compiler
// holds the inner packages to it, and a test finds a field that it lacks.

/** A Kubernetes object. */
export interface Resource {
  apiVersion: string;
  kind: string;
  metadata?: {
    name?: string;
    namespace?: string;
    labels?: Record<string, string> | null;
    annotations?: Record<string, string> | null;
  };
  spec?: unknown;
  [field: string]: unknown;
}

/** One thing to change. An error that is thrown for bad input lists them as `problems`. */
export interface Problem {
  message: string;
  fix?: string;
  file?: string;
  line?: number;
  /** The keys and indexes that lead to the field. */
  path?: readonly (string | number)[];
}

export interface Finding {
  rule: string;
  severity: 'error' | 'warning';
  message: string;
  fix: string;
  /** The source to edit, relative to the repository's root. */
  file: string;
  line: number;
  overlay: string | null;
  /** `Kind/namespace/name`. */
  resource: string | null;
  /** Tells the overlay apart from other deployments of its folder, if there are any. */
  unit?: string;
  /** The URLs that are not served because of it. */
  routes?: string[];
  /** Nothing here deploys those routes. */
  routesUndeployed?: true;
  /** Only `--verbose` looks for it, so it never fails a run. */
  listedOnly?: true;
  /** With `base`: it was not there at the base. */
  isNew?: boolean;
  /** The line of a commit's message that would accept it. */
  trailer?: string;
  /** It is only a warning, because nothing here deploys its overlay. */
  undeployed?: true;
}

/** A reference that a rule could not judge. */
export interface Unchecked {
  rule: string;
  file: string;
  line: number;
  reason: string;
  overlay: string | null;
  unit?: string;
  resource: string | null;
}

/** A part of a cluster whose objects were not seen, such as a chart that was not rendered. */
export interface UnseenPart {
  environment: string | null;
  overlay: string;
  unit?: string;
  cause: string;
  reason: string;
  file: string;
  line: number;
  /** With `base`: the change reaches it. */
  isChanged?: boolean;
}

export interface OverlayResult {
  path: string;
  status: 'passed' | 'failed' | 'skipped';
  cached: boolean;
  environment: string | null;
  /** As in a finding. */
  unit?: string;
  /** The Application, Kustomization or HelmRelease that deploys it, as `Kind/namespace/name`. */
  deployedBy: string | null;
  /** The repository has deployers, and none of them leads here. */
  undeployed?: true;
  /** Whether it built. It can still have failed on a finding. */
  built: boolean;
  durationMs: number;
  /** Set for a plain manifest, which is read and not built. */
  manifest?: true;
  /** Why it was not checked. */
  reason?: string;
  /** With `base`: the change reaches it, through its files or its deployer. */
  isChanged?: boolean;
}

/** A file or folder that a guess from its name kept out of the run. */
export interface SetAside {
  path: string;
  reason: string;
  /** With `base`: the change touches it. */
  isChanged?: boolean;
}

/**
 * `fail`: a finding counts. `incomplete`: none does, but something that is deployed was not built
 * or read in full.
 */
export type Verdict = 'fail' | 'incomplete' | 'pass';

/** What `ws-shared validate --json` prints. */
export interface Report {
  verdict: Verdict;
  overlays: OverlayResult[];
  findings: Finding[];
  /** The findings that do not count, because somebody has accepted them. */
  accepted: (Finding & {
    reason: string;
    acceptedBy: 'settings' | 'trailer' | 'annotation';
    until?: string;
  })[];
  /** With `base`: the checks' own settings that the change edits, if there are any. */
  changedSettings?: { field: string; before?: unknown; after?: unknown }[];
  /** References that could not be checked, counted by rule. */
  notChecked: Record<string, number>;
  /** The references that `notChecked` counts, each with its place. */
  unchecked: Unchecked[];
  unseen: UnseenPart[];
  setAside: SetAside[];
  /** No unit was built, and not just because none was affected or in this shard. */
  checkedNothing?: true;
  /** With `base`: how many of the base's findings are gone. */
  mended?: number;
  durationMs: number;
}

export interface ValidateOptions {
  /** Overlays, folders to search or manifest files, from `folder`. Default: every overlay. */
  paths?: readonly string[];
  /** Only this environment. */
  environment?: string;
  /** The branch, tag or commit to compare with. */
  base?: string;
  /** Only what changed since `base`. */
  affected?: boolean;
  /** Ask no remote, and skip what has remote input. */
  offline?: boolean;
  /** `false` runs no kustomize plugin, whatever the settings say. */
  plugins?: boolean;
  /** `false` neither reads nor writes the build cache. */
  cache?: boolean;
  signal?: AbortSignal;
  /** Told what could not be checked, and why. */
  onNotice?: (notice: string) => void;
}

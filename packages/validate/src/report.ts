import { compareText, groupBy } from '@ws-shared/collections';
import type { Unseen } from '@ws-shared/routing/snapshot';
import type { Severity } from '@ws-shared/rules';

export interface ReportedFinding {
  rule: string;
  severity: Severity;
  message: string;
  fix: string;
  /** The source that the user must edit, relative to the repository root. */
  file: string;
  line: number;
  overlay: string | null;
  /** Tells the overlay apart from other deployments of its folder, if there are any. */
  unit?: string;
  /** As `resourceId` gives it. */
  resource: string | null;
  /** The URLs that are not served because of it. */
  routes?: string[];
  /** Nothing here deploys those routes. */
  routesUndeployed?: true;
  /** Only `--verbose` looks for it, so it never fails a run. */
  listedOnly?: true;
  /** Under `--base`: it was not there at the base. */
  isNew?: boolean;
  /** It is only a warning, because nothing here deploys its overlay. */
  undeployed?: true;
  /** The line of a commit's message that would accept it. `fix` ends with it too. */
  trailer?: string;
}

/** `before` is absent for a field that is added, `after` for one that is removed. */
export interface FieldChange {
  /** Such as `spec.containers[name=web].image`. */
  field: string;
  before?: unknown;
  after?: unknown;
}

export interface Acceptance {
  reason: string;
  acceptedBy: 'settings' | 'trailer' | 'annotation';
  until?: string;
}

/** A finding that does not count. Under `--base`, it is also new if only its acceptance is. */
export interface AcceptedFinding extends ReportedFinding, Acceptance {}

/** A reference that a rule could not judge. */
export interface ReportedNotChecked extends Pick<
  ReportedFinding,
  'rule' | 'file' | 'line' | 'overlay' | 'unit' | 'resource'
> {
  reason: string;
}

/** The result for one unit. */
export interface OverlayResult {
  path: string;
  /** As in a finding. */
  unit?: string;
  status: 'passed' | 'failed' | 'skipped';
  cached: boolean;
  environment: string | null;
  /** The Application, Kustomization or HelmRelease that deploys it, as `resourceId` gives it. */
  deployedBy: string | null;
  /** The repository has deployers, and none of them leads here. */
  undeployed?: true;
  /** Whether it was built; it can still have failed on a finding. */
  built: boolean;
  durationMs: number;
  /** Set for a plain manifest, which is read and not built. */
  manifest?: true;
  /** Why it was not checked. */
  reason?: string;
  /** Under `--base`: the change reaches it, through its files or its deployer. */
  isChanged?: boolean;
}

/** A part of a cluster whose objects were not seen. */
export interface UnseenPart extends Pick<Unseen, 'cause' | 'reason' | 'file' | 'line'> {
  environment: string | null;
  overlay: string;
  /** As in a finding. */
  unit?: string;
  /** Under `--base`: the change reaches it. */
  isChanged?: boolean;
}

/** A file or folder that a guess from its name kept out of the run. */
export interface SetAside {
  path: string;
  reason: string;
  /** Under `--base`: the change touches it. */
  isChanged?: boolean;
}

/**
 * `fail`: a finding counts. `incomplete`: none does, but something that is deployed was not built
 * or read in full.
 */
export type Verdict = 'fail' | 'incomplete' | 'pass';

/** The result of a run, and what `validate --json` prints. */
export interface Report {
  verdict: Verdict;
  overlays: OverlayResult[];
  findings: ReportedFinding[];
  accepted: AcceptedFinding[];
  /** Under `--base`: the checks' own settings that the change edits, if there are any. */
  changedSettings?: FieldChange[];
  /** The references that could not be judged, counted by rule. */
  notChecked: Record<string, number>;
  /** The references that `notChecked` counts, each with its place. */
  unchecked: ReportedNotChecked[];
  unseen: UnseenPart[];
  setAside: SetAside[];
  /** No unit was built, and not just because none was affected or in this shard. */
  checkedNothing?: true;
  /** Under `--base`: how many of the base's findings are gone. */
  mended?: number;
  durationMs: number;
}

/** A fault in a base is found once in each overlay built on it, but is mended in one place. */
export interface MergedFinding extends Omit<ReportedFinding, 'overlay' | 'unit'> {
  overlays: string[];
}

function merged(group: [ReportedFinding, ...ReportedFinding[]]): MergedFinding {
  const deployed = group.filter(({ routesUndeployed }) => !routesUndeployed);
  const leading = deployed.length > 0 ? deployed : group;
  const routes = [...new Set(leading.flatMap(({ routes = [] }) => routes))];
  const first = { ...(group.find(({ isNew }) => isNew) ?? group[0]) };
  if (deployed.length > 0) delete first.routesUndeployed;
  return {
    ...first,
    ...(routes.length > 0 && { routes }),
    overlays: [...new Set(group.flatMap(({ overlay, unit }) => unit ?? overlay ?? []))],
  };
}

/** One finding for each place to edit: deployed first, then new, then errors, then by file and line. */
export function mergeFindings(findings: readonly ReportedFinding[]): MergedFinding[] {
  const groups = groupBy(findings, (finding) => {
    const { rule, severity, undeployed, file, line, resource, message, fix } = finding;
    return JSON.stringify([rule, severity, undeployed, file, line, resource, message, fix]);
  });
  return [...groups.values()]
    .map(merged)
    .sort(
      (a, b) =>
        Number(a.undeployed ?? false) - Number(b.undeployed ?? false) ||
        Number(b.isNew ?? false) - Number(a.isNew ?? false) ||
        compareText(a.severity, b.severity) ||
        Number(a.routesUndeployed ?? false) - Number(b.routesUndeployed ?? false) ||
        compareText(a.file, b.file) ||
        a.line - b.line,
    );
}

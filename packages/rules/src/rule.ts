import type { FieldPath } from '@ws-shared/problems';
import type { Route } from '@ws-shared/routing';
import type { Deployed, Snapshot } from '@ws-shared/routing/snapshot';

export type Severity = 'error' | 'warning';

/** A field of a deployed object. */
export interface Place {
  subject: Deployed;
  path: FieldPath;
  /** Narrows it to a host's suffix, or to one item of a comma-separated annotation. */
  part?: 'suffix' | number;
}

export interface Diagnostic extends Place {
  message: string;
  /** A fix for this very case, where the rule knows better than its general remedy. */
  fix?: string;
  /** This case is only likely to be a fault, so it is a warning unless the rule is configured. */
  isUnproven?: true;
  /** A rule's diagnostics with the same cause become one finding, at the first of them. */
  cause?: string;
  /**
   * The faults that it stands for, where its message and its field hold details that may change
   * while they stay. Under `--base` it is new if one of these is.
   */
  instances?: string[];
  /** The routes that stop working because of it. */
  takesDown?: Route[];
}

/** Records a reference that could not be judged. The reason is a clause that stands alone. */
export type NotChecked = (reference: Place & { reason: string }) => void;

export interface RuleDescription {
  id: string;
  severity: Severity;
  summary: string;
  /** Markdown for the rule's page: what goes wrong in the cluster, and what is left alone. */
  explanation: string;
  remedy: string;
}

export interface Rule extends RuleDescription {
  /** Its verdict on one unit can change with another unit's output. */
  acrossOverlays?: true;
  /** The kind whose absence it reports. With the rule off, the cluster is taken to have them all. */
  seeks?: string;
  /** The API server refuses the objects that it reports, so they never reach the cluster. */
  isRefusal?: true;
  /**
   * It reports that two values are equal, which stays true whatever Flux puts for a `${VARIABLE}`
   * in them. Any other rule's diagnostic on such a value counts as not checked.
   */
  holdsForVariables?: true;
  check: (snapshot: Snapshot, notChecked: NotChecked) => Diagnostic[];
}

/** `validate.rules` of the config file. */
export type RuleSettings = Readonly<Record<string, Severity | 'off'>> | null | undefined;

export function severityOf(rule: RuleDescription, settings: RuleSettings): Severity | 'off' {
  return settings?.[rule.id] ?? rule.severity;
}

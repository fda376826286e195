// What the rules report. This module loads no check, so it is cheap to import.
import type { SourceLine } from '@ws-shared/problems';
import type { Place, Route } from '@ws-shared/routing';

export type Severity = 'error' | 'warning';

/** `validate.rules` of the config file. */
export type RuleSettings = Readonly<Record<string, Severity | 'off'>> | null | undefined;

export interface RuleDescription {
  id: string;
  severity: Severity;
  summary: string;
  /** Markdown for the rule's page: what goes wrong in the cluster, and what is left alone. */
  explanation: string;
  remedy: string;
  /** Its findings are about a change, and are gone once that is merged. A commit trailer can accept one. */
  needsBase?: true;
}

/** A field of an object, whose line is looked for only if it is shown, or a line that is known. */
export type Where = Place | (SourceLine & { resource?: string });

/** What a rule reports. It is plain JSON data, apart from the `subject` of each place. */
export interface Finding<At extends Where = Where> {
  rule: string;
  severity: Severity;
  message: string;
  fix: string;
  where: At;
  /** The id of its unit. A finding in the settings or in the pin has none. */
  unit?: string;
  /** Where the change removes its unit: the environment that this was in. */
  environment?: string | null;
  /** A rule's drafts with the same cause become one finding, at the first of them. */
  cause?: string;
  /** The reason in the annotation that ignores it. Only those who ask for such findings get them. */
  ignored?: string;
  /** Only `--verbose` looks for it, so it never fails a run. */
  listedOnly?: true;
  /** The other fields that have the same cause. */
  alsoAt?: Place[];
  /**
   * Names each mistake that the finding stands for, where its message and its field hold details
   * that may change while the mistakes stay. Under `--base` the finding is new if one of these is.
   */
  instances?: string[];
  /** The entries of the routes that stop working. `index` is a route's in `routesOf(snapshot)`. */
  takesDown?: (Place & { url: string; index: number })[];
}

/** Something that a rule could not judge. */
export interface NotChecked<At extends Where = Where> extends Pick<
  Finding<At>,
  'rule' | 'where' | 'unit'
> {
  /** A clause that stands alone. */
  reason: string;
}

export interface Results<At extends Where = Where> {
  findings: Finding<At>[];
  notChecked: NotChecked<At>[];
}

/** A finding as a check returns it, with its place inline. Without a fix it gets its rule's remedy. */
export type DraftFinding<At extends Where = Place> = At &
  Pick<Finding, 'message' | 'cause' | 'instances'> &
  Partial<Pick<Finding, 'fix'>> & {
    /** This case is only likely to be a mistake, so it is a warning unless the rule is configured. */
    isUnproven?: true;
    takesDown?: Route[];
  };

/** The one place where a severity is decided: the setting wins, then a lack of proof, then the default. */
export function severityOf(
  rule: Pick<RuleDescription, 'id' | 'severity'>,
  settings: RuleSettings,
  isUnproven = false,
): Severity | 'off' {
  return settings?.[rule.id] ?? (isUnproven ? 'warning' : rule.severity);
}

/** Completes a draft. A rule that is switched off gives no finding, so this suits `flatMap`. */
export function toFinding<At extends Where>(
  rule: RuleDescription,
  draft: Omit<Finding<At>, 'rule' | 'severity' | 'fix'> & Pick<DraftFinding, 'fix' | 'isUnproven'>,
  settings: RuleSettings,
): [Finding<At>] | [] {
  const { isUnproven, fix = rule.remedy, ...rest } = draft;
  const severity = severityOf(rule, settings, isUnproven);
  return severity === 'off' ? [] : [{ ...rest, rule: rule.id, severity, fix }];
}

export function joinResults<At extends Where>(parts: readonly Results<At>[]): Results<At> {
  return {
    findings: parts.flatMap(({ findings }) => findings),
    notChecked: parts.flatMap(({ notChecked }) => notChecked),
  };
}

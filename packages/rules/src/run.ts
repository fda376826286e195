import { groupBy, memoized } from '@ws-shared/collections';
import { textAt } from '@ws-shared/manifests';
import { nearest } from '@ws-shared/problems';
import {
  holdsVariable,
  type Deployed,
  type Provided,
  type Snapshot,
} from '@ws-shared/routing/snapshot';
import { IGNORE_ANNOTATION, ignoredRules } from './reading.js';
import { RULES } from './registry.js';
import {
  severityOf,
  type Diagnostic,
  type Place,
  type Rule,
  type RuleSettings,
  type Severity,
} from './rule.js';

export interface Violation extends Diagnostic {
  rule: string;
  severity: Severity;
  fix: string;
  /** The other fields that have the same cause. */
  alsoAt?: Place[];
}

/** A reference that a rule could not judge. */
export interface Unchecked extends Place {
  rule: string;
  reason: string;
}

export interface RuleResults {
  violations: Violation[];
  unchecked: Unchecked[];
}

export interface RunOptions {
  settings?: RuleSettings;
  rules?: readonly Rule[];
  /** Rules still see the other objects, but nothing is reported for them. */
  reportOn?: (subject: Deployed) => boolean;
}

/** Says why an attempt to suppress this rule had no effect. */
function misspeltSuppression(subject: Deployed, rule: Rule): string {
  const guess = nearest(rule.id, ignoredRules(subject.resource));
  if (guess === undefined || RULES.some(({ id }) => id === guess)) return '';
  return ` To suppress this, write "${rule.id}", not "${guess}", in ${IGNORE_ANNOTATION}.`;
}

function isFilledInLater({ subject, path, part }: Place): boolean {
  if (!subject.hasVariables) return false;
  const text = textAt(subject.resource, ...path);
  return holdsVariable(typeof part === 'number' ? text?.split(',')[part] : text);
}

/** One diagnostic for each cause. A proven one leads, so that its severity holds. */
function mergedByCause(diagnostics: readonly Diagnostic[]): (Diagnostic & { alsoAt?: Place[] })[] {
  const groups = groupBy(diagnostics, (diagnostic) => diagnostic.cause ?? diagnostic);
  return [...groups.values()].map((group) => {
    const first = group.find(({ isUnproven }) => !isUnproven) ?? group[0];
    if (group.length === 1) return first;
    return {
      ...first,
      takesDown: [...new Set(group.flatMap(({ takesDown = [] }) => takesDown))],
      alsoAt: group
        .filter((other) => other !== first)
        .map(({ subject, path, part }) => ({ subject, path, part })),
    };
  });
}

interface Verdict {
  diagnostics: Diagnostic[];
  doubts: Omit<Unchecked, 'rule'>[];
}

/** `validate --watch` asks about one snapshot for its findings, and again for what a save changed. */
const verdicts = memoized((snapshot: Snapshot) =>
  memoized((rule: Rule): Verdict => {
    const doubts: Verdict['doubts'] = [];
    return { diagnostics: rule.check(snapshot, (doubt) => doubts.push(doubt)), doubts };
  }),
);

export function checkSnapshot(snapshot: Snapshot, options: RunOptions = {}): RuleResults {
  const { settings, rules = RULES, reportOn = () => true } = options;
  const violations: Violation[] = [];
  const unchecked: Unchecked[] = [];
  for (const rule of rules) {
    const severity = severityOf(rule, settings);
    if (severity === 'off') continue;
    const isReported = ({ subject }: Place): boolean =>
      reportOn(subject) && !ignoredRules(subject.resource).includes(rule.id);
    const notChecked = ({ subject, path, part, reason }: Omit<Unchecked, 'rule'>): void => {
      if (isReported({ subject, path }))
        unchecked.push({ rule: rule.id, subject, path, part, reason });
    };

    const verdict = verdicts(snapshot)(rule);
    verdict.doubts.forEach(notChecked);
    const diagnostics: Diagnostic[] = [];
    for (const diagnostic of verdict.diagnostics.filter(isReported)) {
      if (rule.holdsForVariables || !isFilledInLater(diagnostic)) diagnostics.push(diagnostic);
      else notChecked({ ...diagnostic, reason: 'Flux fills in a variable of this value' });
    }
    for (const diagnostic of mergedByCause(diagnostics)) {
      const isLowered = diagnostic.isUnproven && settings?.[rule.id] === undefined;
      violations.push({
        ...diagnostic,
        rule: rule.id,
        severity: isLowered ? 'warning' : severity,
        fix: (diagnostic.fix ?? rule.remedy) + misspeltSuppression(diagnostic.subject, rule),
      });
    }
  }
  return { violations, unchecked };
}

/** What `route` and `diff` must not miss either, since the rule that would is switched off. */
export function takenAsProvided(settings: RuleSettings): Provided[] {
  return RULES.flatMap((rule) =>
    rule.seeks && severityOf(rule, settings) === 'off' ? { kind: rule.seeks, name: '*' } : [],
  );
}

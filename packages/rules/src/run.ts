import { groupBy, memoized } from '@ws-shared/collections';
import { textAt } from '@ws-shared/manifests';
import { nearest } from '@ws-shared/problems';
import {
  IGNORE_ANNOTATION,
  ignoredRules,
  placeOf,
  routesOf,
  urlOf,
  type Place,
} from '@ws-shared/routing';
import { holdsVariable, type Deployed, type Snapshot } from '@ws-shared/routing/snapshot';
import {
  severityOf,
  toFinding,
  type DraftFinding,
  type Finding,
  type Results,
  type RuleSettings,
} from './finding.js';
import { RULES } from './registry.js';
import type { NoteNotChecked, Rule } from './rule.js';

export interface RunOptions {
  settings?: RuleSettings;
  rules?: readonly Rule[];
  /** Rules still see the other objects, but nothing is reported for them. */
  reportOn?: (subject: Deployed) => boolean;
  /** A finding that its object's annotation ignores is marked, and not left out. */
  keepsIgnored?: boolean;
}

/** Says why an attempt to suppress this rule had no effect. */
function misspeltSuppression(subject: Deployed, rule: Rule): string {
  const guess = nearest(rule.id, ignoredRules(subject.resource).keys());
  if (guess === undefined || RULES.some(({ id }) => id === guess)) return '';
  return ` To suppress this, write "${rule.id}", not "${guess}", in ${IGNORE_ANNOTATION}.`;
}

function isFilledInLater({ subject, path, part }: Place): boolean {
  if (!subject.hasVariables) return false;
  const text = textAt(subject.resource, ...path);
  return holdsVariable(typeof part === 'number' ? text?.split(',')[part] : text);
}

function placeAlone({ subject, path, part }: Place): Place {
  return { subject, path, part };
}

const routeIndexes = memoized(
  (snapshot: Snapshot) => new Map(routesOf(snapshot).map((route, index) => [route, index])),
);

/** Makes one finding of the drafts that have one cause. A proven one leads, so that its severity holds. */
function merged(
  snapshot: Snapshot,
  rule: Rule,
  drafts: [DraftFinding, ...DraftFinding[]],
  settings: RuleSettings,
): Finding<Place>[] {
  const first = drafts.find(({ isUnproven }) => !isUnproven) ?? drafts[0];
  const { subject, message, fix = rule.remedy, isUnproven, cause, instances } = first;
  const routes = [...new Set(drafts.flatMap(({ takesDown = [] }) => takesDown))];
  const takesDown = routes.map((route) => ({
    ...placeOf(route),
    url: urlOf(route),
    index: routeIndexes(snapshot).get(route) ?? -1,
  }));
  const alsoAt = drafts.filter((other) => other !== first).map(placeAlone);
  const draft = {
    ...{ message, isUnproven, cause, instances, where: placeAlone(first), unit: subject.unit },
    fix: fix + misspeltSuppression(subject, rule),
    ...(alsoAt.length > 0 && { alsoAt }),
    ...(takesDown.length > 0 && { takesDown }),
  };
  return toFinding(rule, draft, settings);
}

/** `validate --watch` asks about one snapshot for its findings, and again for what a save changed. */
const outcomes = memoized((snapshot: Snapshot) =>
  memoized((rule: Rule) => {
    const notes: Parameters<NoteNotChecked>[0][] = [];
    return { drafts: rule.check(snapshot, (note) => notes.push(note)), notes };
  }),
);

export function checkSnapshot(snapshot: Snapshot, options: RunOptions = {}): Results<Place> {
  const { settings, rules = RULES, reportOn = () => true, keepsIgnored } = options;
  const results: Results<Place> = { findings: [], notChecked: [] };
  for (const rule of rules) {
    if (severityOf(rule, settings) === 'off') continue;
    const isReported = ({ subject }: Place): boolean =>
      reportOn(subject) && !ignoredRules(subject.resource).has(rule.id);
    const notChecked = (place: Place, reason: string): void => {
      const where = placeAlone(place);
      results.notChecked.push({ rule: rule.id, reason, where, unit: where.subject.unit });
    };

    const { drafts, notes } = outcomes(snapshot)(rule);
    for (const note of notes.filter(isReported)) notChecked(note, note.reason);
    const judged: DraftFinding[] = [];
    for (const draft of drafts.filter(isReported)) {
      if (rule.holdsForVariables || !isFilledInLater(draft)) judged.push(draft);
      else notChecked(draft, 'Flux fills in a variable of this value');
    }
    for (const group of groupBy(judged, (draft) => draft.cause ?? draft).values()) {
      results.findings.push(...merged(snapshot, rule, group, settings));
    }
    for (const draft of keepsIgnored ? drafts : []) {
      if (isReported(draft) || !reportOn(draft.subject)) continue;
      const ignored = ignoredRules(draft.subject.resource).get(rule.id) ?? 'no reason is given';
      const found = merged(snapshot, rule, [draft], settings);
      results.findings.push(...found.map((finding) => ({ ...finding, ignored })));
    }
  }
  return results;
}

// `--fail-on`, for `validate` and `diff` alike: what it asks about becomes findings, which can be accepted.
import { resourceId } from '@ws-shared/manifests';
import type { SourceLine } from '@ws-shared/problems';
import { dataLoss } from '@ws-shared/rules/damage';
import type { Finding, RuleDescription } from '@ws-shared/rules/finding';
import { ROUTE_OUTCOMES, type FailOn, type RouteOutcome } from '@ws-shared/rules/outcomes';
import type { Workspace } from '@ws-shared/workspace';
import type { Sides } from '../change/change.js';
import type { Diff, RouteChange } from '../change/model.js';
import { NOT_CHECKED_OUT } from '../checkout.js';
import { reportFinding } from '../run/findings.js';
import type { Subject } from './acceptance.js';
import { withJudgement, type Judged } from './findings.js';
import type { Judge } from './judge.js';

interface Outcome {
  rule: RuleDescription;
  message: string;
  place: SourceLine;
  subject: Subject;
  /** Whether a rule's finding tells of the same thing. */
  isToldBy: (other: Judged) => boolean;
}

const ROUTE_TESTS: Record<
  RouteOutcome,
  { has: (route: RouteChange) => boolean; says: string; rules: string[] }
> = {
  broken: {
    has: ({ broken }) => broken,
    says: 'is no longer served',
    rules: ['url-not-served', 'route-removed'],
  },
  'lost-protection': {
    has: ({ lostProtection }) => lostProtection,
    says: 'loses its protection',
    rules: ['authentication-bypass'],
  },
  public: {
    has: ({ madePublic }) => madePublic,
    says: 'becomes public',
    rules: ['internal-host-exposed'],
  },
  removed: {
    has: ({ change }) => change === 'removed',
    says: 'is removed',
    rules: ['route-removed'],
  },
};

async function placeOf(workspace: Workspace, unit: string, id: string): Promise<SourceLine> {
  await workspace.load([workspace.unit(unit)]);
  const subject = workspace
    .output({ id: unit })
    .resources.find(({ resource }) => resourceId(resource) === id);
  return subject
    ? workspace.locate({ subject, path: ['metadata', 'name'] })
    : { file: workspace.unit(unit).path, line: 1 };
}

async function routeOutcome(
  sides: Sides,
  name: RouteOutcome,
  change: RouteChange,
): Promise<Outcome[]> {
  const { before, after, causes, environment } = change;
  const route = after ?? before;
  if (route === null) return [];
  const { says, rules } = ROUTE_TESTS[name];
  const { url, host, resource, overlay } = route;
  const own = await placeOf(after ? sides.after : sides.before, overlay, resource);
  const [cause] = name === 'broken' || name === 'lost-protection' ? causes : [];
  const hosts = [...new Set([(before ?? route).host, host])];
  const files = [own, ...causes].map(({ file }) => file);
  const isToldBy = ({ subject, shown }: Judged): boolean =>
    (name === 'broken' && shown.routes?.some((one) => one === url || one === before?.url)) ||
    (rules.includes(subject.rule) &&
      subject.resource === resource &&
      subject.hosts.every((one) => hosts.includes(one)));
  const subject = { rule: name, resource, files, hosts, environment };
  const message = `${url} ${says}${cause ? `: ${cause.message}` : ''}`;
  return [{ rule: ROUTE_OUTCOMES[name], message, place: cause ?? own, subject, isToldBy }];
}

async function outcomesIn(sides: Sides, diff: Diff, name: FailOn): Promise<Outcome[]> {
  if (name !== 'data-loss') {
    const routes = diff.routes.filter(ROUTE_TESTS[name].has);
    return (await Promise.all(routes.map((route) => routeOutcome(sides, name, route)))).flat();
  }
  const lost = diff.deletions.filter(({ dataSurvives }) => !dataSurvives);
  return Promise.all(
    lost.map(async ({ resource, unit, environment, reason, deletedWith }): Promise<Outcome> => {
      const place = await placeOf(sides.before, unit, resource);
      return {
        rule: dataLoss,
        message: `${resource} loses its data. ${reason.slice(0, -1)}`,
        place,
        subject: { rule: name, resource, files: [place.file], hosts: [], environment },
        isToldBy: ({ subject }) =>
          subject.rule === name && [resource, deletedWith].includes(subject.resource ?? ''),
      };
    }),
  );
}

/** A change that lies outside a sparse checkout may be any of the things that are asked about. */
function outOfSight({ overlays }: Diff, name: FailOn): Outcome[] {
  return overlays
    .filter(({ problems }) => problems[0]?.message === NOT_CHECKED_OUT)
    .map(({ path }) => ({
      rule: { ...dataLoss, id: name, remedy: 'Check that folder out.' },
      message: `--fail-on cannot be judged, since ${path} changes and this sparse checkout lacks it`,
      place: { file: path, line: 1 },
      subject: { rule: name, resource: null, files: [path], hosts: [], environment: null },
      isToldBy: () => false,
    }));
}

/**
 * A finding for each thing that `--fail-on` asks about. `findings` gives those of the rules: what they all
 * accept is accepted here too. With `omitsTold`, what a new error already fails the run for is left out.
 */
export async function judgeOutcomes(
  sides: Sides,
  diff: Diff,
  failOn: readonly FailOn[],
  {
    judge,
    findings,
    omitsTold,
  }: { judge: Judge; findings: () => Promise<readonly Judged[]>; omitsTold?: boolean },
): Promise<Judged[]> {
  const asked = [...new Set(failOn)];
  const found = await Promise.all(asked.map((name) => outcomesIn(sides, diff, name)));
  const unseen = asked.slice(0, 1).flatMap((name) => outOfSight(diff, name));
  const judged: Judged[] = [];
  for (const { rule, message, place, subject, isToldBy } of [...found.flat(), ...unseen]) {
    const told = (await findings()).filter(
      (one) =>
        one.found.ignored === undefined &&
        one.subject.environment === subject.environment &&
        isToldBy(one),
    );
    const isAccepted = told.length > 0 && told.every(({ acceptance }) => acceptance);
    const isFailed = told.some(
      ({ acceptance, shown }) => !acceptance && shown.severity === 'error' && shown.isNew,
    );
    const own = await judge.judge(subject, true);
    if (omitsTold && (isAccepted || isFailed)) continue;
    const where = { file: place.file, line: place.line, resource: subject.resource ?? undefined };
    const finding: Finding = { rule: rule.id, severity: 'error', message, fix: rule.remedy, where };
    const shown = { ...reportFinding(sides.after, finding, where), isNew: true };
    const judgement = isAccepted ? { acceptance: told[0]?.acceptance } : own;
    judged.push(withJudgement({ found: finding, shown, subject }, judgement));
  }
  return judged;
}

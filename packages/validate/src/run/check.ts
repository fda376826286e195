// Asks the analysis about a plan's units, on each side of a change, and chooses what is shown.
import { joinResults, type Finding, type Results } from '@ws-shared/rules/finding';
import { isBuilt, type Unit, type Workspace } from '@ws-shared/workspace';
import { analyse, type Analysis, type Question } from '../analysis/analysis.js';
import { deadValueFindings } from '../analysis/dead-values.js';
import type { Change } from '../change/change.js';
import type { Damage } from '../change/damage.js';
import { compareSides, withoutMasked } from '../change/findings.js';
import { pairSnapshots } from '../change/pairing.js';
import { pinFindings } from '../change/pin.js';
import { changedSourceFindings } from '../change/sources.js';
import { updateFindings } from '../change/updates.js';
import { resourceAt } from './findings.js';
import { isNamedManifest, type Plan, type PlanOptions, type Scope } from './plan.js';

interface CheckOptions extends PlanOptions {
  base?: string;
  offline?: boolean;
  verbose?: boolean;
  onNotice?: (notice: string) => void;
}

export interface Checked extends Results {
  analysis: Analysis;
  /** The base's. */
  earlier?: Analysis;
  /** The findings that the base does not have. Missing without a base. */
  added?: Set<Finding>;
  mended?: number;
}

function unitsIn({ targets, dependents }: Scope): Unit[] {
  return [...targets, ...dependents];
}

/** An environment that lost its last unit is in no shard, so the first takes it. */
function environmentFilter(
  workspace: Workspace,
  plan: Plan,
  { shard, paths = [], environment }: CheckOptions,
): (name: string) => boolean {
  const clusters = (units: readonly Unit[]): Set<string | null> =>
    new Set(units.filter((unit) => !isNamedManifest(unit)).map((unit) => unit.destination.cluster));
  const [own, ofAnyShard] = [clusters(unitsIn(plan)), clusters(unitsIn(plan.whole))];
  const [populated, shrunk] = [clusters(workspace.units), clusters(plan.removed)];
  const takesTheRest = (shard?.index ?? 1) === 1 && paths.length === 0;
  return (name) =>
    own.has(name) ||
    (takesTheRest &&
      (environment ?? name) === name &&
      !ofAnyShard.has(name) &&
      (shrunk.has(name) || !populated.has(name)));
}

/** The question about the same units at the base, and about those that the change removes. */
function questionAtBase(
  { before, pairs }: Change,
  { removed }: Plan,
  question: Question,
): Question {
  const earlier = new Map(pairs.map((pair) => [pair.after, pair.before]));
  const atBase = (units: readonly Unit[] = []): Unit[] => [
    ...units.flatMap((unit) => earlier.get(unit) ?? []),
    ...removed,
  ];
  // A unit that is new to an environment is still judged by what that held at the base.
  const arrivals = question.units.filter((unit) => {
    const old = earlier.get(unit);
    return (
      old?.destination.cluster !== unit.destination.cluster || old.isDeployed !== unit.isDeployed
    );
  });
  const neighbours = question.isAlone ? [] : before.related(arrivals);
  const units = [...new Set([...atBase(question.units), ...neighbours])];
  return { ...question, units, scope: atBase(question.scope) };
}

/** A finding is not mended by hiding it in a unit that no longer builds. */
function countMended(
  { after: workspace, pairs }: Change,
  plan: Plan,
  gone: readonly Finding[],
  { shard, paths = [], environment }: CheckOptions,
): number {
  const seen = new Set(unitsIn(plan).filter((unit) => isBuilt(workspace.output(unit))));
  const counts = new Set<string | undefined>([undefined]);
  for (const { before: old, after: now } of pairs) {
    const isAsked =
      paths.length === 0 && [undefined, old?.destination.cluster].includes(environment);
    if (now ? seen.has(now) : isAsked && (shard?.index ?? 1) === 1) counts.add(old?.id);
  }
  const identity = ({ rule, where, message }: Finding): string =>
    JSON.stringify([rule, resourceAt(where), message]);
  return new Set(gone.filter(({ unit, ignored }) => counts.has(unit) && !ignored).map(identity))
    .size;
}

/** What a change destroys may be in no unit that is left. The first shard of a whole run then reports it. */
function inPlan(
  found: { findings: Damage[]; notChecked: Results['notChecked'] },
  plan: Plan,
  { shard, paths = [], environment: wanted }: CheckOptions,
): Results {
  const planned = new Set<string | undefined>(unitsIn(plan.whole).map(({ id }) => id));
  const takesTheRest = (shard?.index ?? 1) === 1 && paths.length === 0;
  const findings = found.findings.flatMap(({ environment, ...finding }) => {
    if (planned.has(finding.unit)) return finding;
    const isWanted = takesTheRest && (wanted ?? environment) === environment;
    return isWanted ? { ...finding, unit: undefined, environment } : [];
  });
  return { findings, notChecked: takesTheRest ? found.notChecked : [] };
}

/** The parts of an analysis that `--checks` asks for. */
function asked({ builds, own, across }: Analysis, { checks }: CheckOptions): Results {
  return joinResults([
    builds,
    ...(checks === 'across' ? [] : [own]),
    ...(checks === 'own' ? [] : [across]),
  ]);
}

/** The findings of a plan, and with a base which of them are new. */
export async function checkPlan(
  workspace: Workspace,
  plan: Plan,
  options: CheckOptions,
): Promise<Checked> {
  const isAlone = options.checks === 'own';
  const question: Question = {
    units: unitsIn(plan),
    // With the whole run as their scope, all shards give a cause with many places to the same one.
    scope: unitsIn(plan.whole),
    isAlone,
    isExpected: isAlone ? undefined : environmentFilter(workspace, plan, options),
  };
  const change = plan.change?.refusal ? undefined : plan.change;
  // The later side is built first, so that it is the one whose progress is shown.
  await workspace.load(question.units);
  const earlier =
    change && change.before !== workspace
      ? await analyse(change.before, questionAtBase(change, plan, question))
      : undefined;
  const analysis = await analyse(workspace, question, (snapshots) =>
    earlier === undefined
      ? snapshots
      : pairSnapshots(earlier.snapshots, snapshots).flatMap(({ before, after }) =>
          after ? { ...after, before: before ?? undefined } : [],
        ),
  );

  const parts = [asked(analysis, options)];
  if (earlier && options.checks !== 'across') {
    parts.push(await changedSourceFindings(workspace, plan.targets, earlier));
  }
  if (change && earlier && !isAlone) {
    parts.push(await updateFindings(change, plan.targets, analysis.snapshots));
    const { damageFindings } = await import('../change/damage.js');
    parts.push(inPlan(await damageFindings(change), plan, options));
  }
  const touchesPin = plan.change?.touchesPin ?? true;
  if (options.base !== undefined && touchesPin && !isAlone && (options.shard?.index ?? 1) === 1) {
    parts.push(await pinFindings(workspace, { ...options, base: options.base }));
  }
  const withValues = options.checks === 'across' ? [] : plan.targets;
  const values = await deadValueFindings(workspace, withValues, change, options);
  parts.push({ findings: values.findings, notChecked: [] });
  const { findings, notChecked } = joinResults(parts);
  const compared =
    change && compareSides(change, asked(earlier ?? analysis, options).findings, findings);
  for (const finding of values.old) compared?.added.delete(finding);

  const [targets, all] = [plan.targets, unitsIn(plan)].map(
    (units) => new Set(units.map(({ id }) => id)),
  );
  const across = new Set<object>([...analysis.across.findings, ...analysis.across.notChecked]);
  const isShown = (one: Pick<Finding, 'unit'>): boolean =>
    one.unit === undefined ||
    (across.has(one) || compared?.added.has(one as Finding) ? all : targets)?.has(one.unit) ===
      true;
  const checked = {
    analysis,
    earlier,
    findings: findings.filter(isShown),
    notChecked: notChecked.filter(isShown),
  };
  if (!change || !compared) return checked;
  const gone = withoutMasked(compared.mended, compared.added, analysis.snapshots);
  return { ...checked, added: compared.added, mended: countMended(change, plan, gone, options) };
}

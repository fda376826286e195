// Helm values that do nothing. Each costs renders, so a run looks only for those that it would show.
import { counted } from '@ws-shared/problems';
import { unusedValue } from '@ws-shared/rules/descriptions';
import { severityOf, toFinding, type Finding } from '@ws-shared/rules/finding';
import type { DeadValue, ReleaseValues, Unit, Workspace } from '@ws-shared/workspace';
import type { Change } from '../change/change.js';

interface Options {
  /** Asks for every dead value, and not only for those that are misspelt or new. */
  verbose?: boolean;
  onNotice?: (notice: string) => void;
}

interface Judged extends DeadValue {
  unit: string;
  isNew: boolean;
  /** The version of the chart under which the same key was not dead. */
  upgradedFrom?: string;
}

function judge(dead: DeadValue, before?: ReleaseValues): Pick<Judged, 'isNew' | 'upgradedFrom'> {
  const old = before?.dead.find(({ key }) => key === dead.key);
  const version = before?.versions[dead.chart];
  const isLeft = !old && version !== dead.version && before?.keys.includes(dead.key);
  return { isNew: old?.value !== dead.value, upgradedFrom: isLeft ? version : undefined };
}

async function judgedIn(
  workspace: Workspace,
  unit: Unit,
  change: Change | undefined,
  verbose: boolean,
): Promise<Judged[]> {
  const old = change?.pairs.find(({ after }) => after === unit)?.before;
  const { edits = [] } = change?.reasons(unit) ?? {};
  const isReached = change !== undefined && (!old || edits.length > 0);
  if (change && !isReached && !verbose) return [];
  const releases = await workspace.deadValues(unit, isReached || verbose);
  if (releases.every(({ dead }) => dead.length === 0)) return [];
  const earlier = isReached && old ? await change.before.deadValues(old, true) : [];
  return releases.flatMap(({ name, dead }) => {
    const before =
      earlier.find((one) => one.name === name) ?? (releases.length === 1 ? earlier[0] : undefined);
    return dead.map((one) => ({
      ...one,
      unit: unit.id,
      ...(isReached ? judge(one, before) : { isNew: false }),
    }));
  });
}

function messageOf({ key, chart, version, upgradedFrom }: Judged): string {
  return upgradedFrom === undefined
    ? `${key} does nothing: the chart ${chart} ${version} does not use it`
    : `${key} does nothing after the upgrade of the chart ${chart} from ${upgradedFrom} to ${version}`;
}

/** The findings about the units' values, and which of them the base has too. */
export async function deadValueFindings(
  workspace: Workspace,
  units: readonly Unit[],
  change: Change | undefined,
  { verbose = false, onNotice }: Options,
): Promise<{ findings: Finding[]; old: Finding[] }> {
  const settings = workspace.config.validate?.rules;
  const asked = severityOf(unusedValue, settings) === 'off' ? [] : units;
  const all = (
    await Promise.all(asked.map((unit) => judgedIn(workspace, unit, change, verbose)))
  ).flat();
  const counts = ({ isNew, isMisspelt }: Judged): boolean => isNew || isMisspelt;
  const standing = new Set(
    all.filter((one) => !counts(one)).map(({ file, line, key }) => `${file}:${line}:${key}`),
  );
  if (standing.size > 0 && !verbose) {
    const values = counted(standing.size, 'value');
    onNotice?.(
      `${values} in the changed releases did nothing before either (--verbose says which)`,
    );
  }
  const [findings, old]: [Finding[], Finding[]] = [[], []];
  for (const one of all.filter((dead) => verbose || counts(dead))) {
    const { unit, file, line, meant } = one;
    const made = toFinding(
      unusedValue,
      {
        message: messageOf(one),
        fix: meant && `Did you mean ${meant}? Otherwise remove it.`,
        unit,
        where: { file, line },
        ...(!counts(one) && { listedOnly: true }),
      },
      settings,
    );
    findings.push(...made);
    if (!one.isNew) old.push(...made);
  }
  return { findings, old };
}

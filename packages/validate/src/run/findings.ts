import { posix } from 'node:path';
import { CONFIG_FILE, GENERATED_MARK } from '@ws-shared/layout';
import { resourceId } from '@ws-shared/manifests';
import type { SourceLine } from '@ws-shared/problems';
import type { Place } from '@ws-shared/routing';
import type { Finding, NotChecked, Where } from '@ws-shared/rules';
import type { Unit, Workspace } from '@ws-shared/workspace';
import type { ReportedFinding, ReportedNotChecked } from '../report.js';

export function resourceAt(where: Where): string | null {
  return 'subject' in where ? resourceId(where.subject.resource) : (where.resource ?? null);
}

/** Gives the line of each of these places. They are looked for together, which costs less. */
export async function lineFinder(
  workspace: Workspace,
  all: readonly { where: Where }[],
): Promise<(where: Where) => SourceLine> {
  const places = all.flatMap(({ where }) => ('subject' in where ? where : []));
  const found = await workspace.locateAll(places);
  const lines = new Map(places.map((place, index) => [place, found[index]]));
  return (where) => ('subject' in where ? (lines.get(where) as SourceLine) : where);
}

export function unitOf(workspace: Workspace, { unit }: Pick<Finding, 'unit'>): Unit | undefined {
  return unit === undefined ? undefined : workspace.unit(unit);
}

/** The id says something only when several units share the path. */
export function distinctId(unit?: Unit): { unit?: string } {
  return unit && unit.id !== unit.path ? { unit: unit.id } : {};
}

/** What a generated file comes from. A cluster's are `<output>/<namespace>/<package>/<file>`. */
function generatorEntry({ config }: Workspace, file: string, unit?: Unit): string {
  for (const { name, output, namespaces } of config.environments) {
    const steps = output ? posix.relative(output, file).split('/') : ['..'];
    if (steps[0] === '..') continue;
    const [namespace = '', release = ''] = steps;
    if (namespaces?.[namespace]?.packages?.[release] === undefined) {
      return `environments.${name} in ${CONFIG_FILE}`;
    }
    const entry = `environments.${name}.namespaces.${namespace}.packages.${release}`;
    return `${entry} in ${CONFIG_FILE}, or that package's chart`;
  }
  const name = unit?.destination.cluster;
  return name ? `environments.${name} in ${CONFIG_FILE}` : CONFIG_FILE;
}

export function reportFinding(
  workspace: Workspace,
  finding: Finding,
  { file, line }: SourceLine,
): ReportedFinding {
  const { rule, severity, message, where, takesDown = [] } = finding;
  const unit = unitOf(workspace, finding);
  // An edit to a generated file would be overwritten.
  const advice = workspace.textOf(file)?.startsWith(GENERATED_MARK)
    ? ` This file is generated, so do not edit it: change ${generatorEntry(workspace, file, unit)}, then run "ws-shared generate".`
    : '';
  return {
    rule,
    severity,
    message,
    fix: finding.fix + advice,
    file,
    line,
    overlay: unit?.path ?? null,
    ...distinctId(unit),
    resource: resourceAt(where),
    ...(finding.listedOnly && { listedOnly: true }),
    ...(takesDown.length > 0 && { routes: [...new Set(takesDown.map(({ url }) => url))].sort() }),
  };
}

/** The entries of the routes that it takes down, or else the fields that it was found in. */
export function placesOf({ where, alsoAt = [], takesDown = [] }: Finding): Place[] {
  if (takesDown.length > 0) return takesDown;
  return 'subject' in where ? [where, ...alsoAt] : [];
}

export function reportNotChecked(
  workspace: Workspace,
  reference: NotChecked,
  { file, line }: SourceLine,
): ReportedNotChecked {
  const { rule, reason, where } = reference;
  const unit = unitOf(workspace, reference);
  const overlay = unit?.path ?? null;
  return { rule, file, line, reason, overlay, ...distinctId(unit), resource: resourceAt(where) };
}

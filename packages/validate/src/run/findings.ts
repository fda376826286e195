import { posix } from 'node:path';
import { CONFIG_FILE, GENERATED_MARK } from '@ws-shared/layout';
import type { SourceLine } from '@ws-shared/problems';
import type { Place } from '@ws-shared/routing';
import type { Finding, NotChecked, Where } from '@ws-shared/rules';
import type { Unit, Workspace } from '@ws-shared/workspace';
import type { ReportedFinding, ReportedNotChecked } from '../report.js';
import { resourceAt } from './faults.js';

export async function locate(workspace: Workspace, where: Where): Promise<SourceLine> {
  return 'subject' in where ? workspace.locate(where) : where;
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

export async function reportFinding(
  workspace: Workspace,
  fault: Finding,
): Promise<ReportedFinding> {
  const { rule, severity, message, where, takesDown = [] } = fault;
  const unit = unitOf(workspace, fault);
  const { file, line } = await locate(workspace, where);
  // An edit to a generated file would be overwritten.
  const advice = workspace.textOf(file)?.startsWith(GENERATED_MARK)
    ? ` This file is generated, so do not edit it: change ${generatorEntry(workspace, file, unit)}, then run "ws-shared generate".`
    : '';
  return {
    rule,
    severity,
    message,
    fix: fault.fix + advice,
    file,
    line,
    overlay: unit?.path ?? null,
    ...distinctId(unit),
    resource: resourceAt(where),
    ...(takesDown.length > 0 && { routes: [...new Set(takesDown.map(({ url }) => url))].sort() }),
  };
}

/** The entries of the routes that it takes down, or else the fields that it was found in. */
export function placesOf({ where, alsoAt = [], takesDown = [] }: Finding): Place[] {
  if (takesDown.length > 0) return takesDown;
  return 'subject' in where ? [where, ...alsoAt] : [];
}

export async function reportNotChecked(
  workspace: Workspace,
  doubt: NotChecked,
): Promise<ReportedNotChecked> {
  const { rule, reason, where } = doubt;
  const unit = unitOf(workspace, doubt);
  const { file, line } = await locate(workspace, where);
  const overlay = unit?.path ?? null;
  return { rule, file, line, reason, overlay, ...distinctId(unit), resource: resourceAt(where) };
}

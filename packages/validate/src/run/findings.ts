import { posix } from 'node:path';
import { CONFIG_FILE, GENERATED_MARK } from '@ws-shared/layout';
import type { Place } from '@ws-shared/rules';
import type { Unit, Workspace } from '@ws-shared/workspace';
import type { Finding, Unchecked } from '../report.js';
import { resourceAt, type Doubt, type Fault, type Where } from './faults.js';

export async function locate(
  workspace: Workspace,
  where: Where,
): Promise<{ file: string; line: number }> {
  return 'subject' in where ? workspace.locate(where) : where;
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

export async function toFinding(workspace: Workspace, fault: Fault): Promise<Finding> {
  const { rule, severity, message, unit, where, takesDown = [] } = fault;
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
export function placesOf({ where, alsoAt = [], takesDown = [] }: Fault): Place[] {
  if (takesDown.length > 0) return takesDown;
  return 'subject' in where ? [where, ...alsoAt] : [];
}

export async function toUnchecked(workspace: Workspace, doubt: Doubt): Promise<Unchecked> {
  const { rule, reason, unit, where } = doubt;
  const { file, line } = await locate(workspace, where);
  const overlay = unit?.path ?? null;
  return { rule, file, line, reason, overlay, ...distinctId(unit), resource: resourceAt(where) };
}

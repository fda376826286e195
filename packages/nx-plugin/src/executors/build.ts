import { rmSync } from 'node:fs';
import { resolve } from 'node:path';
import type { ExecutorContext } from '@nx/devkit';
import { formatProblem } from '@ws-shared/problems';
import { formatBuild } from '@ws-shared/reports';
import { writeOutput } from '@ws-shared/system';
import { buildUnits, partsLeftOut } from '@ws-shared/validate';
import { openWorkspace } from '@ws-shared/workspace';

interface Options {
  overlay: string;
  outputFile: string;
}

/** Nx copies outputs into its cache, which may be remote, so a Secret gives way to its name. */
export default async function build(
  { overlay, outputFile }: Options,
  { root }: ExecutorContext,
): Promise<{ success: boolean }> {
  const output = resolve(root, outputFile);
  rmSync(output, { force: true });
  const workspace = await openWorkspace(root);
  const known = workspace.units.filter(({ path }) => path === overlay);
  const units = known.length > 0 ? known : [workspace.overlay(overlay)];
  const { built, missing } = await buildUnits(workspace, units);
  for (const { problems } of missing) console.error(problems.map(formatProblem).join('\n'));
  // What an overlay deploys may be out of reach, but its own output has to be whole.
  const isPartial = units.some((unit) => partsLeftOut(workspace, unit).length > 0);
  if (built.length < units.length || isPartial) return { success: false };

  const secrets = built.flatMap((unit) => unit.secrets);
  for (const id of secrets) console.warn(`Left out ${id}`);
  const comments = secrets.map((id) => `# Left out: ${JSON.stringify(id)}\n`);
  writeOutput(output, [formatBuild(built), ...comments].join(''));
  console.log(`Wrote ${outputFile}`);
  return { success: true };
}

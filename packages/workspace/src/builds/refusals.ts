// What a unit asks for that no run grants, because anyone may have written the branch.
import { CONFIG_FILE } from '@ws-shared/layout';
import type { Problem } from '@ws-shared/problems';
import { printable } from '@ws-shared/system';
import { releaseNameFault } from '../graph/releases.js';
import type { BuildContext, UnitProblem } from '../sources/source.js';
import type { Source } from '../unit.js';

/** Helm ends a parameter's name at either character, and reads what follows as another file's path. */
const ENDS_A_NAME = /[=,]/;

function outsideProblem(path: string): Problem {
  return {
    message: `${printable(path)} leads out of the repository's files, so no deployer can read it`,
    fix: `Commit what it names, and give a relative path to that. For another repository's clone, see repositories in ${CONFIG_FILE}.`,
  };
}

function argumentProblems(source: Source): UnitProblem[] {
  if (source.kind !== 'helm') return [];
  const unsafe = (source.parameters ?? []).filter(
    ({ flag, name }) => flag === 'set-file' && ENDS_A_NAME.test(name.replace(/\\./gs, '')),
  );
  const fault = releaseNameFault(source.releaseName);
  return [
    ...(fault ? [fault] : []),
    ...unsafe.map(({ at }) => ({
      message: 'the name of this file parameter would make Helm read another file',
      fix: 'Put a backslash before each "=" and "," in the name.',
      at,
    })),
  ];
}

/** A unit with any of these problems is not built. None of them shows what the input holds. */
export async function refusals({
  repo,
  unit,
  inputs,
  locator,
}: BuildContext): Promise<UnitProblem[]> {
  const { source } = unit;
  const { kustomizations, files, folders } = inputs;
  const own = 'path' in source && source.kind !== 'manifest' ? [repo.disk.at(source.path)] : [];
  const inCharts = folders.flatMap(({ path }) => repo.disk.filesUnder(path));
  const outside = [...own, ...files, ...folders, ...inCharts].filter(({ isOutside }) => isOutside);
  const written = kustomizations.flatMap((node) => node.refused);
  const named = new Set(written.map(({ path }) => path));
  const placed = written.map(async ({ mention, path, fault }) => ({
    ...(fault ?? outsideProblem(path)),
    ...(mention && (await locator.place(locator.mention(mention)))),
  }));
  return [
    ...(await Promise.all(placed)),
    ...[...new Set(outside.map(({ path }) => path))]
      .filter((path) => !named.has(path))
      .map((path) => outsideProblem(path)),
    ...argumentProblems(source),
  ];
}

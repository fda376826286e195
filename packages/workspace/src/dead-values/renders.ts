// Lets Helm decide which keys do nothing.
import { join } from 'node:path';
import { entriesAt, isRecord, toYaml } from '@ws-shared/manifests';
import { noteVolatile } from '../engine/reads.js';
import { writeChart } from '../fetch/archive.js';
import { dropRemoteSchemas } from '../fetch/remote-schemas.js';
import { withInputs } from '../files/lay-out.js';
import { parameterPath } from '../locate/charts.js';
import { startsWith } from '../locate/traced.js';
import { replaceDefaults } from '../sources/chart-defaults.js';
import { assemble, templateFlags, valueFlags } from '../sources/helm-render.js';
import { mayPass, runProgram } from '../sources/programs.js';
import type { BuildContext } from '../sources/source.js';
import type { Release } from './releases.js';

type Path = readonly string[];
/** The lines of a release's output without these keys. Undefined if Helm refuses that. */
type Render = (removed: readonly Path[]) => Promise<string[] | undefined>;

function without(values: unknown, paths: readonly Path[]): unknown {
  if (!isRecord(values) || paths.length === 0) return values;
  const entries = entriesAt(values).flatMap(([key, value]) => {
    const below = paths.filter(([first]) => first === key).map((path) => path.slice(1));
    return below.some(({ length }) => length === 0) ? [] : [[key, without(value, below)]];
  });
  return Object.fromEntries(entries);
}

/** Leaves all the keys out at once, and halves the set only where that changes the output. */
async function withoutEffect(paths: readonly Path[], render: Render): Promise<Path[]> {
  const whole = await render([]);
  if (whole === undefined) return [];
  let again: string[] | undefined;
  const isSame = async (lines?: string[]): Promise<boolean> => {
    if (lines?.length !== whole.length) return false;
    if (lines.every((line, at) => line === whole[at])) return true;
    // A generated password or certificate differs between any two renders.
    const other = (again ??= (await render([])) ?? whole);
    return lines.every((line, at) => line === whole[at] || other[at] !== whole[at]);
  };
  const among = async (some: readonly Path[]): Promise<Path[]> => {
    if (await isSame(await render(some))) return [...some];
    if (some.length === 1) return [];
    const half = Math.ceil(some.length / 2);
    return [...(await among(some.slice(0, half))), ...(await among(some.slice(half)))];
  };
  return among(paths);
}

/** The paths without which the release gives the same output. */
export function idlePaths(
  context: BuildContext,
  { source, chart, dependencies }: Release,
  paths: readonly Path[],
): Promise<Path[]> {
  const { repo, unit, inputs, locator } = context;
  const valuesIn = (file: string): unknown => locator.files.documents(file)[0]?.value;
  const capabilities = {
    kubeVersion: source.kubeVersion ?? context.capabilities.kubeVersion,
    apiVersions: [...(context.capabilities.apiVersions ?? []), ...(source.apiVersions ?? [])],
  };
  const skipSchemaValidation = source.skipSchemaValidation || unit.hasVariables;
  const flags = templateFlags(
    { ...source, skipCrds: true, skipSchemaValidation },
    { ...context, capabilities },
  );
  return withInputs(repo.disk, inputs, {}, (files, makeScratch) => {
    const scratch = makeScratch();
    const copy = join(scratch, 'chart');
    assemble(chart, dependencies, copy, context, files);
    dropRemoteSchemas(copy);
    const own = source.valuesFiles && replaceDefaults(source.valuesFiles, copy, scratch);
    return withoutEffect(paths, async (removed) => {
      if (typeof chart === 'string' && !own) {
        const text = toYaml(without(valuesIn(`${chart}/values.yaml`), removed) ?? {});
        writeChart(new Map([['values.yaml', Buffer.from(text)]]), copy);
      }
      const values = source.values.map((layer) => ({
        values: without('file' in layer ? valuesIn(layer.file) : layer.values, removed),
        at: { field: [] },
      }));
      const parameters = source.parameters?.filter(
        ({ name }) => !removed.some((path) => startsWith(parameterPath(name), path)),
      );
      const given = valueFlags({ ...source, values, parameters }, context, files, scratch);
      const args = ['template', copy, ...flags, ...(own?.flags ?? []), ...given];
      const run = await runProgram(repo, 'helm', args, { cwd: scratch });
      if (run.exitCode === 0) return run.stdout.split('\n');
      if (mayPass(run)) noteVolatile();
      return undefined;
    });
  });
}

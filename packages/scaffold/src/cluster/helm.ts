import { join, resolve } from 'node:path';
import { mergeValues } from '@ws-shared/core';
import { CONFIG_FILE } from '@ws-shared/layout';
import { Refusal } from '@ws-shared/problems';
import { readText, type RunResult } from '@ws-shared/system';
import { hideQuotedSecrets } from '@ws-shared/system/secrets';
import { plainInputs, runProgram, tooSlow, withInputs } from '@ws-shared/workspace';
import type { FileTree } from '../files/index.js';
import { globalValues, type Package } from './packages.js';

const DEFAULT_SETTINGS = { options: {}, config: {} };
const SCHEMA_REFUSES_GLOBAL = /specifications of the schema[^]*\bglobal\b/;

function template(
  { root, workspace }: FileTree,
  pkg: Package,
  folder: string,
  values: unknown,
): Promise<RunResult> {
  const { kubeVersion, apiVersions } = pkg.environment;
  const flags = [
    ...[`--namespace=${pkg.namespace}`, '--include-crds', '--skip-tests', '--values=-'],
    ...(kubeVersion ? [`--kube-version=${kubeVersion}`] : []),
    ...(apiVersions ?? []).map((version) => `--api-versions=${version}`),
  ];
  const run = (chart: string): Promise<RunResult> =>
    runProgram(DEFAULT_SETTINGS, 'helm', ['template', pkg.name, chart, ...flags], {
      cwd: chart,
      input: JSON.stringify(values),
    });
  if (workspace === undefined) return run(resolve(root, folder));
  const inputs = plainInputs(workspace.repo, [[folder, 'chart']]);
  return withInputs(workspace.graph.disk, inputs, {}, (files) =>
    run(files.at(workspace.graph.disk.at(folder).path)),
  );
}

function reasonOf({ stderr, timedOut }: RunResult): string {
  if (timedOut) return `it ${tooSlow(DEFAULT_SETTINGS).message}`;
  return stderr
    .slice(Math.max(0, stderr.indexOf('Error: ')))
    .replace(/^Error: |\s*Use --debug flag.*/g, '')
    .trim()
    .replace(/\n+/g, '\n  ');
}

/** The chart's manifests. A chart whose schema has no room for our `global` gets none of it. */
export async function helmTemplate(
  tree: FileTree,
  pkg: Package,
  folder: string,
): Promise<{ text: string; seesGlobals: boolean }> {
  const withGlobals = mergeValues({ global: globalValues(pkg.environment) }, pkg.values);
  let result = await template(tree, pkg, folder, withGlobals);
  const seesGlobals = result.exitCode === 0 || !SCHEMA_REFUSES_GLOBAL.test(result.stderr);
  if (!seesGlobals) result = await template(tree, pkg, folder, pkg.values);
  if (result.exitCode === 0) return { text: result.stdout, seesGlobals };
  const path = join(tree.root, CONFIG_FILE);
  const sources = [{ path, text: readText(path) }];
  const reason = hideQuotedSecrets(reasonOf(result), { sources });
  throw new Refusal({
    path: pkg.path,
    message: `helm could not render the chart "${pkg.chart}": ${reason}`,
    fix: seesGlobals
      ? "Correct the package's values or its chart."
      : 'Correct the package\'s values. If the chart reads "global", its values.schema.json must allow that key.',
  });
}

import { join } from 'node:path';
import { mergeValues } from '@ws-shared/core';
import { CONFIG_FILE } from '@ws-shared/layout';
import { Refusal } from '@ws-shared/problems';
import { readText, type RunResult } from '@ws-shared/system';
import { hideQuotedSecrets } from '@ws-shared/system/secrets';
import { runProgram, tooSlow } from '@ws-shared/workspace';
import { globalValues, type Package } from './packages.js';

const DEFAULT_SETTINGS = { options: {}, config: {} };
const SCHEMA_REFUSES_GLOBAL = /specifications of the schema[^]*\bglobal\b/;

function template(pkg: Package, chartPath: string, values: unknown): Promise<RunResult> {
  const { kubeVersion, apiVersions } = pkg.environment;
  const args = [
    ...['template', pkg.name, chartPath, `--namespace=${pkg.namespace}`],
    ...['--include-crds', '--skip-tests', '--values=-'],
    ...(kubeVersion ? [`--kube-version=${kubeVersion}`] : []),
    ...(apiVersions ?? []).map((version) => `--api-versions=${version}`),
  ];
  return runProgram(DEFAULT_SETTINGS, 'helm', args, {
    cwd: chartPath,
    input: JSON.stringify(values),
  });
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
  root: string,
  pkg: Package,
  chartPath: string,
): Promise<{ text: string; seesGlobals: boolean }> {
  const withGlobals = mergeValues({ global: globalValues(pkg.environment) }, pkg.values);
  let result = await template(pkg, chartPath, withGlobals);
  const seesGlobals = result.exitCode === 0 || !SCHEMA_REFUSES_GLOBAL.test(result.stderr);
  if (!seesGlobals) result = await template(pkg, chartPath, pkg.values);
  if (result.exitCode === 0) return { text: result.stdout, seesGlobals };
  const sources = [{ path: join(root, CONFIG_FILE), text: readText(join(root, CONFIG_FILE)) }];
  const reason = hideQuotedSecrets(reasonOf(result), { sources });
  throw new Refusal({
    path: pkg.path,
    message: `helm could not render the chart "${pkg.chart}": ${reason}`,
    fix: seesGlobals
      ? "Correct the package's values or its chart."
      : 'Correct the package\'s values. If the chart reads "global", its values.schema.json must allow that key.',
  });
}

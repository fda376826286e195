import { join } from 'node:path';
import { mergeValues } from '@ws-shared/core';
import { CONFIG_FILE } from '@ws-shared/layout';
import { Refusal } from '@ws-shared/problems';
import { readText, run, type RunResult } from '@ws-shared/system';
import { hideQuotedSecrets } from '@ws-shared/system/secrets';
import { globalValues, type Package } from './packages.js';

const TIMEOUT_SECONDS = 120;
const SCHEMA_REFUSES_GLOBAL = /specifications of the schema[^]*\bglobal\b/;

function template(pkg: Package, chartPath: string, values: unknown): Promise<RunResult> {
  const { kubeVersion, apiVersions } = pkg.environment;
  const args = [
    ...['template', pkg.name, chartPath, `--namespace=${pkg.namespace}`],
    ...['--include-crds', '--skip-tests', '--values=-'],
    ...(kubeVersion ? [`--kube-version=${kubeVersion}`] : []),
    ...(apiVersions ?? []).map((version) => `--api-versions=${version}`),
  ];
  return run('helm', args, { input: JSON.stringify(values), timeoutMs: TIMEOUT_SECONDS * 1000 });
}

function reasonOf({ stderr, timedOut }: RunResult): string {
  if (timedOut) return `it did not finish in ${TIMEOUT_SECONDS} seconds`;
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

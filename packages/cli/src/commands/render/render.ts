import { dnsLabel, mergeValues, renderValues, type Rendered } from '@ws-shared/core';
import { findRoot } from '@ws-shared/layout';
import { toYamlStream } from '@ws-shared/manifests';
import {
  formatProblem,
  Refusal,
  UsageError,
  type FieldPath,
  type Problem,
} from '@ws-shared/problems';
import type { Command } from 'commander';
import { addExamples } from '../../command.js';
import { noticeColors, printJson, printNotice, printData } from '../../output.js';
import { environmentLayer, fileLayer, locateInLayers } from './layers.js';

interface Options {
  values: string[];
  env?: string;
  namespace: string;
  json?: boolean;
}

/** The pinned chart may have keys that this program is too old to know. */
async function renderForPinnedChart(values: unknown, namespace: string): Promise<Rendered> {
  const { pinnedChartKeys } = await import('@ws-shared/workspace/config');
  const isChartKey = pinnedChartKeys(findRoot(process.cwd()));
  const passedOver: Problem[] = [];
  const isNewerKey = (path: FieldPath): boolean => {
    if (!isChartKey(path)) return false;
    const message = 'is newer than this ws-shared, so the output lacks what it does';
    passedOver.push({ path, message, fix: 'Install the version that is pinned.' });
    return true;
  };
  const rendered = renderValues(values, { namespace, isNewerKey });
  return { ...rendered, warnings: [...passedOver, ...rendered.warnings] };
}

async function render({ values: files, env, namespace, json }: Options): Promise<void> {
  if (!dnsLabel.safeParse(namespace).success) {
    throw new UsageError({
      message: `--namespace ${JSON.stringify(namespace)} is not a namespace's name`,
      fix: 'Use at most 63 lower-case letters, digits and inner hyphens.',
    });
  }
  const layers = env === undefined ? [] : [await environmentLayer(env)];
  for (const file of files) layers.push(await fileLayer(file));

  const values = mergeValues(...layers.map((layer) => layer.values));
  let rendered = renderValues(values, { namespace });
  if (rendered.problems.length > 0) rendered = await renderForPinnedChart(values, namespace);
  const { resources, problems, warnings } = rendered;
  if (problems.length > 0) throw new Refusal(await locateInLayers(problems, layers));
  for (const warning of await locateInLayers(warnings, layers)) {
    printNotice(`${noticeColors.yellow('warning:')} ${formatProblem(warning)}`);
  }
  if (resources.length === 0)
    printNotice(`${noticeColors.yellow('note:')} the values list no ingresses`);
  if (json) printJson(resources);
  else printData(toYamlStream(resources));
}

export function configure(command: Command): void {
  command
    .requiredOption('-f, --values <files...>', 'values files, or - for stdin; a later one wins')
    .option('--env <name>', "start from this environment's values in ws-shared.yaml")
    .option('-n, --namespace <name>', "the release's namespace", 'default')
    .option('--json', 'print the resources as a JSON array')
    .action(render);
  addExamples(command, 'ws-shared render -f ingresses.yaml --env lab');
}

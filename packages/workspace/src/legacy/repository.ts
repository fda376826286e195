import { environmentOf, loadConfig, type Config } from '../config/index.js';
import { CONFIG_FILE } from '@ws-shared/layout';
import { locateProblems } from '@ws-shared/manifests/positions';
import { Refusal } from '@ws-shared/problems';
import { ruleSettingProblems } from '@ws-shared/rules';
import { Graph, overlaysOf } from '../graph/index.js';

export interface Repository {
  root: string;
  graph: Graph;
  config: Config;
  /** The folders that a full run builds, sorted. They are looked for on first use. */
  readonly overlays: string[];
  environmentOf: (folder: string) => ReturnType<typeof environmentOf>;
}

export function openRepository(root: string, config: Config = loadConfig(root)): Repository {
  const problems = ruleSettingProblems(config.validate?.rules);
  if (problems.length > 0) throw new Refusal(locateProblems(problems, config.text, CONFIG_FILE));
  const graph = new Graph(root);
  let overlays: string[] | undefined;
  return {
    root: graph.root,
    graph,
    config,
    get overlays() {
      return (overlays ??= overlaysOf(graph, config));
    },
    environmentOf: (folder) => environmentOf(config, folder),
  };
}

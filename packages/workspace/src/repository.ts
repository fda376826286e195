import { environmentOf, loadConfig, type Config } from './config/index.js';
import { CONFIG_FILE } from '@ws-shared/layout';
import { locateProblems } from '@ws-shared/manifests/positions';
import { Refusal } from '@ws-shared/problems';
import { ruleSettingProblems } from '@ws-shared/rules';
import { discover, Graph, type Discovery } from './graph/index.js';

export interface Repository {
  root: string;
  graph: Graph;
  config: Config;
  /** The folders that a full run builds, sorted. They are looked for on first use. */
  readonly overlays: string[];
  environmentOf: (folder: string) => ReturnType<typeof environmentOf>;
}

/**
 * The roots, and each overlay of a declared environment that no root of that environment includes:
 * `overlays/staging` is deployed even though `overlays/prod` is built on it.
 */
export function overlaysOf(
  graph: Graph,
  config: Config,
  { folders, roots }: Discovery = discover(graph, config.validate?.ignore ?? []),
): string[] {
  const overlays = new Set(roots);
  const declared = (folder: string): string | undefined => {
    const settings = environmentOf(config, folder)?.settings;
    return settings?.builtIn === false ? settings.name : undefined;
  };
  const members = folders.filter(
    (folder) => declared(folder) && graph.node(folder).kind === 'Kustomization',
  );
  const covered = new Set(
    members.flatMap((folder) =>
      graph
        .inputsOf(folder)
        .kustomizations.slice(1)
        .map((node) => node.folder)
        .filter((included) => declared(included) === declared(folder)),
    ),
  );
  for (const folder of members) if (!covered.has(folder)) overlays.add(folder);
  return [...overlays].sort();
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

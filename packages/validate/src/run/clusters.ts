import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { loadConfig, type Environment } from '@ws-shared/workspace/config';
import { isWithin, SUBMODULE_PATH } from '@ws-shared/layout';
import { differingFiles } from '@ws-shared/submodule';
import { firstFew } from '@ws-shared/problems';

function chartsOf({ namespaces }: Environment): string[] {
  const charts = Object.values(namespaces ?? {})
    .flatMap((namespace) => Object.entries(namespace?.packages ?? {}))
    .filter(([, declared]) => declared?.enabled !== false)
    .map(([name, declared]) => declared?.chart ?? name);
  return [...new Set(charts)];
}

/**
 * A generated cluster is plain manifests, so no build shows what another shared version does to it.
 * Names each whose shared charts differ between the submodule's checkout and `commit`.
 */
export async function clusterNotices(root: string, commit: string): Promise<string[]> {
  const config = loadConfig(root);
  const isShared = (chart: string): boolean =>
    !existsSync(join(root, config.charts ?? 'charts', chart, 'Chart.yaml'));
  const clusters = config.environments
    .map((environment) => ({ ...environment, charts: chartsOf(environment).filter(isShared) }))
    .filter(({ charts }) => charts.length > 0);
  if (clusters.length === 0) return [];

  const files = await differingFiles(join(root, SUBMODULE_PATH), commit);
  const differs = (chart: string): boolean =>
    files.some((file) => isWithin(file, `${SUBMODULE_PATH}/helm/${chart}`));
  return clusters.flatMap(({ output, charts }) => {
    const changed = charts.filter(differs);
    if (changed.length === 0) return [];
    return `${output} is generated from ${firstFew(changed)}, which this version changes: run "ws-shared generate" after the pin to see how`;
  });
}

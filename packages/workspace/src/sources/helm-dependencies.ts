import { posix } from 'node:path';
import { field, listAt, parseYaml, textAt } from '@ws-shared/manifests';
import { UserError } from '@ws-shared/problems';
import type { Repository } from '../repository.js';
import type { RemoteChart } from '../unit.js';

/** A chart that a local chart needs, and does not hold in its `charts/`. */
export interface Dependency {
  /** The file that lists it, and its index there. */
  file: string;
  index: number;
  name: string;
  /** The keys that lead to its values, in those of the outermost chart. */
  valuesAt: string[];
  /** The values that switch it on or off; the first that is set decides. */
  conditions: string[][];
  /** Where it goes, relative to the outermost chart. */
  target: string;
  from: { path: string } | RemoteChart;
}

/** One that cannot be read is for Helm to refuse. */
export function readChartFile({ graph, contents }: Repository, file: string): unknown {
  if (graph.disk.at(file).type !== 'file') return undefined;
  try {
    const read = (): unknown => parseYaml(graph.disk.readText(file), file).find(Boolean);
    // A repository's address may hold a password.
    return contents.matches(file, /:\/\/[^/\s]*@/) ? read() : contents.fact(file, 'chart', read);
  } catch (error) {
    if (error instanceof UserError) return undefined;
    throw error;
  }
}

/** What `helm dependency build` would fetch, and what the local ones among those need in turn. */
export function missingDependencies(
  repo: Repository,
  chart: string,
  outer?: Pick<Dependency, 'valuesAt' | 'target'> & { charts: string[] },
): Dependency[] {
  const { disk } = repo.graph;
  const isLegacy = disk.at(posix.join(chart, 'requirements.yaml')).type === 'file';
  const stem = posix.join(chart, isLegacy ? 'requirements' : 'Chart');
  const file = `${stem}.yaml`;
  const entries = listAt(readChartFile(repo, file), 'dependencies');
  const locked =
    entries.length > 0 ? listAt(readChartFile(repo, `${stem}.lock`), 'dependencies') : [];
  // What git ignores there was left by an earlier `helm dependency build`, and may be stale.
  const held = disk.namesIn(posix.join(chart, 'charts')).filter((name) => {
    const path = posix.join(chart, 'charts', name);
    return !repo.isIgnoredByGit(path) && !repo.isIgnoredByGit(`${path}/Chart.yaml`);
  });
  return entries.flatMap((entry, index): Dependency[] => {
    const [name = '', repository] = ['name', 'repository'].map((key) => textAt(entry, key));
    const isHeld = held.some(
      (one) => one === name || one.replace(/-v?\d+\.\d.*\.tgz$/, '') === name,
    );
    if (isHeld || repository === undefined || !/^\w[\w.-]*$/.test(name)) return [];
    const above = outer?.valuesAt ?? [];
    const dependency = {
      file,
      index,
      name,
      valuesAt: [...above, textAt(entry, 'alias') ?? name],
      conditions: (textAt(entry, 'condition')?.split(',') ?? []).map((path) => [
        ...above,
        ...path.trim().split('.'),
      ]),
      target: posix.join(outer?.target ?? '.', 'charts', name),
    };
    if (!repository.startsWith('file://')) {
      const lock = locked[index];
      const version = field(textAt(lock, 'name') === name ? lock : entry, 'version');
      return [
        {
          ...dependency,
          from: { repository, name, version: version ? String(version) : undefined },
        },
      ];
    }
    const { path } = disk.locate(chart, repository.slice('file://'.length));
    const charts = [...(outer?.charts ?? []), chart];
    if (charts.includes(path)) return [];
    return [
      { ...dependency, from: { path } },
      ...missingDependencies(repo, path, { ...dependency, charts }),
    ];
  });
}

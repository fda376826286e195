import { posix } from 'node:path';
import { field, listAt, textAt } from '@ws-shared/manifests';
import { UserError } from '@ws-shared/problems';
import { aliasIn } from '../fetch/helm-settings.js';
import type { Repository } from '../repository.js';
import type { Chart } from '../unit.js';
import { matchesLock } from './chart-lock.js';
import type { BuildContext, Dependency, UnitProblem } from './source.js';

/** One that cannot be read is for Helm to refuse. */
export function readChartFile({ graph }: Repository, file: string): unknown {
  if (graph.disk.at(file).type !== 'file') return undefined;
  try {
    return graph.disk.documents(file).find(Boolean);
  } catch (error) {
    if (error instanceof UserError) return undefined;
    throw error;
  }
}

/** A chart's list of dependencies and its lock. A lock that git ignores never reaches the deployer. */
function readRequirements(
  repo: Repository,
  chart: string,
): { file: string; entries: unknown[]; lockFile: string; lock: unknown } {
  const isLegacy = repo.graph.disk.at(posix.join(chart, 'requirements.yaml')).type === 'file';
  const stem = posix.join(chart, isLegacy ? 'requirements' : 'Chart');
  const [file, lockFile] = [`${stem}.yaml`, `${stem}.lock`];
  const entries = listAt(readChartFile(repo, file), 'dependencies');
  const isLocked = entries.length > 0 && !repo.isIgnoredByGit(lockFile);
  return { file, entries, lockFile, lock: isLocked ? readChartFile(repo, lockFile) : undefined };
}

/**
 * Argo CD runs `helm dependency build` if `charts/` lacks a dependency, and that refuses a lock
 * which no longer matches. Flux and kustomize never compare the two files.
 */
export async function staleLock(
  chart: Chart,
  { repo, unit, locator }: BuildContext,
): Promise<UnitProblem[]> {
  if (!('path' in chart) || unit.deployer?.tool !== 'argocd' || unit.doubt !== undefined) return [];
  const { file, entries, lockFile, lock } = readRequirements(repo, chart.path);
  if (!lock || missingDependencies(repo, chart.path).length === 0) return [];
  const apiVersion = textAt(
    readChartFile(repo, posix.join(chart.path, 'Chart.yaml')),
    'apiVersion',
  );
  if (matchesLock(entries, lock, (apiVersion ?? 'v1') === 'v1')) return [];
  const [document] = locator.files.documents(file);
  return [
    {
      message: `${lockFile} does not match these dependencies, so Argo CD cannot fetch them`,
      fix: `Run "helm dependency update ${chart.path}", and commit the lock.`,
      ...(document ? await locator.place(document, ['dependencies']) : { file }),
    },
  ];
}

/** What `helm dependency build` would fetch, and what the local ones among those need in turn. */
export function missingDependencies(
  repo: Repository,
  chart: string,
  outer?: Pick<Dependency, 'valuesAt' | 'target'> & { charts: string[] },
): Dependency[] {
  const { disk } = repo.graph;
  const { file, entries, lock } = readRequirements(repo, chart);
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
    // One chart may be listed in two versions, under two aliases.
    const first = entries.find((one) => textAt(one, 'name') === name);
    const folder = field(first, 'version') === field(entry, 'version') ? name : `${name}-${index}`;
    const dependency = {
      file,
      index,
      name,
      valuesAt: [...above, textAt(entry, 'alias') ?? name],
      conditions: (textAt(entry, 'condition')?.split(',') ?? []).map((path) => [
        ...above,
        ...path.trim().split('.'),
      ]),
      target: posix.join(outer?.target ?? '.', 'charts', folder),
    };
    if (!repository.startsWith('file://')) {
      const candidate = field(lock, 'dependencies', index);
      const locked = textAt(candidate, 'name') === name ? candidate : entry;
      const version = field(locked, 'version');
      // The lock has the address that an alias stood for.
      const address = (aliasIn(repository) && textAt(locked, 'repository')) || repository;
      return [
        {
          ...dependency,
          from: { repository: address, name, version: version ? String(version) : undefined },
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

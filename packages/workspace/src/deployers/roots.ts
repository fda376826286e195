// A root is what somebody applies by hand: a loose file, an overlay or a chart that holds deployers.
import { posix } from 'node:path';
import { isWithin } from '@ws-shared/layout';
import { filesNamed } from '../graph/discover.js';
import { ignoreMatcher, type Discovery } from '../graph/index.js';
import { foldersAbove, type Repository } from '../repository.js';
import type { Source } from '../unit.js';
import { DEPLOYER_TEXT } from './readers.js';
import type { DeployerFile } from './scan.js';

export interface RootCandidate {
  source: Source;
  path: string;
  /** Its files that hold deployers. */
  deployers: DeployerFile[];
  /** Another deployer names a folder that it lies in, so it is probably no root. */
  isPointedAt: boolean;
}

/** Argo CD's chart for Applications and ApplicationSets. */
export const APPS_CHART = 'argocd-apps';
/** Matches a chart's or a kustomization's files if its output may hold deployers. */
export const MAY_DEPLOY = new RegExp(`${DEPLOYER_TEXT.source}|\\b${APPS_CHART}\\b`);

/** The files and folders that kustomizations list only in comments. */
function commentedOut({ graph, contents }: Repository, folders: readonly string[]): Set<string> {
  return new Set(
    folders.flatMap((folder) => {
      const { file, inputs, edges } = graph.node(folder);
      const listed = [...inputs, ...edges].map(({ path }) => path);
      return [...contents.text(file).matchAll(/^\s*#[\s#]*- +["']?([\w./-]+)/gm)]
        .map(([, entry = '']) => posix.join(folder, entry).replace(/\/$/, ''))
        .filter((path) => path !== '.' && !listed.some((one) => isWithin(one, path)));
    }),
  );
}

export function findRootCandidates(
  repo: Repository,
  { folders }: Discovery,
  overlays: readonly string[],
  scanned: readonly DeployerFile[],
): RootCandidate[] {
  const { graph, contents, config } = repo;
  const isIgnored = ignoreMatcher(config.validate?.ignore ?? []);
  const isVisible = (path: string): boolean => !/(?:^|\/)\.[^/]/.test(path) && !isIgnored(path);
  const charts = filesNamed(repo.files, ['Chart.yaml']).map(posix.dirname);
  const inChart = (path: string): boolean =>
    charts.some((chart) => chart !== path && isWithin(path, chart === '.' ? 'templates' : chart));
  const chartRoots = charts.filter(
    (chart) =>
      isVisible(chart) &&
      !inChart(chart) &&
      !graph.has(chart) &&
      [
        `${chart}/Chart.yaml`,
        ...graph.disk.filesUnder(`${chart}/templates`).map(({ path }) => path),
      ].some((file) => contents.matches(posix.normalize(file), MAY_DEPLOY)),
  );
  if (scanned.length + chartRoots.length === 0) return [];

  const byFile = new Map(scanned.map((entry) => [entry.file, entry]));
  const named = folders.flatMap((folder) => graph.node(folder).inputs);
  const listed = new Set(named.map(({ path }) => path));
  const comments = commentedOut(repo, folders);
  const isCommentedOut = (path: string): boolean =>
    [...foldersAbove(path), path].some((one) => comments.has(one));
  // A folder is a kustomization's if it has one, or if one lists deployers in it.
  const withListedDeployers = new Set(
    named.filter(({ path }) => byFile.has(path)).map(({ path }) => posix.dirname(path)),
  );
  const unlisted = scanned.filter(({ file }) => !listed.has(file) && !inChart(file));
  const switchedOff = unlisted.filter(
    ({ file }) => isCommentedOut(file) || withListedDeployers.has(posix.dirname(file)),
  );
  const loose = unlisted.filter(
    (entry) =>
      isVisible(entry.file) &&
      !switchedOff.includes(entry) &&
      !graph.has(posix.dirname(entry.file)),
  );

  const found = [
    ...loose.map((entry) => ({
      source: { kind: 'manifest', path: entry.file } as const,
      path: entry.file,
      deployers: [entry],
    })),
    ...overlays
      .filter((path) => isVisible(path) && !isCommentedOut(path))
      .flatMap((path) => {
        const inputs = graph.inputsOf(path);
        const deployers = inputs.files.flatMap(
          ({ path: file, role }) => (role === 'resource' && byFile.get(file)) || [],
        );
        const hasChart =
          inputs.charts.includes(APPS_CHART) ||
          inputs.folders.some((chart) => chartRoots.includes(chart.path));
        return deployers.length > 0 || hasChart
          ? [{ source: { kind: 'kustomize', path } as const, path, deployers }]
          : [];
      }),
    ...chartRoots
      .filter((path) => !listed.has(path))
      .map((path) => ({
        source: {
          kind: 'helm',
          chart: { path },
          releaseName: posix
            .basename(graph.disk.absolute(path))
            .toLowerCase()
            .replace(/[^a-z0-9-]/g, '-'),
          values: [],
        } satisfies Source,
        path,
        deployers: [],
      })),
  ];

  // What only a deployer that is switched off would deploy is switched off too.
  const abandoned = new Set(switchedOff.flatMap(({ targets }) => targets.map(({ path }) => path)));
  const pointers = new Map<string, string[]>();
  for (const { file, targets } of scanned) {
    for (const { path } of targets) pointers.set(path, [...(pointers.get(path) ?? []), file]);
  }
  const leadsOn = (deployers: DeployerFile[]): boolean =>
    deployers.length === 0 || deployers.some((one) => !one.hasOnlyReleases);
  const hasLeaders = scanned.some(
    ({ hasOnlyReleases, file }) => !hasOnlyReleases && isVisible(file),
  );
  return (
    found
      .filter(
        ({ source, path }) =>
          !abandoned.has(source.kind === 'manifest' ? posix.dirname(path) : path),
      )
      // Where deployers lead to releases, an overlay of releases that none leads to is not deployed.
      .filter(
        ({ source, deployers }) => leadsOn(deployers) || !hasLeaders || source.kind === 'manifest',
      )
      .map((candidate) => ({
        ...candidate,
        isPointedAt:
          ['.', ...foldersAbove(candidate.path), candidate.path].some((folder) =>
            pointers
              .get(folder)
              ?.some((file) => !candidate.deployers.some((own) => own.file === file)),
          ) || candidate.source.kind === 'helm',
      }))
  );
}

// A root is what somebody applies by hand: a loose file, an overlay or a chart that holds deployers.
import { posix } from 'node:path';
import { groupBy } from '@ws-shared/collections';
import { BUILT_MARK, isWithin } from '@ws-shared/layout';
import { filesNamed } from '../graph/discover.js';
import { ignoreMatcher, type Discovery } from '../graph/index.js';
import { foldersAbove, type Repository } from '../repository.js';
import type { Source } from '../unit.js';
import { APPS_CHART } from './application/apps-chart.js';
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

/** Matches a chart's or a kustomization's files if its output may hold deployers. */
export const MAY_DEPLOY = new RegExp(`${DEPLOYER_TEXT.source}|\\b${APPS_CHART}\\b`);

const RETIRED_FOLDER =
  /(?:^|\/)_?(?:archived?|attic|deprecated|disabled|obsolete|retired|unused)\//i;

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

type Candidate = Omit<RootCandidate, 'isPointedAt'>;

const isUnder = (path: string, folders: ReadonlySet<string>): boolean =>
  foldersAbove(path).some((folder) => folders.has(folder));

/** The outermost charts whose templates or dependencies hold deployers. */
function chartsOfDeployers({ graph, contents }: Repository, charts: ReadonlySet<string>): string[] {
  return [...charts].filter((chart) => {
    if (isUnder(chart, charts) || graph.has(chart)) return false;
    const templates = graph.disk.filesUnder(posix.join(chart, 'templates')).map(({ path }) => path);
    return [posix.join(chart, 'Chart.yaml'), ...templates].some((file) =>
      contents.matches(file, MAY_DEPLOY),
    );
  });
}

function chartCandidate(path: string): Candidate {
  const name = posix.basename(path).toLowerCase();
  const releaseName = /^[a-z0-9][a-z0-9-]*$/.test(name) ? name : 'root';
  return {
    source: { kind: 'helm', chart: { path }, releaseName, values: [] },
    path,
    deployers: [],
  };
}

/** Each file, overlay or chart that would be a root if no deployer reached it. */
const FLUX_DEPLOYER = /\.toolkit\.fluxcd\.io\/v\d/;
const FLUX_INPUT = /^kind: *["']?(?:ConfigMap|Secret|(?:Git|Helm|OCI)Repository)["']?\s*$/m;

/** Whoever applies a loose Flux deployer applies the settings and sources that lie beside it too. */
function besideFluxRoots({ files, contents }: Repository, loose: readonly string[]): string[] {
  const home = (file: string): string =>
    /^(?:.*\/)?clusters\/[^/]+(?=\/)/.exec(file)?.[0] ?? posix.dirname(file);
  const homes = new Set(loose.filter((file) => contents.matches(file, FLUX_DEPLOYER)).map(home));
  if (homes.size === 0) return [];
  return filesNamed(files, ['*.yaml', '*.yml']).filter(
    (file) => homes.has(home(file)) && contents.matches(file, FLUX_INPUT),
  );
}

export function findRootCandidates(
  repo: Repository,
  { folders }: Discovery,
  overlays: readonly string[],
  scanned: readonly DeployerFile[],
): RootCandidate[] {
  const { graph, config } = repo;
  const charts = new Set(filesNamed(repo.files, ['Chart.yaml']).map(posix.dirname));
  const deployingCharts = chartsOfDeployers(repo, charts);
  const usesAppsChart = folders.some((folder) => graph.node(folder).charts.includes(APPS_CHART));
  if (scanned.length + deployingCharts.length === 0 && !usesAppsChart) return [];

  const byFile = new Map(scanned.map((entry) => [entry.file, entry]));
  const named = folders.flatMap((folder) => graph.node(folder).inputs);
  const listed = new Set(named.map(({ path }) => path));
  const comments = commentedOut(repo, folders);
  const isCommentedOut = (path: string): boolean => comments.has(path) || isUnder(path, comments);
  // Where a kustomization lists deployers, one that it does not list was left out on purpose.
  const withListedDeployers = new Set(
    named.filter(({ path }) => byFile.has(path)).map(({ path }) => posix.dirname(path)),
  );
  const isSwitchedOff = ({ file }: DeployerFile): boolean =>
    isCommentedOut(file) || isUnder(file, withListedDeployers);
  const unlisted = scanned.filter(({ file }) => !listed.has(file) && !isUnder(file, charts));
  // What only such a deployer would deploy is switched off too.
  const abandoned = new Set(
    unlisted.filter(isSwitchedOff).flatMap(({ targets }) => targets.map(({ path }) => path)),
  );

  const isIgnored = ignoreMatcher(config.validate?.ignore ?? []);
  const isVisible = (path: string): boolean => !/(?:^|\/)\.[^/]/.test(path) && !isIgnored(path);
  const hasLeaders = scanned.some(
    ({ hasOnlyReleases, file }) => !hasOnlyReleases && isVisible(file),
  );
  const overlayCandidate = (path: string): Candidate[] => {
    const inputs = graph.inputsOf(path);
    const deployers = inputs.files.flatMap(
      ({ path: file, role }) => (role === 'resource' && byFile.get(file)) || [],
    );
    const hasChart =
      inputs.charts.includes(APPS_CHART) ||
      inputs.folders.some((chart) => deployingCharts.includes(chart.path));
    // Where other deployers lead to the releases, an overlay of releases alone is no root.
    const isRoot =
      hasChart || deployers.some(({ hasOnlyReleases }) => !hasOnlyReleases || !hasLeaders);
    return isRoot ? [{ source: { kind: 'kustomize', path }, path, deployers }] : [];
  };
  // A saved `build` holds copies of the deployers, which nobody applies.
  const isLoose = (file: string): boolean =>
    !repo.contents.text(file).startsWith(BUILT_MARK) &&
    !graph.has(posix.dirname(file)) &&
    !abandoned.has(posix.dirname(file));
  const loose = unlisted
    .filter((entry) => !isSwitchedOff(entry))
    .map(({ file }) => file)
    .filter(isLoose);
  const beside = besideFluxRoots(repo, loose.filter(isVisible)).filter(
    (file) => isLoose(file) && !byFile.has(file) && !listed.has(file) && !isUnder(file, charts),
  );
  const found = [
    ...[...loose, ...beside].map((path): Candidate => ({
      source: { kind: 'manifest', path },
      path,
      deployers: [byFile.get(path) ?? []].flat(),
    })),
    ...overlays.flatMap(overlayCandidate),
    ...deployingCharts.filter((path) => !listed.has(path)).map(chartCandidate),
  ].filter(({ path }) => isVisible(path) && !isCommentedOut(path) && !abandoned.has(path));
  const current = found.filter(({ path }) => !RETIRED_FOLDER.test(path));

  const pointers = groupBy(
    scanned.flatMap(({ file, targets }) => targets.map(({ path }) => ({ file, path }))),
    ({ path }) => path,
  );
  const isPointedAt = ({ path, deployers }: Candidate): boolean =>
    ['.', ...foldersAbove(path), path].some((folder) =>
      pointers.get(folder)?.some(({ file }) => !deployers.some((own) => own.file === file)),
    );
  return (current.length > 0 ? current : found).map((candidate) => ({
    ...candidate,
    // A chart is more often given its values by a deployer than installed by hand.
    isPointedAt: candidate.source.kind === 'helm' || isPointedAt(candidate),
  }));
}

// A root is what somebody applies by hand: a loose file, an overlay or a chart that holds deployers.
import { posix } from 'node:path';
import { groupBy } from '@ws-shared/collections';
import { BUILT_MARK, KUSTOMIZATION_FILES } from '@ws-shared/layout';
import { filesNamed, yamlFiles } from '../graph/discover.js';
import { ignoreMatcher, type Discovery } from '../graph/index.js';
import { foldersAbove, type Repository } from '../repository.js';
import type { Source } from '../unit.js';
import { APPS_CHART } from './application/apps-chart.js';
import type { SetAside } from './deployment.js';
import { hiddenByName, notApplied, unusedBase, unusedByName } from './guesses.js';
import { DEPLOYER_TEXT } from './readers.js';
import type { DeployerFile } from './scan.js';
import { isUnder, switchFinder } from './switched-off.js';

export interface RootCandidate {
  source: Source;
  path: string;
  /** The files in it that hold deployers. */
  deployers: DeployerFile[];
  /** Another deployer names a folder that it lies in, so it is probably no root. */
  isPointedAt: boolean;
}

/** A candidate that a guess keeps from being a root. */
export interface Guessed {
  candidate: RootCandidate;
  guess: SetAside;
  /** Only its name speaks against it, so what it deploys is still checked, as not deployed. */
  isFollowed: boolean;
}

/** Matches a chart's or a kustomization's files if its output may hold deployers. */
export const MAY_DEPLOY = new RegExp(`${DEPLOYER_TEXT.source}|\\b${APPS_CHART}\\b`);

type Candidate = Omit<RootCandidate, 'isPointedAt'>;

/** The outermost charts whose templates or dependencies hold deployers. */
function chartsOfDeployers({ graph, disk }: Repository, charts: ReadonlySet<string>): string[] {
  return [...charts].filter((chart) => {
    if (isUnder(chart, charts) || graph.has(chart)) return false;
    const templates = graph.disk.filesUnder(posix.join(chart, 'templates')).map(({ path }) => path);
    return [posix.join(chart, 'Chart.yaml'), ...templates].some((file) =>
      disk.matches(file, MAY_DEPLOY),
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

const FLUX_DEPLOYER = /\.toolkit\.fluxcd\.io\/v\d/;
const FLUX_INPUT =
  /^kind: *["']?(?:ConfigMap|Secret|(?:Git|Helm|OCI)Repository|ArtifactGenerator)["']?\s*$/m;

/** Whoever applies a loose Flux deployer applies the settings and sources that lie beside it too. */
function besideFluxRoots({ files, disk }: Repository, loose: readonly string[]): string[] {
  const home = (file: string): string =>
    /^(?:.*\/)?clusters\/[^/]+(?=\/)/.exec(file)?.[0] ?? posix.dirname(file);
  const homes = new Set(loose.filter((file) => disk.matches(file, FLUX_DEPLOYER)).map(home));
  if (homes.size === 0) return [];
  return yamlFiles(files).filter((file) => homes.has(home(file)) && disk.matches(file, FLUX_INPUT));
}

function guessFromFlaw({ source, path, deployers: [file] }: Candidate): SetAside | undefined {
  if (source.kind !== 'manifest') return undefined;
  if (file?.flaw === 'template') return notApplied(path, 'it is a template for another tool');
  // Large JSON files are nearly always data, such as dashboards.
  const isData = file?.flaw === 'unreadable' && path.endsWith('.json');
  return isData ? notApplied(path, 'it is JSON that is too large or may not be read') : undefined;
}

/** Tells whether a deployer outside a candidate names a folder that the candidate lies in. */
function pointerFinder(scanned: readonly DeployerFile[]): (candidate: Candidate) => boolean {
  const pointers = groupBy(
    scanned.flatMap(({ file, targets }) => targets.map(({ path }) => ({ file, path }))),
    ({ path }) => path,
  );
  return ({ path, deployers }) =>
    ['.', ...foldersAbove(path), path].some((folder) =>
      pointers.get(folder)?.some(({ file }) => !deployers.some((own) => own.file === file)),
    );
}

/** Each file, overlay or chart that would be a root if no deployer reached it. */
export function findRootCandidates(
  repo: Repository,
  { folders }: Discovery,
  overlays: readonly string[],
  scanned: readonly DeployerFile[],
): { candidates: RootCandidate[]; guessed: Guessed[] } {
  const { graph, config, disk } = repo;
  const charts = new Set(filesNamed(repo.files, ['Chart.yaml']).map(posix.dirname));
  const deployingCharts = chartsOfDeployers(repo, charts);
  const usesAppsChart = folders.some((folder) => graph.node(folder).charts.includes(APPS_CHART));
  if (scanned.length + deployingCharts.length === 0 && !usesAppsChart)
    return { candidates: [], guessed: [] };

  const isIgnored = ignoreMatcher(config.validate?.ignore ?? []);
  const isNamedRoot = ignoreMatcher(config.validate?.roots ?? []);
  const parsed = scanned.filter(({ flaw }) => flaw !== 'template');
  const byFile = new Map(parsed.map((entry) => [entry.file, entry]));
  const listed = new Set(
    folders.flatMap((folder) => graph.node(folder).inputs).map(({ path }) => path),
  );
  const isUnlisted = (file: string): boolean => !listed.has(file) && !isUnder(file, charts);
  // A saved `build` holds copies of the deployers, which nobody applies.
  const isLoose = (file: string): boolean =>
    isUnlisted(file) &&
    !KUSTOMIZATION_FILES.includes(posix.basename(file)) &&
    !disk.text(file).startsWith(BUILT_MARK);
  const switchedOff = switchFinder(
    repo,
    folders,
    parsed.filter(({ file }) => listed.has(file)),
    parsed.filter(({ file }) => isUnlisted(file)),
    isNamedRoot,
  );

  const hasLeaders = parsed.some(
    ({ hasOnlyReleases, file }) =>
      !hasOnlyReleases && !isIgnored(file) && (isNamedRoot(file) || !hiddenByName(file)),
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
    const leads = ({ hasOnlyReleases, flaw }: DeployerFile): boolean =>
      !hasOnlyReleases || !hasLeaders || flaw === 'unreadable' || isNamedRoot(path);
    const isRoot = hasChart || deployers.some(leads);
    return isRoot ? [{ source: { kind: 'kustomize', path }, path, deployers }] : [];
  };
  const fileCandidate = (path: string, ...deployers: DeployerFile[]): Candidate => ({
    source: { kind: 'manifest', path },
    path,
    deployers,
  });
  const strongGuess = (one: Candidate): SetAside | undefined =>
    isNamedRoot(one.path)
      ? undefined
      : (hiddenByName(one.path) ?? switchedOff(one) ?? guessFromFlaw(one));
  const isOpen = (one: Candidate): boolean => !isIgnored(one.path) && !strongGuess(one);

  const loose = scanned.flatMap((one) => (isLoose(one.file) ? fileCandidate(one.file, one) : []));
  const beside = besideFluxRoots(
    repo,
    loose.filter(isOpen).map(({ path }) => path),
  ).flatMap((file) => (isLoose(file) && !byFile.has(file) ? fileCandidate(file) : []));
  const all = [
    ...loose,
    ...beside.filter(isOpen),
    ...overlays.flatMap(overlayCandidate),
    ...deployingCharts.filter((path) => !listed.has(path)).map(chartCandidate),
  ].filter(({ path }) => !isIgnored(path));

  const open = all.filter(isOpen);
  const targets = new Set(scanned.flatMap((file) => file.targets.map(({ path }) => path)));
  const weakGuess = ({ source, path }: Candidate): SetAside | undefined => {
    if (isNamedRoot(path)) return undefined;
    const mayBeBase = source.kind === 'kustomize' && !targets.has(path);
    return unusedByName(path) ?? (mayBeBase ? unusedBase(path, open) : undefined);
  };
  const hasOtherRoots = open.some((one) => !weakGuess(one));
  const isPointedAt = pointerFinder(scanned);
  const [candidates, guessed]: [RootCandidate[], Guessed[]] = [[], []];
  for (const one of all) {
    // A chart is more often given its values by a deployer than installed by hand.
    const candidate = { ...one, isPointedAt: one.source.kind === 'helm' || isPointedAt(one) };
    const strong = strongGuess(one);
    const guess = strong ?? (hasOtherRoots ? weakGuess(one) : undefined);
    if (guess === undefined) candidates.push(candidate);
    else if (one.deployers.length > 0 || one.source.kind !== 'manifest')
      guessed.push({ candidate, guess, isFollowed: !strong });
  }
  return { candidates, guessed };
}

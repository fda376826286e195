import { posix } from 'node:path';
import { ENVIRONMENT_VALUES_FILE, INGRESS_CHART, SUBMODULE_PATH } from '@ws-shared/layout';
import { field, listAt } from '@ws-shared/manifests';
import { didYouMean, Refusal, UsageError } from '@ws-shared/problems';
import { helmReleases } from '@ws-shared/workspace/kustomization';
import { referenceTo, tidyPath, type Draft } from '../files/index.js';
import { COPY_FILE, findList } from '../shared-list/format.js';
import { appendIn, setIn } from '../yaml/index.js';
import { writeDerived } from './derived.js';
import { joinEnvironment, RELEASE_FOLDER } from './environment.js';
import {
  addPath,
  ensureKustomization,
  pathsIn,
  readKustomization,
  sharedPath,
  type Kustomization,
} from './kustomization.js';
import { chartReleases, mainValuesFile, readReleases, type Release } from './releases.js';

export const RELEASE_NAME = 'ingresses';
const OWN_VALUES_FILE = 'ingress-values.yaml';

function findsChart(draft: Draft, { folder, content }: Kustomization): boolean {
  const [release] = helmReleases({ ...content, helmCharts: [{ name: INGRESS_CHART }] });
  const chart = tidyPath(posix.join(folder, release?.chart ?? ''));
  return chart === `${SUBMODULE_PATH}/helm/${INGRESS_CHART}` || draft.exists(chart);
}

/** A kustomization has one `chartHome`, and kustomize downloads its remote charts into it. */
function chartHomeIsTaken(draft: Draft, kustomization: Kustomization): boolean {
  return helmReleases(kustomization.content).length > 0 && !findsChart(draft, kustomization);
}

export function ownFolderFor(draft: Draft, overlay: Kustomization): Kustomization {
  const folder = posix.join(overlay.folder, RELEASE_FOLDER);
  if (!pathsIn(overlay, 'resources', 'bases').includes(folder)) {
    if (readKustomization(draft, folder)) {
      throw new Refusal({
        file: folder,
        message: `is needed for the ingress chart, because other charts use the chartHome of ${overlay.file}`,
        fix: 'Rename that folder, or list it under "resources".',
      });
    }
    draft.note(
      `other charts use the chartHome of ${overlay.file}, so its ingresses are in ${folder}`,
    );
    addPath(draft, overlay.folder, 'resources', folder);
  }
  return ensureKustomization(draft, folder);
}

/** Writes the values file of a release that needs no values from one, and returns its name. */
export function writeOwnValues(draft: Draft, folder: string): string {
  const file = posix.join(folder, OWN_VALUES_FILE);
  if (draft.exists(file))
    throw new Refusal({ message: `${file} is in the way`, fix: 'Rename it.' });
  draft.write(
    file,
    '# Without this file, kustomize may not read a chart outside this folder.\n{}\n',
  );
  return OWN_VALUES_FILE;
}

export function addRelease(draft: Draft, kustomization: Kustomization, valuesFile: string): void {
  const { folder, file } = kustomization;
  if (!findsChart(draft, kustomization)) {
    const shared = posix.dirname(sharedPath(draft, `helm/${INGRESS_CHART}`));
    setIn(draft, file, ['helmGlobals', 'chartHome'], referenceTo(shared, folder));
  }
  // A local values file is also what lets kustomize read a chart from outside the overlay.
  const release = {
    name: INGRESS_CHART,
    releaseName: RELEASE_NAME,
    valuesFile,
    // A new overlay of an application with one list gets the entries of that list.
    ...(valuesFile === ENVIRONMENT_VALUES_FILE &&
      findList(draft, folder) && { additionalValuesFiles: [COPY_FILE] }),
  };
  appendIn(draft, file, ['helmCharts'], release);
}

/** A release with a domain or ingresses of its own is left to its own values. */
function isBare(chart: unknown): boolean {
  return (
    field(chart, 'valuesFile') == null &&
    field(chart, 'valuesInline', 'domains', 'localDomainSuffix') == null &&
    listAt(chart, 'valuesInline', 'ingresses').length === 0 &&
    listAt(chart, 'additionalValuesFiles').length === 0
  );
}

/** A command must start from the shared list as it is now, not as it was last copied. */
export function refreshSharedCopy(draft: Draft, { folder, file }: Kustomization): void {
  if (!draft.read(file)?.includes(COPY_FILE)) return;
  writeDerived(draft, posix.join(folder, COPY_FILE), () => joinEnvironment(draft, folder));
}

/** The overlay's releases of the ingress chart. One is added if it has none. */
export function useChart(draft: Draft, overlay: string, environment?: string): Release[] {
  let host = ensureKustomization(draft, overlay);
  if (chartReleases(host).length === 0 && chartHomeIsTaken(draft, host)) {
    host = ownFolderFor(draft, host);
  }
  const { folder, file, content } = host;
  const [first, second] = chartReleases(host).map((release) => release.field);
  if (first === undefined) addRelease(draft, host, ENVIRONMENT_VALUES_FILE);
  else if (second === undefined && isBare(field(content, ...first))) {
    setIn(draft, file, [...first, 'valuesFile'], ENVIRONMENT_VALUES_FILE);
  }

  const edited = ensureKustomization(draft, folder);
  const valuesFile = posix.join(folder, ENVIRONMENT_VALUES_FILE);
  if (chartReleases(edited).some((release) => mainValuesFile(edited, release) === valuesFile)) {
    const owner = environment === undefined ? folder : overlay;
    writeDerived(draft, valuesFile, () => joinEnvironment(draft, owner, environment));
  } else if (environment !== undefined) {
    draft.note(
      `the release in ${file} has values of its own, so those of "${environment}" are not used`,
    );
  }
  refreshSharedCopy(draft, edited);
  return readReleases(draft, edited);
}

export function releaseNamed(releases: Release[], name: string): Release {
  const release = releases.find((candidate) => candidate.name === name);
  if (release) return release;
  throw new UsageError({
    file: releases[0]?.kustomization.file,
    message: `has no release "${name}" of ${INGRESS_CHART}`,
    fix: didYouMean(
      name,
      releases.flatMap((candidate) => candidate.name ?? []),
    ),
  });
}

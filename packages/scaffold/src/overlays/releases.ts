import { posix } from 'node:path';
import { mergeValues } from '@ws-shared/core';
import type { IsNewerKey } from '@ws-shared/core/checking';
import { INGRESS_CHART } from '@ws-shared/layout';
import { field, listAt, textAt } from '@ws-shared/manifests';
import { locateProblems } from '@ws-shared/manifests/positions';
import { Refusal, type FieldPath, type Problem } from '@ws-shared/problems';
import { pinnedChartKeys } from '@ws-shared/workspace/config';
import {
  helmReleases,
  type Release as HelmRelease,
  type ValuesLayer,
} from '@ws-shared/workspace/kustomization';
import { tidyPath, type Draft } from '../files/index.js';
import { COPY_FILE, LIST_FILE } from '../shared-list/format.js';
import { readValue } from '../yaml/index.js';
import {
  kustomizationFiles,
  kustomizationFolders,
  readableKustomization,
  type Kustomization,
} from './kustomization.js';

/** One source of a release's values, and where it is written. */
export interface Layer {
  file: string;
  path: FieldPath;
  values: unknown;
}

/** An item of `helmCharts` that installs the ingress chart. */
export interface Release {
  kustomization: Kustomization;
  path: FieldPath;
  name?: string;
  namespace?: string;
  valuesFile?: string;
  /** A later layer wins over an earlier one. */
  layers: Layer[];
  values: unknown;
  /** Lists do not merge, so only the last layer that has `ingresses` counts. */
  entriesLayer: Layer;
  /** Tells `renderValues` which keys the pinned chart has and this program lacks. */
  isNewerKey: IsNewerKey;
}

function readLayer(
  draft: Draft,
  kustomization: Kustomization,
  { field: path, reference }: ValuesLayer,
): Layer {
  if (reference === undefined)
    return { file: kustomization.file, path, values: field(kustomization.content, ...path) };
  const file = tidyPath(posix.join(kustomization.folder, reference));
  if (draft.isFile(file)) return { file, path: [], values: readValue(draft, file) };
  const problem = {
    path,
    message: `${reference} is not a file in the repository`,
    fix: 'Correct the path. If it is a generated file, run "ws-shared generate".',
  };
  const text = draft.read(kustomization.file) ?? '';
  throw new Refusal(locateProblems([problem], text, kustomization.file));
}

function withValues(draft: Draft, kustomization: Kustomization, release: HelmRelease): Release {
  const { field: path, releaseName, namespace } = release;
  const layers = release.layers.map((layer) => readLayer(draft, kustomization, layer));
  const mainFile = mainValuesFile(kustomization, release);
  const inline = { file: kustomization.file, path: [...path, 'valuesInline'], values: undefined };
  // With `replace`, the first inline value would switch the file off.
  const replaces = textAt(kustomization.content, ...path, 'valuesMerge') === 'replace';
  return {
    kustomization,
    path,
    name: releaseName,
    namespace,
    valuesFile: mainFile,
    layers,
    isNewerKey: pinnedChartKeys(draft.place),
    values: mergeValues(...layers.map(({ values }) => values)),
    entriesLayer:
      layers.findLast(({ values }) => field(values, 'ingresses') !== undefined) ??
      (replaces ? layers.find(({ file }) => file === mainFile) : undefined) ??
      inline,
  };
}

/** The release's `valuesFile`, from the repository's root. */
export function mainValuesFile(
  { folder }: Kustomization,
  { valuesFiles }: HelmRelease,
): string | undefined {
  const main = valuesFiles.find(({ field }) => typeof field.at(-1) === 'string');
  return main && tidyPath(posix.join(folder, main.reference));
}

/** The kustomization's `helmCharts` items that install the ingress chart, without their values. */
export function chartReleases({ content }: Kustomization): HelmRelease[] {
  return helmReleases(content).filter(
    ({ name, field }) => posix.basename(name) === INGRESS_CHART && field[0] === 'helmCharts',
  );
}

export function readReleases(draft: Draft, kustomization: Kustomization): Release[] {
  return chartReleases(kustomization).map((release) => withValues(draft, kustomization, release));
}

/** Every release in or below the folder. `prepare` runs on each kustomization that has one, first. */
export function releasesUnder(
  draft: Draft,
  under: string,
  {
    ignored,
    prepare,
    onUnreadable,
  }: {
    ignored?: ReadonlySet<string>;
    prepare?: (draft: Draft, kustomization: Kustomization) => void;
    /** Told of each folder that is passed over because its kustomization does not parse. */
    onUnreadable?: (folder: string) => void;
  } = {},
): Release[] {
  return kustomizationFolders(draft, under, ignored)
    .filter((folder) =>
      kustomizationFiles(draft, folder).some((file) => draft.read(file)?.includes(INGRESS_CHART)),
    )
    .flatMap((folder) => {
      const kustomization = readableKustomization(draft, folder);
      if (kustomization === undefined) {
        onUnreadable?.(folder);
        return [];
      }
      prepare?.(draft, kustomization);
      return readReleases(draft, kustomization);
    });
}

export function releaseEntries(release: Release): unknown[] {
  return listAt(release.values, 'ingresses');
}

export function usesSharedList({ entriesLayer }: Release): boolean {
  return posix.basename(entriesLayer.file) === COPY_FILE;
}

/** Lists do not merge, so entries beside the copy of a shared list would silently be left out. */
export function refuseHiddenEntries(draft: Draft, kustomization: Kustomization): void {
  if (!draft.read(kustomization.file)?.includes(COPY_FILE)) return;
  for (const { layers, entriesLayer } of readReleases(draft, kustomization).filter(
    usesSharedList,
  )) {
    const hidden = layers.find(
      (it) => it !== entriesLayer && listAt(it.values, 'ingresses').length > 0,
    );
    if (hidden === undefined) continue;
    const problem = {
      path: [...hidden.path, 'ingresses'],
      message: `is not read, because the list in ${COPY_FILE} replaces it`,
      fix: `Move its entries into ${LIST_FILE}.`,
    };
    throw new Refusal(locateProblems([problem], draft.read(hidden.file) ?? '', hidden.file));
  }
}

/** Points a problem with the merged values at the file and line that the value comes from. */
export function locateInRelease(draft: Draft, release: Release, problem: Problem): Problem[] {
  const path = problem.path ?? [];
  const layer =
    release.layers.findLast(({ values }) => field(values, ...path) !== undefined) ??
    release.entriesLayer;
  const placed = { ...problem, path: [...layer.path, ...path] };
  return locateProblems([placed], draft.read(layer.file) ?? '', layer.file);
}

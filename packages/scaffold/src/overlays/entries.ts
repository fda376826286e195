import { posix } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { mergeValues, renderValues, type Entry, type Rendered } from '@ws-shared/core';
import { CONFIG_FILE, ENVIRONMENT_VALUES_FILE, isWithin } from '@ws-shared/layout';
import { resourceId, textAt, type Resource } from '@ws-shared/manifests';
import {
  formatFieldPath,
  formatProblem,
  Refusal,
  UsageError,
  type Problem,
} from '@ws-shared/problems';
import { generatedLabel, type Draft } from '../files/index.js';
import { entryName } from '../shared-list/format.js';
import { saveEditedCopies } from '../shared-list/store.js';
import { updateIn, withValueAt } from '../yaml/index.js';
import { appendItems, type CommentedItem } from '../yaml/lists.js';
import { locateInRelease, releaseEntries, usesSharedList, type Release } from './releases.js';
import { releaseNamed, useChart } from './use-chart.js';

export interface EntryOptions {
  environment?: string;
  /** The `releaseName` to add to, when the overlay has several. */
  release?: string;
  /** Change an entry of the same name instead of refusing. */
  update?: boolean;
  /** Fills in what the request leaves open. `present` is the entry that it would change. */
  complete?: (entry: Entry, release: Release, present?: unknown) => Entry;
  onEdit?: (file: string) => void;
}

function render(release: Release, entries: unknown[]): Rendered {
  return renderValues(withValueAt(release.values, ['ingresses'], entries), release);
}

export function usesEnvironment({ valuesFile }: Release): boolean {
  return posix.basename(valuesFile ?? '') === ENVIRONMENT_VALUES_FILE;
}

/** An update may move the only entry of that name to another namespace. */
export function indexOfSame(release: Release, entry: Entry, { update }: EntryOptions): number {
  const { namespace } = entry.service;
  const entries = releaseEntries(release);
  const named = entries.filter((other) => entryName(other) === entryName(entry));
  const matching = named.filter(
    (other) =>
      !namespace ||
      (update && named.length === 1) ||
      namespace === (textAt(other, 'service', 'namespace') ?? release.namespace ?? 'default'),
  );
  if (matching.length <= 1) return entries.indexOf(matching[0]);
  throw new UsageError({
    file: release.entriesLayer.file,
    message: `has several entries named "${entryName(entry)}"`,
    fix: 'Choose one with --namespace.',
  });
}

/** A port, and the choice between `path` and `paths`, are replaced whole; the rest is merged. */
function updated(present: unknown, entry: Entry): unknown {
  let kept = present;
  if (entry.service.port) kept = withValueAt(kept, ['service', 'port'], entry.service.port);
  if (entry.ingress?.paths) kept = withValueAt(kept, ['ingress', 'path'], undefined);
  if (entry.ingress?.path) kept = withValueAt(kept, ['ingress', 'paths'], undefined);
  return mergeValues(kept, entry);
}

function explain(draft: Draft, release: Release, index: number, problem: Problem): Problem[] {
  const [list, position, ...field] = problem.path ?? [];
  if (list !== 'ingresses' || position !== index) return locateInRelease(draft, release, problem);
  // This entry is not in the file, so it has no line.
  const message = `the new entry's ${formatFieldPath(field) || 'values'}: ${problem.message}`;
  const isUpToEnvironment = usesEnvironment(release) && problem.message.endsWith('is not set');
  const fix = isUpToEnvironment
    ? `${problem.fix} The environment's values are in ${CONFIG_FILE}; "ws-shared add environment" sets them.`
    : problem.fix;
  return [{ file: release.entriesLayer.file, message, fix }];
}

function refuseClashes(releases: Release[], release: Release, resources: Resource[]): void {
  const ids = new Set(resources.map(resourceId));
  for (const other of releases.filter((candidate) => candidate !== release)) {
    const clash = render(other, releaseEntries(other)).resources.find((made) =>
      ids.has(resourceId(made)),
    );
    if (clash === undefined) continue;
    throw new Refusal({
      file: other.kustomization.file,
      message: `the release "${other.name}" already makes ${resourceId(clash)}`,
      fix: 'Choose another name with --name.',
    });
  }
}

function refuseUnsafeList(draft: Draft, folder: string, release: Release): void {
  const { file } = release.entriesLayer;
  if (!isWithin(file, folder)) {
    throw new Refusal({
      file,
      message: `holds the ingresses of ${folder}, but other overlays may read it too`,
      fix: 'Add the entry there by hand, or move the list into the overlay.',
    });
  }
  if (generatedLabel(draft.read(file)) !== undefined && !usesSharedList(release)) {
    throw new Refusal({
      file: release.kustomization.file,
      message: `has "valuesMerge: replace", so an inline entry would switch off the generated ${posix.basename(file)}`,
      fix: 'Remove "valuesMerge".',
    });
  }
}

/** The release that has the entry already, else the one that follows the environment. */
function chooseRelease(releases: Release[], entry: Entry, options: EntryOptions): Release {
  const candidates =
    options.release === undefined ? releases : [releaseNamed(releases, options.release)];
  return (candidates.find((candidate) => indexOfSame(candidate, entry, options) >= 0) ??
    candidates.find(usesEnvironment) ??
    candidates[0]) as Release;
}

/**
 * Makes the overlay install the ingress chart with this entry, and returns what it renders to.
 * Refuses what the chart would refuse.
 */
export function addEntry(
  draft: Draft,
  folder: string,
  entry: Entry,
  options: EntryOptions,
): Resource[] {
  const all = useChart(draft, folder, options.environment);
  const release = chooseRelease(all, entry, options);
  const { file, path } = release.entriesLayer;
  const entries = releaseEntries(release);
  const same = indexOfSame(release, entry, options);
  const index = same < 0 ? entries.length : same;
  const completed = options.complete?.(entry, release, entries[same]) ?? entry;
  const wanted = same < 0 ? completed : updated(entries[same], completed);

  const whole = render(release, entries.toSpliced(index, 1, wanted));
  if (whole.problems.length > 0) {
    throw new Refusal(whole.problems.flatMap((problem) => explain(draft, release, index, problem)));
  }
  const { resources, warnings } = render(release, [wanted]);
  if (isDeepStrictEqual(whole.resources, render(release, entries).resources)) return resources;
  if (same >= 0 && !options.update) {
    const problem = {
      path: ['ingresses', same],
      message: `"${entryName(entry)}" is already there with other settings`,
      fix: 'Add --update to change it, or choose another name with --name.',
    };
    throw new Refusal(locateInRelease(draft, release, problem));
  }
  refuseUnsafeList(draft, folder, release);
  refuseClashes(all, release, resources);
  for (const { message, fix } of warnings) draft.note(formatProblem({ file, message, fix }));
  updateIn(draft, file, [...path, 'ingresses', index], wanted);
  options.onEdit?.(file);
  return resources;
}

/** Appends any number of new entries in one edit. Refuses what the chart would refuse. */
export function appendEntries(
  draft: Draft,
  folder: string,
  items: readonly CommentedItem<Entry>[],
  environment?: string,
): void {
  const all = useChart(draft, folder, environment);
  const release = all.find(usesEnvironment) ?? (all[0] as Release);
  const { file, path } = release.entriesLayer;
  const entries = releaseEntries(release);
  const { resources, problems } = render(release, [...entries, ...items.map(({ value }) => value)]);
  if (problems.length > 0) {
    const last = entries.length + items.length - 1;
    throw new Refusal(problems.slice(0, 1).flatMap((it) => explain(draft, release, last, it)));
  }
  refuseUnsafeList(draft, folder, release);
  refuseClashes(all, release, resources);
  appendItems(draft, file, [...path, 'ingresses'], items);
  saveEditedCopies(draft, [file]);
}

import { renderValues } from '@ws-shared/core';
import { isWithin } from '@ws-shared/layout';
import { listAt, textAt, type Resource } from '@ws-shared/manifests';
import { didYouMean, Refusal, UsageError } from '@ws-shared/problems';
import { environmentNamed } from '@ws-shared/workspace/config';
import { tidyPath, type Draft } from '../files/index.js';
import { refuseIfNotCheckedOut } from '../files/sparse.js';
import { environmentAt, readConfig } from '../overlays/environment.js';
import { readKustomization } from '../overlays/kustomization.js';
import { releaseEntries, releasesUnder, type Release } from '../overlays/releases.js';
import { applicationFolder } from '../overlays/targets.js';
import { refreshSharedCopy } from '../overlays/use-chart.js';
import { entryName } from '../shared-list/format.js';
import { withValueAt } from '../yaml/index.js';
import { handWrittenRoutes, type Action } from './hand-written.js';

/** Which entries a command is about. */
export interface EntryChoice {
  /** The name of the Ingress, of its Service or of its host. */
  name: string;
  /** Overlays, or folders to search. Default: the repository. */
  overlays?: readonly string[];
  environments?: readonly string[];
  namespace?: string;
  release?: string;
}

export interface FoundEntry {
  release: Release;
  index: number;
  entry: unknown;
}

function matches(release: Release, { name, namespace }: EntryChoice): FoundEntry[] {
  const all = releaseEntries(release)
    .map((entry, index) => ({ release, index, entry }))
    .filter(({ entry }) => {
      const own = textAt(entry, 'service', 'namespace') ?? release.namespace ?? 'default';
      return namespace === undefined || own === namespace;
    });
  const tests = [
    (entry: unknown) => entryName(entry) === name,
    (entry: unknown) => entryName(entry) === `${name}-ingress`,
    (entry: unknown) => textAt(entry, 'service', 'name') === name,
    (entry: unknown) => textAt(entry, 'domains', 'name') === name,
  ];
  return (
    tests.map((test) => all.filter(({ entry }) => test(entry))).find((it) => it.length > 0) ?? []
  );
}

function chosenReleases(
  draft: Draft,
  choice: EntryChoice,
  ignored: ReadonlySet<string>,
): { releases: Release[]; unreadable: string[] } {
  const config = readConfig(draft);
  const names = (choice.environments ?? []).map((name) => environmentNamed(config, name).name);
  const folders = (choice.overlays?.length ? choice.overlays : ['.'])
    .map(tidyPath)
    .flatMap((folder) =>
      folder.includes('{env}') ? names.map((name) => folder.replaceAll('{env}', name)) : folder,
    );
  const outside = folders.find((folder) => isWithin(folder, '..') || !draft.exists(folder));
  if (outside !== undefined) {
    throw new UsageError({
      file: outside,
      message: 'is not a folder of this repository',
      fix: 'Check the path.',
    });
  }
  const isChosen = (folder: string): boolean =>
    names.length === 0 || names.includes(environmentAt(config, folder)?.name ?? '');
  const unreadable: string[] = [];
  const onUnreadable = (folder: string): void => void unreadable.push(folder);
  const releases = [...new Set(folders)]
    .filter((folder) => !folders.some((other) => other !== folder && isWithin(folder, other)))
    .flatMap((folder) =>
      releasesUnder(draft, folder, { ignored, prepare: refreshSharedCopy, onUnreadable }),
    )
    .filter(
      ({ kustomization, name }) =>
        isChosen(kustomization.folder) && (choice.release ?? name) === name,
    );
  return { releases, unreadable: unreadable.filter(isChosen) };
}

/** The named entry in each chosen release that has it. Refuses if there is none, or if the choice is in doubt. */
export function findEntries(
  draft: Draft,
  choice: EntryChoice,
  action: Action,
  ignored: ReadonlySet<string>,
): FoundEntry[] {
  const { releases, unreadable } = chosenReleases(draft, choice, ignored);
  const found = releases.flatMap((release) => {
    const candidates = matches(release, choice);
    const { file } = release.entriesLayer;
    if (candidates.length > 1) {
      throw new UsageError({
        file,
        message: `has several entries for "${choice.name}" (${candidates.map(({ entry }) => entryName(entry)).join(', ')})`,
        fix: "Give the Ingress's own name, or choose one with --namespace.",
      });
    }
    if (candidates.length > 0 && !isWithin(file, release.kustomization.folder)) {
      const message = `holds the ingresses of ${release.kustomization.folder}, but other overlays may read it too`;
      throw new Refusal({
        file,
        message,
        fix: 'Edit it by hand, or move the list into the overlay.',
      });
    }
    return candidates;
  });
  const applications = [
    ...new Set(found.map(({ release }) => applicationFolder(release.kustomization.folder))),
  ];
  // An overlay that does not parse may have the entry too. Reading it again refuses, with the line at fault.
  for (const folder of unreadable) {
    if (found.length === 0 || applications.includes(applicationFolder(folder)))
      readKustomization(draft, folder);
  }
  if (found.length === 0) {
    const message = `no chosen overlay has an entry "${choice.name}" in the chart's values`;
    const manifests = handWrittenRoutes(draft, choice.name, action, ignored);
    if (manifests.length > 0) throw new Refusal([{ message }, ...manifests]);
    const known = [...new Set(releases.flatMap(releaseEntries).map(entryName))];
    const fix =
      known.length > 0
        ? didYouMean(`${choice.name.replace(/-ingress$/, '')}-ingress`, known)
        : 'Check the name, --overlay and --env.';
    throw new Refusal({ message, fix });
  }
  if (applications.length > 1 && !choice.overlays?.length) {
    throw new UsageError({
      message: `"${choice.name}" is in ${applications.join(' and ')}`,
      fix: 'Choose with --overlay.',
    });
  }
  return found;
}

/** What one entry renders to in its release. */
export function renderEntry(release: Release, entry: unknown): Resource[] {
  const alone = withValueAt(
    withValueAt(release.values, ['ingressClasses'], undefined),
    ['ingresses'],
    [entry],
  );
  return renderValues(alone, release).resources;
}

/** The TLS Secrets that the resources name, as `namespace/name`. */
export function tlsSecrets(resources: readonly Resource[]): string[] {
  const names = resources.flatMap((resource) =>
    listAt(resource, 'spec', 'tls')
      .flatMap((tls) => textAt(tls, 'secretName') ?? [])
      .map((name) => [resource.metadata?.namespace, name].filter(Boolean).join('/')),
  );
  return [...new Set(names)];
}

/** An overlay beside those that were found may have the entry too, so it must be on disk. */
export function requireWholeApplications(
  draft: Draft,
  found: readonly { release: Release }[],
): Promise<void> {
  const parents = found.flatMap(
    ({ release }) => /^(?:.*\/)?overlays\//.exec(release.kustomization.folder)?.[0] ?? [],
  );
  return refuseIfNotCheckedOut(draft.root, (folder) =>
    parents.some((parent) => folder.startsWith(parent)),
  );
}

import type { Entry } from '@ws-shared/core';
import { field, type Resource } from '@ws-shared/manifests';
import { indexOfSame, usesEnvironment } from '../../overlays/entries.js';
import type { Kustomization } from '../../overlays/kustomization.js';
import type { Release } from '../../overlays/releases.js';
import { withValueAt } from '../../yaml/index.js';
import { environmentOverlays, follow } from '../find/overlays.js';
import { dedicatedPatches } from '../find/patches.js';
import {
  giveUp,
  type Attempt,
  type Candidate,
  type Edit,
  type ReleaseHome,
  type Repository,
} from '../model.js';
import { asIngress } from '../ingress-route.js';
import { tlsDifference } from '../tls.js';
import { entryFor } from './entry.js';
import { beforeOverlay } from './unbuilt.js';

/** Fields through which a value may come from elsewhere. An entry would freeze it. */
const INDIRECT = ['replacements', 'vars', 'transformers'];

type NewEntry = ReleaseHome & { entry: Entry; note?: string };

/** With `inheritsNamespace` the entry names no namespace, because an overlay gives the release one. */
function newEntry(
  repository: Repository,
  home: ReleaseHome,
  ingress: Resource,
  inheritsNamespace = false,
): NewEntry {
  const { name = '', namespace } = ingress.metadata ?? {};
  if (repository.builtByFlux.has(home.folder)) {
    giveUp(`Flux deploys ${home.folder}, and cannot build helmCharts`, 'Use --to managed.');
  }
  const releases = repository.releases(home);
  const namesake = { service: { name, namespace }, ingress: { name } };
  if (releases.some((release) => indexOfSame(release, namesake, {}) >= 0)) {
    giveUp(`the chart's values in ${home.folder} already have "${name}"`, 'Rename one of the two.');
  }
  const release = releases.find(usesEnvironment) ?? (releases[0] as Release);
  const borrowsLocal = home.environment === undefined && usesEnvironment(release);
  const entry = entryFor(ingress, release.values, borrowsLocal);
  // A namespace that is written out would no longer move with the overlay's.
  if (inheritsNamespace || (namespace && namespace === release.namespace)) {
    delete entry.service.namespace;
  }
  const difference = home.environment && tlsDifference(ingress, release.values);
  const note =
    difference && `the hosts of ${name} stay spelled out in ${home.folder}: ${difference}`;
  return { ...home, entry, note };
}

function replaceManifest({ place }: Candidate, entries: NewEntry[]): Edit {
  return {
    manifest: place,
    entries,
    notes: entries.flatMap(({ note }) => note || []),
    derivedIn: entries.filter(({ entry }) => !entry.domains?.hosts).map(({ folder }) => folder),
  };
}

/** Each overlay gets an entry for what it builds today, in place of the manifest and its patches. */
function intoOverlays(repository: Repository, candidate: Candidate): Attempt {
  return () => {
    const overlays = environmentOverlays(repository, candidate);
    const bases = overlays.flatMap(({ chain }) => chain.slice(0, -1));
    const indirect = bases.find(({ content }) => INDIRECT.some((key) => field(content, key)));
    if (indirect) giveUp(`${indirect.file} may compute a part of it`, 'Write that part out.');
    const patches = dedicatedPatches(repository, candidate, overlays);
    const entries = overlays.flatMap(({ folder, environment, chain, built }) => {
      if (built === undefined) return [];
      const ingress = beforeOverlay(built, chain.at(-1)?.content, repository.built(folder));
      const home = { folder, environment: environment.name, hasRootValues: true };
      return newEntry(repository, home, ingress);
    });
    const edit = replaceManifest(candidate, entries);
    if (entries.length > 1 && edit.derivedIn.length < entries.length && patches.length === 0) {
      giveUp('one entry in the base is shorter than a copy in each overlay', 'Keep it there.');
    }
    const moved = bases.map(
      ({ folder }) =>
        `${folder} by itself no longer builds the Ingresses that moved into its overlays`,
    );
    return { ...edit, patches, notes: [...(edit.notes ?? []), ...moved] };
  };
}

/** The entry goes where the manifest was listed, so patches and overlays act on it as before. */
function inPlace(
  repository: Repository,
  candidate: Candidate,
  written: Resource,
  inheritsNamespace = false,
): Attempt {
  return () => {
    const ingress = asIngress(written);
    const entries = candidate.owners.map((folder) => {
      const environment = repository.environment(folder)?.name;
      const getsLocal = repository.isRoot(folder) && repository.hasOnlyLocal;
      const home = { folder, environment, hasRootValues: environment !== undefined || getsLocal };
      return newEntry(repository, home, ingress, inheritsNamespace);
    });
    return replaceManifest(candidate, entries);
  };
}

/**
 * The other namespaces that overlays move the Ingress to. kustomize 5.8 hands an overlay's namespace
 * to a release, but moves none of the resources that the release makes.
 */
function builtNamespaces(repository: Repository, { written, owners }: Candidate): string[] {
  const found = new Set<string | undefined>();
  const climb = (folder: string, below: Kustomization[]): void => {
    if (below.some((kustomization) => kustomization.folder === folder)) return;
    const chain = [...below, repository.kustomization(folder)];
    const name = follow(written, chain).names.at(-1) ?? '';
    for (const { metadata } of repository.built(folder).named(written.kind, name)) {
      found.add(metadata?.namespace);
    }
    for (const parent of repository.readers(folder)) climb(parent, chain);
  };
  for (const owner of owners) climb(owner, []);
  found.delete(written.metadata?.namespace);
  return [...found].filter((namespace) => namespace !== undefined);
}

/** The ways to turn an Ingress into an entry of the chart, the best first. */
export function chartAttempts(repository: Repository, candidate: Candidate): Attempt[] {
  const [namespace, second] = builtNamespaces(repository, candidate);
  const moved = withValueAt(candidate.ingress, ['metadata', 'namespace'], namespace) as Resource;
  return [
    intoOverlays(repository, candidate),
    inPlace(repository, candidate, candidate.ingress, namespace !== undefined),
    ...(namespace && !second ? [inPlace(repository, candidate, moved)] : []),
  ];
}

import { posix } from 'node:path';
import type { Environment } from '@ws-shared/workspace/config';
import { renderValues } from '@ws-shared/core';
import { ENVIRONMENT_VALUES_FILE } from '@ws-shared/layout';
import { field, parseYaml } from '@ws-shared/manifests';
import { formatProblem, Refusal } from '@ws-shared/problems';
import { ignoreMatcher } from '@ws-shared/workspace';
import { helmReleases } from '@ws-shared/workspace/kustomization';
import { generatedLabel, tidyPath, whyOffLimits } from '../files/index.js';
import { hasOwnSettings, usesComponent } from '../overlays/component.js';
import { writeDerived } from '../overlays/derived.js';
import {
  environmentAt,
  environmentOrLocal,
  environmentLabel,
  SETTINGS_FILE,
} from '../overlays/environment.js';
import {
  addPath,
  kustomizationFiles,
  pathsIn,
  readKustomization,
  type Kustomization,
} from '../overlays/kustomization.js';
import { locateInRelease, refuseHiddenEntries, readReleases } from '../overlays/releases.js';
import { changedSuffixes, noteOldSuffixes } from '../environment/domains.js';
import { COPY_FILE } from '../shared-list/format.js';
import { attempt, type Generation } from './generation.js';

const DERIVED = [ENVIRONMENT_VALUES_FILE, SETTINGS_FILE, COPY_FILE];
const SIGNS_OF_USE = [...DERIVED, 'ingress-management'];

/** Only a kustomization that may name a derived file is parsed: that is quicker, and a template elsewhere is no obstacle. */
function mayUseDerived({ draft }: Generation, folder: string): boolean {
  return kustomizationFiles(draft, folder).some((file) =>
    SIGNS_OF_USE.some((sign) => draft.read(file)?.includes(sign)),
  );
}

function isChosen({ draft, config, only }: Generation, file: string): boolean {
  const declared = environmentAt(config, posix.dirname(file));
  if (declared) return only?.includes(declared.name) ?? true;
  // Samples and templates are in no environment, and that is no fault.
  if (ignoreMatcher(config.validate?.ignore ?? [])(file)) return false;
  if (only === undefined) return true;
  return only.some((name) => generatedLabel(draft.read(file)) === environmentLabel(name));
}

function derivedFiles(kustomization: Kustomization): string[] {
  const valuesFiles = helmReleases(kustomization.content)
    .flatMap((release) => release.valuesFiles)
    .map(({ reference }) => tidyPath(posix.join(kustomization.folder, reference)));
  return [...valuesFiles, ...pathsIn(kustomization, 'resources')].filter(
    (file) => DERIVED.includes(posix.basename(file)) && whyOffLimits(file) === undefined,
  );
}

/** An overlay that took up the component by hand still lacks the line for its ConfigMap. */
function listSettings(generation: Generation, kustomization: Kustomization): string[] {
  const { draft, config } = generation;
  const { folder, file, content } = kustomization;
  const settings = posix.join(folder, SETTINGS_FILE);
  const lacksThem =
    usesComponent(kustomization) &&
    content.kind !== 'Component' &&
    isChosen(generation, settings) &&
    !pathsIn(kustomization, 'resources').includes(settings) &&
    !hasOwnSettings(draft, kustomization);
  if (!lacksThem) return [];
  environmentOrLocal(draft, config, folder);
  addPath(draft, folder, 'resources', settings);
  draft.note(`${file} now lists ${SETTINGS_FILE}; it is your file, so commit it yourself`);
  return [settings];
}

/** A change to an environment can break an entry, such as a public one that loses its suffix. */
function noteBrokenReleases(
  { draft }: Generation,
  kustomization: Kustomization,
  changed: Set<string>,
): void {
  if (!derivedFiles(kustomization).some((file) => changed.has(file))) return;
  try {
    const problems = readReleases(draft, kustomization).flatMap((release) =>
      renderValues(release.values, release).problems.flatMap((problem) =>
        locateInRelease(draft, release, problem),
      ),
    );
    if (problems.length > 0) throw new Refusal(problems);
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    for (const problem of error.problems) {
      draft.note(`${kustomization.folder} will not build: ${formatProblem(problem)}`);
    }
  }
}

/** The switch to Gateway API reaches only the chart, which is easily overlooked. */
function noteRemainingIngresses({ draft }: Generation, byFile: Map<string, Environment>): void {
  const folders = new Map<string, string[]>();
  for (const [file, { name, values }] of byFile) {
    if (posix.basename(file) !== SETTINGS_FILE || !values.gateway?.enabled) continue;
    folders.set(name, [...(folders.get(name) ?? []), posix.dirname(file)]);
  }
  for (const [name, list] of folders) {
    draft.note(
      `environment ${name} uses Gateway API, but the ingress-management component still makes Ingresses in ${list.join(', ')}: keep Traefik's kubernetesIngress provider on, or list them in the chart's values`,
    );
  }
}

/** The map with the suffixes in a generated values file or ConfigMap. */
function domainsIn(text: string | undefined, file: string): unknown {
  try {
    const [content] = parseYaml(text ?? '', file);
    return field(content, 'domains') ?? field(content, 'data');
  } catch {
    // The file may hold the marks of a merge conflict, and is about to be replaced.
    return undefined;
  }
}

/** Brings each overlay's values file and component ConfigMap in line with its environment. */
export function refreshOverlays(generation: Generation): void {
  const { draft, config } = generation;
  const users = generation.kustomizations.flatMap(
    (folder) =>
      attempt(generation, () =>
        mayUseDerived(generation, folder) ? readKustomization(draft, folder) : [],
      ) ?? [],
  );
  const used = new Set(
    users.flatMap((user) => [
      ...derivedFiles(user),
      ...(attempt(generation, () => listSettings(generation, user)) ?? []),
    ]),
  );

  const changed = new Set<string>();
  const environments = new Map<string, Environment>();
  for (const file of [...used].filter((path) => isChosen(generation, path))) {
    const before = draft.read(file);
    const environmentOf = (): Environment => {
      const environment = environmentOrLocal(draft, config, posix.dirname(file));
      environments.set(file, environment);
      return environment;
    };
    if (attempt(generation, () => writeDerived(draft, file, environmentOf)))
      generation.files.push(file);
    if (draft.read(file) === before) continue;
    changed.add(file);
    const [old, current] = [before, draft.read(file)].map((text) => domainsIn(text, file));
    generation.oldSuffixes.push(...changedSuffixes(old, current).keys());
  }
  noteOldSuffixes(draft, config, generation.oldSuffixes, generation.ignored);
  for (const user of users) attempt(generation, () => refuseHiddenEntries(draft, user));
  for (const user of users) noteBrokenReleases(generation, user, changed);
  noteRemainingIngresses(generation, environments);

  const unused = generation.kustomizations
    .flatMap((folder) => DERIVED.map((name) => posix.join(folder, name)))
    .filter((file) => !used.has(file) && generatedLabel(draft.read(file)) !== undefined);
  for (const file of unused) if (isChosen(generation, file)) draft.delete(file);
}

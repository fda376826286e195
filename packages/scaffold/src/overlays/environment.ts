import { posix } from 'node:path';
import { CONFIG_FILE, ENVIRONMENT_VALUES_FILE, isWithin } from '@ws-shared/layout';
import { nearest, Refusal } from '@ws-shared/problems';
import {
  environmentNamed,
  environmentOf,
  parseConfig,
  pinnedChartKeys,
  refuseMisnamedConfig,
  type Config,
  type Environment,
} from '@ws-shared/workspace/config';
import { generatedLabel, tidyPath, type Draft } from '../files/index.js';
import { refuseIfNotCheckedOut, requireManifests } from '../files/sparse.js';
import { appendIn, removeIn } from '../yaml/index.js';
import { kustomizationFolders } from './kustomization.js';

export const SETTINGS_FILE = 'ingress-environment-config.yaml';
/** Holds the release of an overlay whose own `chartHome` is taken by other charts. */
export const RELEASE_FOLDER = 'ingresses';

export function readConfig(draft: Draft): Config {
  refuseMisnamedConfig((file) => draft.isFile(file));
  return parseConfig(draft.read(CONFIG_FILE) ?? '', pinnedChartKeys(draft.place));
}

export function environmentLabel(name: string): string {
  return `environment: ${name}`;
}

/** The declared environment that claims the overlay. A release folder is in that of its overlay. */
export function environmentAt(config: Config, folder: string): Environment | undefined {
  const own = environmentOf(config, folder)?.settings;
  if (own || posix.basename(folder) !== RELEASE_FOLDER) return own;
  return environmentOf(config, posix.dirname(folder))?.settings;
}

/**
 * An overlay that no environment claims gets `local` only if it had it before or there is no other:
 * an overlay of a renamed or removed environment must not quietly lose its domain.
 */
export function environmentOrLocal(draft: Draft, config: Config, folder: string): Environment {
  const declared = environmentAt(config, folder);
  if (declared) return declared;
  const label = [ENVIRONMENT_VALUES_FILE, SETTINGS_FILE]
    .map((name) => generatedLabel(draft.read(posix.join(folder, name))))
    .find(Boolean);
  const local = environmentNamed(config, 'local');
  if (
    label === undefined ? config.environments.length === 1 : label === environmentLabel('local')
  ) {
    // A folder under `overlays/` is named for an environment, so `local` is unlikely to be meant.
    if (label === undefined || environmentOf(config, folder)) {
      draft.note(
        `${folder} is in no environment of ${CONFIG_FILE}, so it gets the values of "local"`,
      );
    }
    return local;
  }
  const names = config.environments.map(({ name }) => name);
  const guess = nearest(posix.basename(folder), names);
  throw new Refusal({
    file: folder,
    message: `is in none of the environments (${names.join(', ')})`,
    fix:
      (guess && guess !== posix.basename(folder) ? `Did you mean "${guess}"? ` : '') +
      `Declare one with "ws-shared add environment", or list this folder in the "overlays" of one in ${CONFIG_FILE}; "ws-shared add" does that when given --env.`,
  });
}

/** The folders that an environment without `overlays` claims. */
export function defaultOverlays(name: string): string {
  return `**/overlays/**/${name}`;
}

function asGlob(folder: string): string {
  return folder.replace(/[*?[\]{}()!+@|]/g, '\\$&');
}

/** Records the folder in the config, so that `generate` and `validate` see the same environment. */
function claim(draft: Draft, { name, overlays }: Environment, folder: string): void {
  const path = ['environments', name, 'overlays'];
  // A list replaces the default, so the default has to be written out.
  if (!overlays) appendIn(draft, CONFIG_FILE, path, defaultOverlays(name));
  appendIn(draft, CONFIG_FILE, path, asGlob(folder));
}

/** Takes back what `claim` wrote. */
export function disclaim(draft: Draft, folder: string): void {
  for (const { name, overlays } of readConfig(draft).environments) {
    const index = overlays?.indexOf(asGlob(folder)) ?? -1;
    const path = ['environments', name, 'overlays'];
    const isOnlyClaim = overlays?.length === 2 && overlays[0] === defaultOverlays(name);
    if (index >= 0) removeIn(draft, CONFIG_FILE, isOnlyClaim ? path : [...path, index]);
  }
}

/**
 * The environment's overlays, without those that lie inside another of them. Refuses one that also
 * holds another environment's overlay, since these folders are copied or removed whole.
 */
export function environmentOverlays(
  draft: Draft,
  config: Config,
  { name, output }: Environment,
  ignored: ReadonlySet<string>,
): string[] {
  const all = kustomizationFolders(draft, '.', ignored).map((folder) => ({
    folder,
    owner: environmentAt(config, folder)?.name,
  }));
  const own = all
    .filter(({ folder, owner }) => owner === name && folder !== tidyPath(output ?? '/'))
    .map(({ folder }) => folder);
  for (const folder of own) {
    const inner = all.find((it) => it.owner && it.owner !== name && isWithin(it.folder, folder));
    if (folder !== '.' && inner === undefined) continue;
    throw new Refusal({
      file: folder,
      message: `is an overlay of ${name}, but also holds ${inner?.folder ?? 'the whole repository'}`,
      fix: `Take it out of the "overlays" of ${name} in ${CONFIG_FILE}, and deal with it by hand.`,
    });
  }
  return own.filter((folder) => !own.some((other) => other !== folder && isWithin(folder, other)));
}

/** The environment of an overlay, which joins the one that is asked for if it has none yet. */
export function joinEnvironment(draft: Draft, folder: string, asked?: string): Environment {
  const config = readConfig(draft);
  if (asked === undefined) return environmentOrLocal(draft, config, folder);
  const environment = environmentNamed(config, asked);
  const declared = environmentAt(config, folder);
  if (declared && declared !== environment) {
    throw new Refusal({
      file: folder,
      message: `is in the environment "${declared.name}", not "${asked}"`,
      fix: `Name another folder, or change the environments' "overlays" in ${CONFIG_FILE}.`,
    });
  }
  if (!declared && !environment.builtIn) claim(draft, environment, folder);
  return environment;
}

/** Refuses if a sparse checkout lacks an overlay or the cluster of one of the environments. Default: all. */
export function requireWholeEnvironments(draft: Draft, names?: readonly string[]): Promise<void> {
  const config = readConfig(draft);
  const chosen = config.environments.filter(({ name }) => names?.includes(name) ?? true);
  return refuseIfNotCheckedOut(draft.root, (folder) =>
    chosen.some(
      ({ name, output, namespaces }) =>
        environmentAt(config, folder)?.name === name ||
        (namespaces && output && isWithin(folder, tidyPath(output))),
    ),
  );
}

/** Refuses if a sparse checkout lacks a manifest that is not plainly another environment's. */
export function requireEnvironmentManifests(
  root: string,
  config: Config,
  name: string,
): Promise<void> {
  const owner = (folder: string): string | undefined =>
    environmentOf(config, folder)?.name ??
    (folder === '.' ? undefined : owner(posix.dirname(folder)));
  return requireManifests(root, (folder) => (owner(folder) ?? name) === name);
}

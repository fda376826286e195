import { CONFIG_FILE } from '@ws-shared/layout';
import { didYouMean, UsageError } from '@ws-shared/problems';
import picomatch from 'picomatch';
import type { Unit } from '../unit.js';
import type { Config, Environment } from './model.js';

export function environmentNamed(config: Config, name: string): Environment {
  const environment = config.environments.find((candidate) => candidate.name === name);
  if (environment !== undefined) return environment;
  const known = config.environments.map((candidate) => candidate.name);
  throw new UsageError({
    message: `there is no environment "${name}"`,
    fix: `${didYouMean(name, known)} Environments are declared in ${CONFIG_FILE}.`,
  });
}

const matchers = new WeakMap<string[], picomatch.Matcher>();

function matches(globs: string[], folder: string): boolean {
  let matcher = matchers.get(globs);
  if (matcher === undefined) {
    const tidy = globs.map((glob) => glob.replace(/(?<=.)\/+$/, ''));
    matcher = picomatch(tidy, { dot: true });
    matchers.set(globs, matcher);
  }
  return matcher(folder);
}

/**
 * The environment of a root-relative overlay folder. `settings` is missing for one that exists
 * only as a folder name under `overlays/`. An overlay in none is compared only with itself.
 */
export function environmentOf(
  config: Config,
  folder: string,
): { name: string; settings?: Environment } | undefined {
  const claimed = config.environments.find(
    ({ overlays, output }) =>
      (overlays && matches(overlays, folder)) || output?.replace(/^\.\/|\/+$/g, '') === folder,
  );
  if (claimed) return { name: claimed.name, settings: claimed };

  const parents = folder.split('/');
  const name = parents.pop();
  if (name === undefined || !parents.includes('overlays')) return undefined;
  const settings = config.environments.find((environment) => environment.name === name);
  // Its own list of overlays does not include this folder.
  return settings?.overlays ? undefined : { name, settings };
}

export function environmentOfUnit(
  { environments }: Config,
  { destination }: Unit,
): Environment | undefined {
  return environments.find(({ name }) => name === destination.cluster);
}

import { posix } from 'node:path';
import { mergeValues, renderValues } from '@ws-shared/core';
import { INGRESS_CHART, SUBMODULE_PATH } from '@ws-shared/layout';
import { field } from '@ws-shared/manifests';
import { didYouMean, type FieldPath, type Problem } from '@ws-shared/problems';
import { pinnedChartKeys, type Config, type Environment } from '@ws-shared/workspace/config';
import { tidyPath, type Draft } from '../files/index.js';

/** One Helm release of a cluster. */
export interface Package {
  environment: Environment;
  namespace: string;
  name: string;
  chart: string;
  /** Where the package is declared in the config. */
  path: FieldPath;
  values: unknown;
}

/** A map's entries in the order of their names, so that reordering the config changes no file. */
export function sortedEntries<T>(map: Record<string, T> | null | undefined): [string, T][] {
  return Object.entries(map ?? {}).sort(([a], [b]) => (a < b ? -1 : 1));
}

export function enabledPackages(environment: Environment): Package[] {
  return sortedEntries(environment.namespaces).flatMap(([namespace, settings]) =>
    sortedEntries(settings?.packages)
      .filter(([, declared]) => declared?.enabled !== false)
      .map(([name, declared]) => {
        const chart = declared?.chart ?? name;
        // An environment's values are this chart's root values; other charts would not know them.
        const inherited = chart === INGRESS_CHART ? environment.values : {};
        return {
          environment,
          namespace,
          name,
          chart,
          path: ['environments', environment.name, 'namespaces', namespace, 'packages', name],
          values: mergeValues(inherited, declared?.values),
        };
      }),
  );
}

/** What every chart of the environment sees under `global`. */
export function globalValues(environment: Environment): object {
  const packages = new Map<string, { enabled: true; namespaces: string[] }>();
  for (const { name, namespace } of enabledPackages(environment)) {
    const namespaces = [...(packages.get(name)?.namespaces ?? []), namespace];
    packages.set(name, { enabled: true, namespaces });
  }
  return {
    environment: { ...environment.values, name: environment.name },
    packages: Object.fromEntries(packages),
  };
}

/** Each chart's folder by its name. The consumer's own chart hides a shared one of that name. */
export function chartFolders(draft: Draft, config: Config): Map<string, string> {
  const homes = [`${SUBMODULE_PATH}/helm`, tidyPath(config.charts ?? 'charts')];
  return new Map(
    homes.flatMap((home) =>
      draft
        .children(home)
        .filter((name) => draft.isFile(posix.join(home, name, 'Chart.yaml')))
        .map((name) => [name, posix.join(home, name)] as const),
    ),
  );
}

export function missingChart(draft: Draft, config: Config, { chart, path }: Package): Problem {
  const known = [...chartFolders(draft, config).keys()];
  return {
    path,
    message: `there is no chart "${chart}" in ${config.charts ?? 'charts'} or ${SUBMODULE_PATH}/helm`,
    fix: draft.exists(`${SUBMODULE_PATH}/helm`)
      ? didYouMean(chart, known)
      : 'For a shared chart, run "ws-shared setup <url>" or "git submodule update --init".',
  };
}

/** Helm would refuse the same values, but could not say on which line of the config they are. */
export function ingressProblems(
  { chart, values, namespace, path, environment }: Package,
  { place }: Draft,
): Problem[] {
  if (chart !== INGRESS_CHART) return [];
  const { problems } = renderValues(values, { namespace, isNewerKey: pinnedChartKeys(place) });
  return problems.map(({ path: inner = [], ...problem }) => {
    const isInherited =
      inner.length > 0 &&
      field(environment.values, ...inner) === field(values, ...inner) &&
      inner[0] !== 'ingresses';
    const owner = isInherited ? ['environments', environment.name] : path;
    return { ...problem, path: [...owner, 'values', ...inner] };
  });
}

// Releases that carry their environment's values themselves, as those of the old chart all do.
import { posix } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { mergeValues, renderValues } from '@ws-shared/core';
import { CONFIG_FILE, ENVIRONMENT_VALUES_FILE } from '@ws-shared/layout';
import { field, textAt } from '@ws-shared/manifests';
import type { FieldPath } from '@ws-shared/problems';
import { routesOf } from '@ws-shared/routing';
import { snapshotOf } from '@ws-shared/routing/snapshot';
import type { Config } from '@ws-shared/workspace/config';
import type { Draft } from '../files/index.js';
import { writeDerived } from '../overlays/derived.js';
import { joinEnvironment } from '../overlays/environment.js';
import { ensureKustomization, readableKustomization } from '../overlays/kustomization.js';
import { chartReleases, readReleases, type Release } from '../overlays/releases.js';
import { removeWithParents, setIn, leafFields, withValueAt } from '../yaml/index.js';
import { giveUp, type Attempt, type ReleaseChange, type Repository } from './model.js';
import type { Tools, Trial } from './trials.js';

export interface ReleaseTrial extends Trial {
  release: Release;
}

/** The chart's releases that have inline domains and no values file. */
export function findOwnValuedReleases(draft: Draft, folders: readonly string[]): Release[] {
  return folders
    .flatMap((folder) => readableKustomization(draft, folder) ?? [])
    .filter((kustomization) =>
      chartReleases(kustomization).some(({ valuesFiles }) => valuesFiles.length === 0),
    )
    .filter((kustomization) =>
      chartReleases(kustomization).every(({ valuesFiles }) =>
        valuesFiles.every(({ reference }) =>
          draft.isFile(posix.join(kustomization.folder, reference)),
        ),
      ),
    )
    .flatMap((kustomization) => readReleases(draft, kustomization))
    .filter(
      ({ layers, kustomization, values }) =>
        layers.every(({ file }) => file === kustomization.file) && field(values, 'domains'),
    );
}

function hosts({ namespace }: Release, values: unknown): string[] {
  return routesOf(snapshotOf(renderValues(values, { namespace }).resources)).map(
    ({ host }) => host,
  );
}

function releaseAttempt(repository: Repository, config: Config, release: Release): Attempt {
  return () => {
    const { folder } = release.kustomization;
    const suffix = textAt(release.values, 'domains', 'localDomainSuffix');
    const match = config.environments.find(
      ({ values }) => values.domains?.localDomainSuffix === suffix,
    );
    const join = match
      ? `List ${folder} in the "overlays" of ${match.name} in ${CONFIG_FILE}.`
      : `Declare its environment: ws-shared add environment <name> --domain ${suffix} --overlays ${folder}`;
    const environment =
      repository.environment(folder) ?? giveUp(`${folder} is in no environment`, join);
    const [problem] = renderValues(release.values, release).problems;
    if (problem)
      giveUp(
        `the chart refuses its values: ${problem.message}`,
        `See where with "ws-shared validate ${folder}".`,
      );

    // Any other value that differs stays, and still wins over the environment's.
    const dropped = leafFields(release.values)
      .filter(
        ([path, value]) =>
          path[0] === 'domains' || isDeepStrictEqual(value, field(environment.values, ...path)),
      )
      .map(([path]) => path);
    const own = dropped.reduce(
      (values, path) => withValueAt(values, path, undefined),
      release.values,
    );
    const [before, after] = [
      hosts(release, release.values),
      hosts(release, mergeValues(environment.values, own)),
    ];
    const moved = before.find((host) => !after.includes(host));
    if (moved !== undefined) {
      const fix =
        match === environment
          ? `Give ${environment.name} the public domain of this release.`
          : join;
      giveUp(`the values of the environment ${environment.name} would move the host ${moved}`, fix);
    }
    return {
      release: { folder, environment: environment.name, path: release.path, dropped },
      derivedIn: [folder],
    };
  };
}

export function releaseTrial(
  release: Release,
  config: Config,
  { repository, verifier }: Tools,
): ReleaseTrial {
  const obstacle = verifier.whyUnverifiable(
    repository.overlaysAbove([release.kustomization.folder]),
  );
  const run = releaseAttempt(repository, config, release);
  return {
    release,
    attempts: obstacle ? [] : [{ target: 'chart', run }],
    reasons: { chart: obstacle },
  };
}

export function changeRelease(
  draft: Draft,
  { folder, environment, path, dropped }: ReleaseChange,
): void {
  const { file } = ensureKustomization(draft, folder);
  const inRelease = (...steps: FieldPath): FieldPath => [...path, ...steps];
  setIn(draft, file, inRelease('valuesFile'), ENVIRONMENT_VALUES_FILE);
  for (const key of dropped) removeWithParents(draft, file, inRelease('valuesInline', ...key));
  removeWithParents(draft, file, inRelease('valuesMerge'));
  const valuesFile = posix.join(folder, ENVIRONMENT_VALUES_FILE);
  if (!writeDerived(draft, valuesFile, () => joinEnvironment(draft, folder, environment))) {
    giveUp(`${valuesFile} is in the way`, 'Rename it.');
  }
}

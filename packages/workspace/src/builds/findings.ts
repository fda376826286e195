// The faults of a unit that show in its sources and its deployer, and not in a snapshot.
import { resourceId } from '@ws-shared/manifests';
import type { FieldPath, Problem } from '@ws-shared/problems';
import type { Deployed, Unseen } from '@ws-shared/routing/snapshot';
import type { Remark } from '../deployers/reader.js';
import type { Inputs } from '../graph/index.js';
import { helmReleases } from '../graph/releases.js';
import type { Locator, Place } from '../locate/locator.js';
import type { Repository } from '../repository.js';
import type { Unit } from '../unit.js';

export interface UnitFinding extends Problem {
  rule: 'invalid-deployer' | 'ignored-input' | 'chart-namespace';
  resource?: string;
}

export function ignoredInputs(
  unit: Unit,
  { files }: Inputs,
  repo: Repository,
  locator: Locator,
): Promise<UnitFinding[]> {
  // A file that is named on the command line need not be in git.
  const ignored =
    unit.source.kind === 'manifest' ? [] : files.filter(({ path }) => repo.isIgnoredByGit(path));
  return Promise.all(
    ignored.map(async ({ path, file, field }) => {
      const holder = field.length > 0 ? locator.files.documents(file)[0] : undefined;
      return {
        rule: 'ignored-input',
        message: `git ignores ${path}, so a clone lacks it and cannot build this`,
        ...(await (holder ? locator.place(holder, field) : locator.place(locator.top(unit)))),
      };
    }),
  );
}

/** Whether a chart may have put an object into Argo CD's own namespace, which the unit is not for. */
export function isInArgoNamespace(
  { source, destination }: Unit,
  { usesHelm }: Inputs,
  resources: readonly Deployed[],
): boolean {
  const own =
    source.kind === 'kustomize' && usesHelm && !source.edits?.namespace
      ? source.helmNamespace
      : undefined;
  return (
    own !== undefined &&
    destination.namespace !== own &&
    resources.some(({ resource }) => resource.metadata?.namespace === own)
  );
}

export function releasesWithoutNamespace(
  { source, destination }: Unit,
  { kustomizations }: Inputs,
  locator: Locator,
): Promise<UnitFinding[]> {
  const own = source.kind === 'kustomize' ? source.helmNamespace : undefined;
  const wanted = destination.namespace;
  const findings = kustomizations.flatMap(({ folder, usesHelm }) => {
    const kustomization = usesHelm ? locator.files.kustomization(folder) : undefined;
    if (kustomization === undefined) return [];
    return helmReleases(kustomization.value)
      .filter(({ namespace }) => namespace === undefined)
      .map(async ({ name, field }): Promise<UnitFinding> => ({
        rule: 'chart-namespace',
        message: `the chart ${name} has no namespace, so Argo CD renders it for ${own}${wanted ? ` and not for ${wanted}` : ''}`,
        fix: wanted && `Add "namespace: ${wanted}" to this entry.`,
        ...(await locator.place(kustomization, field)),
      }));
  });
  return Promise.all(findings);
}

/** Finds the line of each remark on the deployers in a unit. */
export async function placeRemarks(
  { id: unit }: Unit,
  remarks: readonly Remark[],
  locator: Locator,
): Promise<{ findings: UnitFinding[]; unseen: Unseen[] }> {
  const [findings, hidden]: [UnitFinding[], Unseen[]] = [[], []];
  for (const { resource, unseen = [], problems = [] } of remarks) {
    const at = (path: FieldPath): Promise<Place> =>
      locator.place(locator.trace({ unit, resource }), path);
    const id = resourceId(resource);
    for (const { field, ...rest } of unseen) hidden.push({ unit, ...rest, ...(await at(field)) });
    for (const { path = [], file, line = 1, ...problem } of problems) {
      const place = file === undefined ? await at(path) : { file, line };
      findings.push({ rule: 'invalid-deployer', resource: id, ...problem, ...place });
      hidden.push({ unit, cause: 'generator', reason: `${id} does not work`, ...place });
    }
  }
  return { findings, unseen: hidden };
}

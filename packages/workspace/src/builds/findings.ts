// The faults of a unit that show in its sources and its deployer, and not in a snapshot.
import { posix } from 'node:path';
import { INGRESS_CHART } from '@ws-shared/layout';
import { resourceId } from '@ws-shared/manifests';
import type { FieldPath, SourceLine } from '@ws-shared/problems';
import type { Deployed, Unseen } from '@ws-shared/routing/snapshot';
import type { DraftFinding, Finding } from '@ws-shared/rules/finding';
import type { DeployerFindings } from '../deployers/deployment.js';
import { restrictedInputs } from '../graph/argocd.js';
import type { Inputs } from '../graph/index.js';
import { helmReleases } from '../graph/releases.js';
import type { Locator } from '../locate/locator.js';
import type { Repository } from '../repository.js';
import type { Plan } from '../sources/source.js';
import type { Unit } from '../unit.js';
import { unreadableValuesFile } from './failures/values-files.js';

export type BuildDraft = DraftFinding<SourceLine & { resource?: string }> & Pick<Finding, 'rule'>;

export function ignoredInputs(
  unit: Unit,
  { files }: Inputs,
  repo: Repository,
  locator: Locator,
): Promise<BuildDraft[]> {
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

/** Where an argocd-cm or the settings say what kustomize may read, the build itself tells. */
export function readsOutsideFolder(
  { source, deployer }: Unit,
  { kustomizations }: Inputs,
  repo: Repository,
  locator: Locator,
): Promise<BuildDraft[]> {
  const isUnknown =
    deployer?.tool === 'argocd' &&
    source.kind === 'kustomize' &&
    source.options === undefined &&
    !repo.config.validate?.loadRestrictor;
  // One setting mends them all, so the first is enough.
  const first = isUnknown ? restrictedInputs(kustomizations).slice(0, 1) : [];
  return Promise.all(
    first.map(async (input) => ({
      rule: 'outside-folder',
      message: `${input.path} is outside this kustomization's folder, which Argo CD refuses by default`,
      ...(await locator.place(locator.mention(input))),
    })),
  );
}

/** Each piece of remote input that is not at hand, at the line that names it. */
export function unfetchedInputs(
  unit: Unit,
  { unfetched = [] }: Plan,
  locator: Locator,
): Promise<BuildDraft[]> {
  return Promise.all(
    unfetched.map(async ({ mention, ...finding }) => ({
      ...finding,
      ...(await locator.place(mention ? locator.mention(mention) : locator.top(unit))),
    })),
  );
}

/** Helm would refuse these whatever the chart is, so one that was not rendered need not hide them. */
export function unreadableValues(
  { source }: Unit,
  { files }: Inputs,
  locator: Locator,
): BuildDraft[] {
  const paths =
    source.kind === 'helm'
      ? source.values.flatMap((layer) => ('file' in layer ? layer.file : []))
      : files.flatMap(({ path, field }) => (/valuesFile/i.test(field.join()) ? path : []));
  return [...new Set(paths)].flatMap((file) =>
    unreadableValuesFile(locator.files.disk, file).map(({ message, fix, line = 1 }) => ({
      rule: 'build-failed',
      message,
      fix,
      file,
      line,
    })),
  );
}

/** The objects in Argo CD's own namespace that a chart may have put there. */
export function inArgoNamespace(
  { source, destination }: Unit,
  { usesHelm }: Inputs,
  resources: readonly Deployed[],
): Deployed[] {
  const own =
    source.kind === 'kustomize' && usesHelm && !source.edits?.namespace
      ? source.helmNamespace
      : undefined;
  if (own === undefined || own === destination.namespace) return [];
  // A generator's Secret cannot be followed back to its line.
  return resources.filter(
    ({ resource }) => resource.metadata?.namespace === own && resource.kind !== 'Secret',
  );
}

/** The releases to blame, if some of those objects have a namespace that nobody wrote. */
export async function releasesWithoutNamespace(
  { destination }: Unit,
  { kustomizations, folders }: Inputs,
  suspects: readonly Deployed[],
  locator: Locator,
): Promise<BuildDraft[]> {
  const own = suspects[0]?.resource.metadata?.namespace;
  const spelt = new RegExp(
    `(?:namespace|value)["']?: *["']?${own?.replace(/\W/g, '.')}(?![\\w-])`,
    'i',
  );
  const isWritten = async (object: Deployed): Promise<boolean> => {
    const { file, line } = await locator.place(locator.trace(object), ['metadata', 'namespace']);
    return spelt.test(locator.files.text(file)?.split('\n')[line - 1] ?? '');
  };
  const inCharts = folders
    .filter(({ path }) => posix.basename(path) !== INGRESS_CHART)
    .flatMap(({ path }) => locator.files.disk.filesUnder(path));
  if (inCharts.some(({ path }) => spelt.test(locator.files.text(path) ?? ''))) return [];
  if ((await Promise.all(suspects.map(isWritten))).every(Boolean)) return [];

  const wanted = destination.namespace;
  const findings = kustomizations.flatMap(({ folder, usesHelm }) => {
    const kustomization = usesHelm ? locator.files.kustomization(folder) : undefined;
    if (kustomization === undefined) return [];
    return helmReleases(kustomization.value)
      .filter(({ namespace }) => namespace === undefined)
      .map(async ({ name, field }): Promise<BuildDraft> => ({
        rule: 'chart-namespace',
        message: `the chart ${name} has no namespace, so Argo CD renders it for ${own}${wanted ? ` and not for ${wanted}` : ''}`,
        fix: wanted && `Add "namespace: ${wanted}" to this entry.`,
        ...(await locator.place(kustomization, field)),
      }));
  });
  return Promise.all(findings);
}

/** Finds the line of each finding on the deployers in a unit. */
export async function placeDeployerFindings(
  { id: unit }: Unit,
  deployerFindings: readonly DeployerFindings[],
  locator: Locator,
): Promise<{ findings: BuildDraft[]; unseen: Unseen[] }> {
  const [findings, hidden]: [BuildDraft[], Unseen[]] = [[], []];
  for (const { resource, unseen = [], problems = [] } of deployerFindings) {
    const at = (path: FieldPath): Promise<SourceLine> =>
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

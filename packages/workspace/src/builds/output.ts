// From a unit's build to what snapshots and reports need of it, with a place for everything.
import type { Problem } from '@ws-shared/problems';
import type { Deployed, Unseen } from '@ws-shared/routing/snapshot';
import { isEncryptedWhole } from '../deployers/data.js';
import type { DeployerFindings } from '../deployers/deployment.js';
import { digestOf, knownDigests } from '../files/content.js';
import type { Locator } from '../locate/locator.js';
import type { LeftOut, Plan, UnitProblem } from '../sources/source.js';
import type { Unit } from '../unit.js';
import { appliedIn, checkedObjects, mayBeFilled } from './applied.js';
import type { Recipe } from './builder.js';
import type { Builds } from './builds.js';
import { excuse } from './excuses.js';
import {
  ignoredInputs,
  inArgoNamespace,
  placeDeployerFindings,
  readsOutsideFolder,
  releasesWithoutNamespace,
  unfetchedInputs,
  unreadableValues,
  type BuildDraft,
} from './findings.js';
import type { Built } from './objects.js';
import { unseenPart } from './unseen.js';

/** What a unit gives its cluster, as far as snapshots keep it. */
export interface Output extends Readonly<Pick<Recipe, 'key' | 'buildKey'>> {
  readonly resources: readonly Deployed[];
  /** For each of `resources` that is kept only in part, a digest of the whole. */
  readonly digests: readonly (string | null)[];
  readonly images: readonly string[];
  /** Why it does not build. */
  readonly problems: readonly Problem[];
  /** Why nothing of it was built. */
  readonly skipped?: string;
  readonly findings: readonly BuildDraft[];
  /** What was not checked: the whole unit, a part of it, or what a deployer in it stands for. */
  readonly unseen: readonly Unseen[];
  /** The Secret values that its objects or its deployer repeat, and that no output may show. */
  readonly secrets: readonly string[];
  /** A digest of its CRDs with the schemas that `resources` lack. */
  readonly crdDigest: string;
  /** Whether it has a build to keep. Its plan alone may show that nothing can be built. */
  readonly hasBuild: boolean;
  /** How long its build took. Missing if that came from the cache. */
  readonly durationMs?: number;
}

export function isBuilt({ problems, skipped }: Pick<Output, 'problems' | 'skipped'>): boolean {
  return problems.length === 0 && skipped === undefined;
}

/** A problem that names no file is shown at the unit's deployer, or else at the unit's top. */
export function placedProblems(
  locator: Locator,
  unit: Unit,
  problems: readonly UnitProblem[],
): Promise<Problem[]> {
  const { deployer } = unit;
  return Promise.all(
    problems.map(async ({ at = deployer && { field: deployer.field }, ...problem }) => {
      if (problem.file !== undefined) return problem;
      const place = at ? locator.field(unit, at) : locator.top(unit);
      return { ...problem, ...(await locator.place(place)) };
    }),
  );
}

async function findingsOf(
  builds: Builds,
  unit: Unit,
  plan: Plan,
  resources: readonly Deployed[],
  hasFailed: boolean,
): Promise<BuildDraft[]> {
  const [inputs, { locator, repo }] = [builds.inputs(unit), builds];
  const suspects = inArgoNamespace(unit, inputs, resources);
  const misplaced =
    suspects.length > 0
      ? await builds.query('chart namespace', unit, suspects, () =>
          releasesWithoutNamespace(unit, builds.inputs(unit), suspects, locator),
        )
      : [];
  const isUnrendered = !hasFailed && plan.leftOut.some(({ cause }) => cause === 'chart');
  return [
    ...(await ignoredInputs(unit, inputs, repo, locator)),
    ...(await unfetchedInputs(unit, plan, locator)),
    ...(hasFailed ? [] : await readsOutsideFolder(unit, inputs, repo, locator)),
    ...misplaced,
    ...(isUnrendered ? unreadableValues(unit, inputs, locator) : []),
  ];
}

/** What is missing of the unit as a whole, besides the parts that its plan leaves out. */
function gapsOfWhole(unit: Unit, plan: Plan, built: Built, skipped?: string): LeftOut[] {
  const gaps: LeftOut[] = [];
  const isWholeMissing =
    built.problems.length > 0 ||
    (skipped !== undefined &&
      (plan.leftOut.length === 0 ||
        (built.skipped !== undefined && (unit.source.kind === 'kustomize' || !plan.isSettled))));
  if (isWholeMissing) {
    const cause = skipped === undefined ? 'build-failed' : 'skipped';
    gaps.push({ cause, reason: skipped ?? 'it does not build' });
  } else if (unit.doubt !== undefined && skipped === undefined) {
    gaps.push({ cause: 'partial', reason: unit.doubt });
  }
  if (built.objects.some(({ resource }) => isEncryptedWhole(resource))) {
    const reason = 'SOPS has encrypted one of its objects whole, so not even its name is known';
    gaps.push({ cause: 'generator', reason });
  }
  return gaps;
}

async function outputAnew(
  builds: Builds,
  unit: Unit,
  deployerFindings: readonly DeployerFindings[],
  hasVariables: boolean,
): Promise<Output> {
  const { plan, key, buildKey } = await builds.builder.recipe(unit);
  const built = await builds.objects.outline(unit);
  const resources = await checkedObjects(builds, unit, built, hasVariables);
  const outcome = excuse(unit, plan, built.problems, resources.length === 0);
  const skipped = built.skipped ?? outcome.skipped;
  const problems = await placedProblems(builds.locator, unit, outcome.problems);
  const unseen = await Promise.all([
    ...plan.leftOut.map((part) => unseenPart(builds, unit, part, part)),
    ...gapsOfWhole(unit, plan, built, skipped).map((gap) => unseenPart(builds, unit, gap)),
  ]);
  const findings = await findingsOf(builds, unit, plan, resources, problems.length > 0);
  const ofDeployers =
    deployerFindings.length > 0
      ? await builds.query('deployerFindings', unit, [unit.id, deployerFindings], () =>
          placeDeployerFindings(unit, deployerFindings, builds.locator),
        )
      : { findings: [], unseen: [] };
  return {
    resources,
    digests: appliedIn(unit, built).map((one) => one.digest ?? null),
    images: built.images,
    problems,
    skipped,
    findings: [...findings, ...ofDeployers.findings],
    unseen: [...unseen, ...ofDeployers.unseen],
    secrets: built.secrets,
    key,
    buildKey,
    crdDigest: built.crdDigest,
    hasBuild: !plan.isSettled,
  };
}

const partsOf = ({ resources, unseen }: Output): object[] => [resources, ...resources, ...unseen];

/**
 * A unit's output as one query, so that a unit which a change does not reach costs one entry for both
 * sides. `deployerFindings` are what following the deployers in it has shown.
 */
export async function outputOf(
  builds: Builds,
  unit: Unit,
  deployerFindings: readonly DeployerFindings[] = [],
): Promise<Output> {
  const { id, secrets, holdsSecrets } = unit;
  // This may search every file, and only its answer should decide whether the unit's entry holds.
  const hasVariables = mayBeFilled(builds, unit);
  const key = [id, builds.fingerprint(unit), secrets, holdsSecrets, hasVariables, deployerFindings];
  const { output, digests } = await builds.query('output', unit, key, async () => {
    const fresh = await outputAnew(builds, unit, deployerFindings, hasVariables);
    return { output: fresh, digests: partsOf(fresh).map(digestOf) };
  });
  // Later keys are made of these digests, which cost more to work out than to read.
  if (!knownDigests.has(output.resources))
    partsOf(output).forEach((part, index) => knownDigests.set(part, digests[index] as string));
  return { ...output, durationMs: builds.builder.durations.get(output.buildKey) };
}

import { join } from 'node:path';
import type { RunResult } from '@ws-shared/system';
import { preflight } from '../builds/preflight.js';
import { noteVolatile } from '../engine/reads.js';
import { unreachedRemote } from '../fetch/remote-bases.js';
import { dropRemoteSchemas } from '../fetch/remote-schemas.js';
import { withInputs, type LaidOut } from '../files/lay-out.js';
import type { Kustomization } from '../graph/index.js';
import type { KustomizeSource } from '../unit.js';
import { guarded, privatePlaces, refusedByGuard } from './guards.js';
import { artifactProblems, deployerProblems } from './kustomize-deployer.js';
import {
  rewrite,
  tolerant,
  withEdits,
  withoutEntries,
  withoutMergeInto,
} from './kustomize-edits.js';
import { faultsInGraph, mayLack, possibleCauses } from './kustomize-gaps.js';
import { fetchedRemotes, findOmissions, isLeftOut, type Omissions } from './kustomize-omissions.js';
import { mayPass, runProgram, tooSlow } from './programs.js';
import {
  failedToGet,
  settled,
  type BuildContext,
  type Rendered,
  type SourceKind,
  type UnitProblem,
} from './source.js';
import { unreachedSchema } from './values-schemas.js';

const NO_GUARD = 'it needs a temporary folder that programs may be run from; set TMPDIR to one';
const OUTSIDE_ITS_FOLDER = /security; file .* is not in or below/;
const NOTHING_TO_MERGE_INTO = /Name:\\*"([^"\\]+)\\*".* does not exist; cannot merge or replace/;

/** Why kustomize must keep to each kustomization's own folder, as we cannot check what it will read. */
function hiddenPaths({ repo, inputs }: BuildContext): string | undefined {
  return repo.runsPlugins
    ? undefined
    : inputs.kustomizations.find(({ hidesPaths }) => hidesPaths)?.hidesPaths;
}

function buildFlags({ options }: KustomizeSource, context: BuildContext): string[] {
  const { repo } = context;
  const loadRestrictor = hiddenPaths(context)
    ? 'LoadRestrictionsRootOnly'
    : repo.config.validate?.loadRestrictor;
  return [
    '--enable-helm',
    `--load-restrictor=${loadRestrictor ?? options?.loadRestrictor ?? 'LoadRestrictionsNone'}`,
    // With the first alone, kustomize leaves an exec function out and still succeeds.
    ...(repo.runsPlugins ? ['--enable-alpha-plugins', '--enable-exec'] : []),
  ];
}

/** Changes a copy of the inputs as this build needs. */
function prepareCopy(
  source: KustomizeSource,
  { repo, inputs }: BuildContext,
  omissions: Omissions,
  root: string,
): void {
  if (omissions.schemas === 'drop') dropRemoteSchemas(root);
  for (const { chart, unpacksTo } of omissions.charts) {
    repo.fetcher.layOut(chart, join(root, unpacksTo));
  }
  const losesObjects = omissions.leftOut.length > 0;
  inputs.kustomizations.forEach((node, index) => {
    const entries = omissions.leftOut
      .map(({ entry }) => entry)
      .filter(({ file }) => file === node.file);
    const edits = index === 0 ? source.edits : undefined;
    if (!edits && !losesObjects && !node.isAmbiguous) return;
    rewrite(root, node, (content) => {
      const edited = withEdits(withoutEntries(content, entries), edits ?? {});
      const lacks = (kind?: string): boolean =>
        mayLack(inputs.kustomizations, omissions.leftOut, node.folder, kind);
      return lacks() ? tolerant(edited, root, node.folder, lacks) : edited;
    });
  });
}

async function explain(
  result: RunResult,
  source: KustomizeSource,
  context: BuildContext,
): Promise<UnitProblem[]> {
  const { repo, inputs } = context;
  const own = repo.graph.has(source.path) ? repo.graph.node(source.path).file : undefined;
  if (result.timedOut) return [{ file: own, ...tooSlow(repo) }];
  const { explainFailure } = await import('../builds/failures/explain.js');
  const problems = explainFailure(repo.graph, inputs, result.stderr);
  if (source.edits === undefined) return problems;
  // A fault that has no line in the folder's own kustomization lies in what the deployer adds.
  const top = (inputs.kustomizations[0] as Kustomization).file;
  const at = source.editsAt && { field: source.editsAt };
  return problems.map(({ file, line, ...problem }) =>
    file === top && (line === 1 || own === undefined)
      ? { ...problem, at }
      : { ...problem, file, line },
  );
}

async function render(
  source: KustomizeSource,
  context: BuildContext,
  omissions: Omissions,
  flags: string[],
): Promise<Rendered> {
  const { repo, inputs } = context;
  // An entry that is left out may itself name a local file that does not exist.
  const faults = omissions.leftOut.length > 0 ? await faultsInGraph(context) : [];
  if (faults.length > 0) return { problems: faults };
  const fetched = fetchedRemotes(context, omissions);
  const hidden = hiddenPaths(context);
  const unread = repo.runsPlugins
    ? undefined
    : inputs.kustomizations.find(({ problem }) => problem);
  const needsGuard = hidden !== undefined || (fetched.length > 0 && !repo.runsPlugins);
  const needsCopy =
    needsGuard ||
    source.edits !== undefined ||
    omissions.leftOut.length > 0 ||
    inputs.kustomizations.some(({ writes, isAmbiguous }) => writes || isAmbiguous) ||
    omissions.schemas === 'drop';
  const build = async ({ root, at }: LaidOut, scratch: () => string): Promise<Rendered> => {
    if (needsCopy) prepareCopy(source, context, omissions, root);
    const programs = ['git', ...repo.installed.filter((tool) => tool === 'helm')];
    const guards = needsGuard ? guarded(scratch(), programs) : {};
    if (guards === undefined) {
      noteVolatile();
      return { skipped: NO_GUARD };
    }
    const env = {
      ...guards,
      HELM_NAMESPACE: source.helmNamespace ?? 'default',
      // A build that is ended early leaves its temporary files behind.
      ...((inputs.usesHelm || inputs.remotes.length > 0 || needsGuard) && privatePlaces(scratch())),
    };
    const args = ['build', ...buildFlags(source, context), at(source.path), ...flags];
    const dropped = new Set<string>();
    for (;;) {
      const attempt = (): Promise<RunResult> =>
        runProgram(repo, 'kustomize', args, { cwd: root, env });
      const result = await (fetched.length > 0 ? repo.fetcher.patiently(attempt) : attempt());
      if (result.exitCode === 0)
        return unread ? { skipped: `${unread.hidesPaths}` } : { text: result.stdout };
      const refused = refusedByGuard(result.stderr);
      if (refused) {
        const message = `a remote base or the settings of a plugin have ${refused}`;
        return { problems: [{ message, fix: 'Correct that, or remove the entry.' }] };
      }
      if (hidden && !unread && OUTSIDE_ITS_FOLDER.test(result.stderr))
        return { skipped: `${hidden}, so it may not read outside its folder` };
      const lost = unreachedRemote(fetched, result);
      if (lost)
        return failedToGet({ index: inputs.remotes.indexOf(lost.remote), reason: lost.reason });
      const lostSchema = omissions.schemas === 'fetch' && unreachedSchema(result.stderr);
      if (lostSchema) return failedToGet(lostSchema);
      const name = omissions.leftOut.length > 0 && NOTHING_TO_MERGE_INTO.exec(result.stderr)?.[1];
      if (!name || dropped.has(name)) {
        const stderr = result.stderr.replaceAll(`${root}/`, '').replaceAll(root, '.');
        const problems = await explain({ ...result, stderr }, source, context);
        const excusedBy = await possibleCauses(stderr, context, omissions.leftOut);
        return {
          problems: problems.map((one) => ({ ...one, excusedBy })),
          mayPass: mayPass(result),
        };
      }
      dropped.add(name);
      for (const node of inputs.kustomizations) {
        rewrite(root, node, (content) => withoutMergeInto(content, name));
      }
    }
  };
  const plugins = repo.runsPlugins ? inputs.plugins : [];
  return withInputs(repo.disk, { ...inputs, plugins }, { isWritten: needsCopy }, build);
}

export const kustomize: SourceKind<KustomizeSource> = {
  inputs: ({ path, edits }, { graph }) => graph.inputsOf(path, edits),

  async plan(source, context, lost) {
    const { repo, inputs, capabilities } = context;
    const refusals = deployerProblems(source, context);
    const problems = refusals.length > 0 ? refusals : await artifactProblems(source, context);
    if (problems.length > 0) return settled({ problems });
    const omissions = await findOmissions(context, lost);
    const { leftOut, reasonToSkip } = omissions;
    if (omissions.isHopeless && reasonToSkip) {
      const hazards = await preflight(context.repo.graph)(inputs);
      const faults = [...hazards, ...(await faultsInGraph(context))];
      const result = faults.length > 0 ? { problems: faults } : { skipped: reasonToSkip };
      return { ...settled(result, leftOut), unfetched: omissions.unfetched };
    }

    const { kubeVersion, apiVersions = [] } = capabilities;
    const helmFlags = [
      ...(kubeVersion ? [`--helm-kube-version=${kubeVersion}`] : []),
      ...apiVersions.map((version) => `--helm-api-versions=${version}`),
    ];
    const remotes = fetchedRemotes(context, omissions);
    const revisions = await Promise.all(
      remotes.map(async ({ url, pinned }) => pinned && repo.fetcher.revision(url)),
    );
    const charts = inputs.folders.length + omissions.charts.length;
    const { path, edits, helmNamespace = 'default' } = source;
    return {
      leftOut,
      unfetched: omissions.unfetched,
      fetches: remotes.length > 0 || omissions.schemas === 'fetch',
      reasonToSkip,
      key: [
        path,
        edits,
        buildFlags(source, context),
        helmFlags,
        inputs.usesHelm && helmNamespace,
        omissions.charts.map(({ chart }) => chart.digest),
        revisions,
        omissions.schemas,
      ],
      isVolatile:
        inputs.kustomizations.some(({ undetermined }) => undetermined) ||
        !revisions.every(Boolean) ||
        !inputs.plugins.every((plugin) => isLeftOut(omissions, plugin)),
      charts: omissions.charts,
      programs: charts > 0 ? ['kustomize', 'helm'] : ['kustomize'],
      render: () => render(source, context, omissions, helmFlags),
    };
  },
};

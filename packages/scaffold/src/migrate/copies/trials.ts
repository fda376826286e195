// A chart's releases are first built without the rest of their overlay. That shows the old chart's
// own output, and proves a new `chartHome` even where the overlay needs the network to build.
import { posix } from 'node:path';
import { SUBMODULE_PATH } from '@ws-shared/layout';
import { field, toYaml, type Resource } from '@ws-shared/manifests';
import { Refusal } from '@ws-shared/problems';
import { Draft, referenceTo, type FileTree } from '../../files/index.js';
import { ensureKustomization } from '../../overlays/kustomization.js';
import { readReleases } from '../../overlays/releases.js';
import { readValue } from '../../yaml/index.js';
import { applyEdits } from '../edits.js';
import { giveUp, type Edit, type Reason } from '../model.js';
import { reasonFor, type Tools, type Trial } from '../trials.js';
import { buildDifference } from '../verify/compare.js';
import type { Verifier } from '../verify/verifier.js';
import {
  findCopyUses,
  hasOtherCharts,
  ingressReleases,
  SHARED_CHART,
  type CopyUse,
} from './find.js';
import { keepOldOutput } from './old-output.js';

export interface CopyTrial extends Trial {
  use: CopyUse;
  /** The overlays that use the copy cannot be built, and the releases alone have shown that the edit changes nothing. */
  isProved?: boolean;
}

const BY_HAND = 'Point it at the submodule by hand, and check the result with "ws-shared diff".';

/** What the folder's releases of the ingress chart give, as the draft has them. */
async function buildAlone(draft: Draft, folder: string, verifier: Verifier): Promise<Resource[]> {
  const kustomization = ensureKustomization(draft, folder);
  const { file, content } = kustomization;
  const helmCharts = ingressReleases(kustomization).map((it) => field(content, ...it.field));
  const { helmGlobals, namespace } = content;
  draft.write(file, toYaml({ helmGlobals, namespace, helmCharts }));
  const result = await verifier.output(await verifier.withChanges(draft.plan().changes), folder);
  if (Array.isArray(result)) return result;
  return giveUp(`its releases do not build: ${result.failure}`, result.fix ?? BY_HAND);
}

async function chartEdit(
  tree: FileTree,
  { kustomization, field: path, copy }: CopyUse,
  { repository, verifier }: Tools,
): Promise<{ edit: Edit; old: Resource[] }> {
  const { folder, file } = kustomization;
  if (path[0] !== 'helmCharts')
    giveUp(`it is installed through ${path[0]}`, 'Convert that with "kustomize edit fix".');
  const draft = new Draft(tree);
  if (!draft.exists(copy)) giveUp('it is missing, so its output cannot be compared', BY_HAND);
  const old = await buildAlone(new Draft(tree), folder, verifier);
  const defaults = readValue(draft, posix.join(copy, 'values.yaml'));
  const settings = readReleases(draft, kustomization).flatMap((release) =>
    keepOldOutput(release, old, defaults),
  );
  const inSharedFile = settings.find(
    (it) => it.file !== file && repository.readers(it.file).some((at) => at !== folder),
  );
  if (inSharedFile)
    giveUp(
      `its output stays only with new values in ${inSharedFile.file}, which others read`,
      BY_HAND,
    );
  return { edit: { settings, sharedChartIn: folder, derivedIn: [] }, old };
}

async function startTrial(tree: FileTree, use: CopyUse, tools: Tools): Promise<CopyTrial> {
  const { repository, verifier } = tools;
  const { kustomization, field: path, shared } = use;
  const { folder, file } = kustomization;
  const overlays = repository.overlaysAbove([folder]);
  const obstacle = verifier.whyUnverifiable(overlays);
  const trial = (edit: Edit): CopyTrial => {
    if (obstacle) throw new Refusal(obstacle);
    return { use, attempts: [{ target: 'submodule', run: () => edit }], reasons: {} };
  };
  if (shared !== SHARED_CHART) {
    if (overlays.length === 0) giveUp('no overlay includes it', BY_HAND);
    return trial({ settings: [{ file, path, value: referenceTo(shared, folder) }], derivedIn: [] });
  }

  const { edit, old } = await chartEdit(tree, use, tools);
  if (overlays.length > 0 && (!obstacle || hasOtherCharts(kustomization))) return trial(edit);
  if (hasOtherCharts(kustomization)) giveUp('no overlay includes it', BY_HAND);
  const draft = new Draft(tree);
  applyEdits(draft, repository, [edit]);
  const difference = buildDifference(old, await buildAlone(draft, folder, verifier));
  if (difference !== undefined) giveUp(`in ${folder}, ${difference}`, BY_HAND);
  return { use, attempts: [], reasons: {}, edit, isProved: true };
}

/** One trial for each use of a copy in the folders. `isAsked` is set if nothing else is to be migrated. */
export async function copyTrials(
  tree: FileTree,
  folders: readonly string[],
  tools: Tools & { isAsked: boolean },
): Promise<CopyTrial[]> {
  const draft = new Draft(tree);
  if (tools.isAsked && !draft.exists(SHARED_CHART)) {
    giveUp(
      `${SUBMODULE_PATH} does not have the shared chart`,
      'Run "ws-shared setup <url>" or "git submodule update --init" first.',
    );
  }
  const uses = findCopyUses(draft, folders);
  const { repository, verifier } = tools;
  await verifier.buildOriginals(
    repository.overlaysAbove(uses.map((it) => it.kustomization.folder)),
  );
  const trials: CopyTrial[] = [];
  for (const use of uses) {
    const failed = (reason: Reason): CopyTrial => ({
      use,
      attempts: [],
      reasons: { submodule: reason },
    });
    trials.push(
      await startTrial(tree, use, tools).catch((error: unknown) => failed(reasonFor(error))),
    );
  }
  return trials;
}

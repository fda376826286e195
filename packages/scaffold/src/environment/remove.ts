import { posix } from 'node:path';
import { CONFIG_FILE, isWithin } from '@ws-shared/layout';
import { Refusal } from '@ws-shared/problems';
import { environmentNamed } from '@ws-shared/workspace/config';
import { replaceCluster } from '../cluster/output.js';
import { uncommittedFiles } from '../files/committed.js';
import { Draft, generatedLabel, tidyPath, type FileTree, type Plan } from '../files/index.js';
import { filesUnder, noteList, placesSpelling, readIfText } from '../files/search.js';
import { ignoredFolders } from '../generate/ignored.js';
import {
  environmentOverlays,
  readConfig,
  requireWholeEnvironments,
} from '../overlays/environment.js';
import { kustomizationFolders, pathsIn, readableKustomization } from '../overlays/kustomization.js';
import { findList } from '../shared-list/format.js';
import { removeWithParents } from '../yaml/index.js';
import { noteOldSuffixes, changedSuffixes } from './domains.js';
import { ignoredWithin, secretFileTest } from './whole-files.js';

export interface EnvironmentRemoval {
  name: string;
  /** Also delete files that git could not bring back. */
  force?: boolean;
}

function refuseIfIncluded(draft: Draft, overlays: string[], ignored: ReadonlySet<string>): void {
  const goes = (path: string): boolean => overlays.some((overlay) => isWithin(path, overlay));
  for (const folder of kustomizationFolders(draft, '.', ignored).filter((it) => !goes(it))) {
    const kustomization = readableKustomization(draft, folder);
    const used =
      kustomization && pathsIn(kustomization, 'resources', 'bases', 'components').find(goes);
    if (used === undefined) continue;
    throw new Refusal({
      file: kustomization?.file,
      message: `builds on ${used}, which would be removed`,
      fix: 'Take it out there first, or move what both need into a base.',
    });
  }
}

/** Nothing is lost with a generated file, or one that an overlay beside its own has too. */
function isReplaceable(draft: Draft, file: string, overlay: string): boolean {
  const text = readIfText(draft, file);
  const parent = posix.dirname(overlay);
  const twins = draft
    .children(parent)
    .filter((name) => name !== posix.basename(overlay))
    .map((name) => posix.join(parent, name, file.slice(overlay.length)));
  return (
    text !== undefined &&
    (generatedLabel(text) !== undefined || twins.some((twin) => readIfText(draft, twin) === text))
  );
}

/** Takes away an environment with its overlays and its generated cluster. */
export async function planRemoveEnvironment(
  tree: FileTree,
  { name, force }: EnvironmentRemoval,
): Promise<Plan> {
  const draft = new Draft(tree);
  const config = readConfig(draft);
  const environment = environmentNamed(config, name);
  await requireWholeEnvironments(draft, [name]);
  const ignored = await ignoredFolders(tree);
  const overlays = environmentOverlays(draft, config, environment, ignored);
  refuseIfIncluded(draft, overlays, ignored);

  const isSecret = secretFileTest(draft, ignored);
  const precious: string[] = [];
  for (const overlay of overlays) {
    const list = findList(draft, overlay);
    if (list) removeWithParents(draft, list, ['environments', name]);
    for (const file of filesUnder(draft, overlay, ignored)) {
      if (!isReplaceable(draft, file, overlay)) precious.push(file);
      draft.delete(file);
      if (isSecret(file)) draft.mark(file, 'secret');
    }
  }
  const unsaved = force ? [] : await uncommittedFiles(tree.root, precious);
  if (unsaved.length > 0) {
    const fix = 'Commit it first, or add --force to delete it all the same.';
    throw new Refusal(
      unsaved.map((file) => ({
        file,
        message: 'would be deleted, and git does not have it as it is',
        fix,
      })),
    );
  }
  noteList(draft, 'git ignores these files, so they stay', ignoredWithin(overlays, ignored));
  if (environment.namespaces && environment.output)
    replaceCluster(draft, tidyPath(environment.output), new Map());
  if (!environment.builtIn) removeWithParents(draft, CONFIG_FILE, ['environments', name]);
  if (name === 'local')
    draft.note('"local" is built in, so it stays, with its defaults and no overlays');

  const folders = [...overlays, ...(environment.output ? [tidyPath(environment.output)] : [])];
  const heading =
    'these files still name its folders; Argo CD and Flux may prune what they deployed from there';
  noteList(draft, heading, placesSpelling(draft, { names: folders, ignored }));
  const old = changedSuffixes(environment.values.domains, {}).keys();
  if (name !== 'local') noteOldSuffixes(draft, readConfig(draft), old, ignored);
  return draft.plan();
}

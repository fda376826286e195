import { join, posix, relative } from 'node:path';
import { CONFIG_FILE, isWithin } from '@ws-shared/layout';
import { Refusal } from '@ws-shared/problems';
import { realPath } from '@ws-shared/system';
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
import {
  kustomizationFolders,
  pathsRead,
  readableKustomization,
} from '../overlays/kustomization.js';
import { findList } from '../shared-list/format.js';
import { removeWithParents } from '../yaml/index.js';
import { noteOldSuffixes, changedSuffixes } from './domains.js';
import { ignoredWithin, secretFileTest } from './whole-files.js';

export interface EnvironmentRemoval {
  name: string;
  /** Also delete files that git could not bring back. */
  force?: boolean;
}

type Goes = (path: string) => boolean;

function refuseIfIncluded(draft: Draft, goes: Goes, ignored: ReadonlySet<string>): void {
  for (const folder of kustomizationFolders(draft, '.', ignored).filter((it) => !goes(it))) {
    const kustomization = readableKustomization(draft, folder);
    const used = kustomization && pathsRead(kustomization).find(goes);
    if (used === undefined) continue;
    throw new Refusal({
      file: kustomization?.file,
      message: `builds on ${used}, which would be removed`,
      fix: 'Take it out there first, or move what both need into a base.',
    });
  }
}

/** Nothing is lost with a generated file, or one that an overlay beside its own has too and keeps. */
function isReplaceable(draft: Draft, file: string, overlay: string, goes: Goes): boolean {
  const text = readIfText(draft, file);
  if (text === undefined) return false;
  if (generatedLabel(text) !== undefined) return true;
  const parent = posix.dirname(overlay);
  const behindLinks = (path: string): string =>
    tidyPath(relative(realPath(draft.root), realPath(join(draft.root, path))));
  return draft
    .children(parent)
    .map((name) => posix.join(parent, name, file.slice(overlay.length)))
    .some((twin) => !goes(twin) && readIfText(draft, twin) === text && !goes(behindLinks(twin)));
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
  const goes: Goes = (path) => overlays.some((overlay) => isWithin(path, overlay));
  refuseIfIncluded(draft, goes, ignored);

  const isSecret = secretFileTest(draft, ignored);
  const precious: string[] = [];
  for (const overlay of overlays) {
    const list = findList(draft, overlay);
    if (list) removeWithParents(draft, list, ['environments', name]);
    for (const file of filesUnder(draft, overlay, ignored)) {
      if (!isReplaceable(draft, file, overlay, goes)) precious.push(file);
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

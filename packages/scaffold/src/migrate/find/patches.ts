import { posix } from 'node:path';
import { groupBy, memoized } from '@ws-shared/collections';
import { field, isRecord, isResource, listAt, textAt } from '@ws-shared/manifests';
import { tidyPath, whyOffLimits } from '../../files/index.js';
import type { Kustomization } from '../../overlays/kustomization.js';
import { commentsIn } from '../../yaml/comments.js';
import { readDocuments } from '../../yaml/documents.js';
import type { Candidate, PatchRemoval, Repository } from '../model.js';
import type { EnvironmentOverlay } from './overlays.js';

const PATCH_LISTS = ['patches', 'patchesStrategicMerge', 'patchesJson6902'];

/** An item of a list of patches. */
interface Patch {
  list: string;
  index: number;
  /** The patch's file. An inline patch has none. */
  file?: string;
  text: string;
  /** What each of the patch's documents applies to, as `Kind/name`, or `Kind/` for all of a kind. */
  targets: { key: string; document: number }[];
}

function readPatch(
  repository: Repository,
  kustomization: Kustomization,
  list: string,
  index: number,
): Patch {
  const item = field(kustomization.content, list, index);
  const written =
    (typeof item === 'string' ? item : (textAt(item, 'path') ?? textAt(item, 'patch'))) ?? '';
  const path = tidyPath(posix.join(kustomization.folder, written));
  const inFile = written.includes('\n') ? undefined : repository.documents(path);
  const text = inFile?.map((document) => document.text).join('') ?? written;
  const patch = { list, index, file: inFile && path, text };
  const target = field(item, 'target');
  if (isRecord(target)) {
    const name = textAt(target, 'name');
    const selects = textAt(target, 'labelSelector') ?? textAt(target, 'annotationSelector');
    const key = `${textAt(target, 'kind')}/${name ?? ''}`;
    return { ...patch, targets: selects && !name ? [] : [{ key, document: 0 }] };
  }
  const targets = (inFile ?? readDocuments(text, kustomization.file)).flatMap(
    ({ value }, document) => {
      if (value === null) return [];
      return { key: isResource(value) ? `${value.kind}/${value.metadata?.name}` : '', document };
    },
  );
  return { ...patch, targets };
}

const patchIndex = memoized((repository: Repository) =>
  memoized((kustomization: Kustomization) => {
    const patches = PATCH_LISTS.flatMap((list) =>
      listAt(kustomization.content, list).map((_, index) =>
        readPatch(repository, kustomization, list, index),
      ),
    );
    const targets = patches.flatMap((patch) => patch.targets.map((it) => ({ ...it, patch })));
    return groupBy(targets, ({ key }) => key);
  }),
);

/** The patches between the manifest and its overlays that serve this Ingress alone. */
export function dedicatedPatches(
  repository: Repository,
  { written: { kind } }: Candidate,
  overlays: readonly EnvironmentOverlay[],
): PatchRemoval[] {
  return overlays.flatMap(({ folder: overlay, chain, names, isOnlyOne }) => {
    const keys = [...new Set(names), ...(isOnlyOne ? [''] : [])].map((name) => `${kind}/${name}`);
    return chain.flatMap((kustomization) => {
      const index = patchIndex(repository)(kustomization);
      const matches = keys.flatMap((key) => index.get(key) ?? []);
      return [...groupBy(matches, ({ patch }) => patch)].flatMap(
        ([{ list, index, file, text, targets }, found]): PatchRemoval[] => {
          if (found.length === targets.length) {
            const comments = commentsIn(text);
            return [{ overlay, kustomization: kustomization.file, list, index, file, comments }];
          }
          if (file === undefined || whyOffLimits(file)) return [];
          return found.map(({ document }) => ({ overlay, file, document }));
        },
      );
    });
  });
}

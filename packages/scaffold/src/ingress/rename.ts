import { renderValues } from '@ws-shared/core';
import { field, textAt } from '@ws-shared/manifests';
import { formatFieldPath, Refusal, UsageError, type FieldPath } from '@ws-shared/problems';
import { Draft, type FileTree, type Plan } from '../files/index.js';
import { noteList, placesSpelling } from '../files/search.js';
import { ignoredFolders } from '../generate/ignored.js';
import { saveEditedCopies } from '../shared-list/store.js';
import { updateIn, withValueAt } from '../yaml/index.js';
import {
  findEntries,
  renderEntry,
  requireWholeApplications,
  tlsSecrets,
  type EntryChoice,
} from './find.js';
import { refuseTakenNames, servedRoutes } from './plan.js';
import { renameService, withService } from './rename-service.js';

export interface RenameRequest extends EntryChoice {
  newName: string;
  /** Rename the Ingress and its host, but go on sending requests to the same Service. */
  keepService?: boolean;
}

export interface RenamePlan extends Plan {
  urls: { overlay: string; from: string; to: string }[];
  /** The TLS Secrets that get another name, as `namespace/name`. */
  secrets: { overlay: string; from: string; to: string }[];
}

/** Gives the new name to the Ingress, the Service and the host, wherever they have the old one. */
function renamed(entry: unknown, { name, newName, keepService }: RenameRequest): unknown {
  const service = textAt(entry, 'service', 'name');
  let result = keepService ? entry : withService(entry, name, newName);
  const newService = textAt(result, 'service', 'name');
  const set = (
    path: FieldPath,
    byDefault: string | undefined,
    newDefault: string | undefined,
    change: (old: string) => string,
  ): void => {
    const written = textAt(entry, ...path);
    const wanted = change(written ?? byDefault ?? '');
    if (written !== undefined || wanted !== newDefault) result = withValueAt(result, path, wanted);
  };
  // `shop-api-ingress` is named for the Service `shop-api`, and not for the host `shop`.
  const isNamedForIt = (old: string): boolean =>
    old.startsWith(`${name}-`) && (service === name || old !== `${service}-ingress`);
  set(['ingress', 'name'], `${service}-ingress`, `${newService}-ingress`, (old) =>
    old === name || isNamedForIt(old) ? newName + old.slice(name.length) : old,
  );
  if (field(entry, 'domains', 'hosts') == null) {
    set(['domains', 'name'], service, newService, (old) => (old === name ? newName : old));
  }
  return result;
}

function pairs(overlay: string, before: string[], after: string[]): RenamePlan['urls'] {
  return before
    .map((from, index) => ({ overlay, from, to: after[index] ?? from }))
    .filter(({ from, to }) => from !== to);
}

export async function planRenameIngress(
  tree: FileTree,
  request: RenameRequest,
): Promise<RenamePlan> {
  const { newName } = request;
  if (newName === '') throw new UsageError({ message: 'the new name is empty', fix: 'Give one.' });
  const draft = new Draft(tree);
  const ignored = await ignoredFolders(tree);
  const found = findEntries(draft, request, 'rename', ignored);
  await requireWholeApplications(draft, found);
  const result: Pick<RenamePlan, 'urls' | 'secrets'> = { urls: [], secrets: [] };
  for (const { release, index, entry } of found) {
    const { file, path } = release.entriesLayer;
    const wanted = renamed(entry, request);
    const [problem] = renderValues(
      withValueAt(release.values, ['ingresses', index], wanted),
      release,
    ).problems;
    if (problem) {
      const message = `with the name "${newName}", ${formatFieldPath(problem.path ?? [])}: ${problem.message}`;
      throw new Refusal({ file, message, fix: problem.fix ?? 'Choose another name.' });
    }
    const overlay = release.kustomization.folder;
    const [before = [], after = []] = [entry, wanted].map((it) => renderEntry(release, it));
    refuseTakenNames(
      draft,
      overlay,
      after.filter((it, at) => it.metadata?.name !== before[at]?.metadata?.name),
    );
    updateIn(draft, file, [...path, 'ingresses', index], wanted);
    const [from = [], to = []] = [before, after].map((it) =>
      servedRoutes(overlay, it).map(({ url }) => url),
    );
    result.urls.push(...pairs(overlay, from, to));
    result.secrets.push(...pairs(overlay, tlsSecrets(before), tlsSecrets(after)));
    if (field(entry, 'domains', 'hosts'))
      draft.note(`the hosts in ${file} are spelled out, so they stay`);
  }
  if (!request.keepService && newName !== request.name)
    renameService(draft, found, request, ignored);
  saveEditedCopies(
    draft,
    found.map(({ release }) => release.entriesLayer.file),
  );

  const arrows = (changes: RenamePlan['urls']): string[] =>
    changes.map(({ from, to }) => `${from} → ${to}`);
  noteList(draft, 'these URLs change', arrows(result.urls));
  noteList(
    draft,
    'these TLS Secrets change, so their certificates must be issued again',
    arrows(result.secrets),
  );
  const names = result.urls.map(({ from }) => from.split('/')[2] ?? from);
  noteList(draft, 'these files still spell an old host', placesSpelling(draft, { names, ignored }));
  return { ...draft.plan(), ...result };
}

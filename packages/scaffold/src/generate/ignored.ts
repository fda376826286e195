import { listGit } from '@ws-shared/system/git';
import { isRepository } from '../files/committed.js';
import type { Draft } from '../files/index.js';

/** Without git, or outside a repository, nothing is ignored. */
async function listedByGit(root: string, args: string[], input?: string): Promise<string[]> {
  return isRepository(root) ? listGit(root, [...args, '-z'], { input }) : [];
}

/** Build output and the like, which may hold copies of overlays. */
export async function ignoredFolders({ root }: { root: string }): Promise<Set<string>> {
  const args = ['ls-files', '--others', '--ignored', '--exclude-standard', '--directory'];
  return new Set((await listedByGit(root, args)).map((path) => path.replace(/\/$/, '')));
}

/** A pattern such as `*secret*` also hides `externalsecret-db.yaml`, and only a fresh clone shows it. */
export async function noteIgnoredFiles(draft: Draft, files: readonly string[]): Promise<void> {
  const [first, ...others] = await listedByGit(
    draft.root,
    ['check-ignore', '--stdin'],
    files.join('\0'),
  );
  if (first === undefined) return;
  const more = others.length > 0 ? ` and ${others.length} more generated files` : '';
  draft.note(`git ignores ${first}${more}, which a clone needs in order to build`);
}

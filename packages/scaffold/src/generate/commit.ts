import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { CONFIG_FILE, GENERATED_MARK } from '@ws-shared/layout';
import { Refusal } from '@ws-shared/problems';
import { tryGit, type GitResult } from '@ws-shared/system/git';
import { applyToDisk } from '../files/index.js';
import type { GeneratePlan } from './plan.js';

const MESSAGE = `Generate files from ${CONFIG_FILE}`;

/** Paths go through stdin, because a cluster may have more than a command line holds. */
function git(root: string, args: string[], paths?: readonly string[]): Promise<GitResult> {
  const fromStdin = paths ? ['--pathspec-from-file=-', '--pathspec-file-nul'] : [];
  const input = paths?.map((path) => `:(literal)${path}`).join('\0');
  return tryGit(root, [...args, ...fromStdin], { input });
}

async function gitOrRefuse(root: string, args: string[], paths?: string[]): Promise<string> {
  const { exitCode, stdout, stderr, bytes } = await git(root, args, paths);
  if (exitCode === 0) return stdout;
  throw new Refusal({
    message: `git ${args[0]} failed, so nothing was changed: ${(stderr || bytes.toString()).trim()}`,
    fix: 'Mend that, or run it without --commit.',
  });
}

/** Generated files of the last commit that are gone, whether this run removed them or an earlier one. */
async function removedFiles(root: string): Promise<Set<string>> {
  const { stdout } = await git(root, ['grep', '-lzF', '--no-color', '-e', GENERATED_MARK, 'HEAD']);
  const paths = stdout.split('\0').map((entry) => entry.slice('HEAD:'.length));
  return new Set(paths.filter((path) => path.endsWith('.yaml') && !existsSync(join(root, path))));
}

async function commitFiles(root: string, files: readonly string[]): Promise<string | null> {
  const ours = new Set([...files, ...(await removedFiles(root))]);
  const oursAmong = (listing: string): string[] =>
    listing.split('\0').filter((path) => ours.has(path));
  const untracked = oursAmong(
    await gitOrRefuse(root, ['ls-files', '-z', '--others', '--exclude-standard']),
  );
  // Before the first commit there is no HEAD, and every file in the index is new.
  const differing = await git(root, ['diff', '--name-only', '-z', '--no-renames', 'HEAD', '--']);
  const tracked = oursAmong(
    differing.exitCode === 0 ? differing.stdout : await gitOrRefuse(root, ['ls-files', '-z']),
  );
  if (untracked.length + tracked.length === 0) return null;
  try {
    if (untracked.length > 0) await gitOrRefuse(root, ['add', '--intent-to-add'], untracked);
    await gitOrRefuse(root, ['commit', '--only', '--message', MESSAGE], [...untracked, ...tracked]);
  } catch (error) {
    if (untracked.length > 0)
      await git(root, ['rm', '--cached', '--force', '--ignore-unmatch'], untracked);
    throw error;
  }
  return (await gitOrRefuse(root, ['rev-parse', 'HEAD'])).trim();
}

/**
 * Applies the plan and commits the generated files alone; what else is staged stays staged. Returns
 * the commit, or null if they were committed already. If git refuses, the plan is taken back.
 */
export async function applyAndCommit(root: string, plan: GeneratePlan): Promise<string | null> {
  applyToDisk(root, plan);
  try {
    return await commitFiles(root, plan.files);
  } catch (error) {
    const changes = plan.changes.map(({ path, before, after }) => ({
      path,
      before: after,
      after: before,
    }));
    applyToDisk(root, { changes, notes: [] });
    throw error;
  }
}

import { cpSync, existsSync, mkdtempSync } from 'node:fs';
import { join, parse } from 'node:path';
import { loadConfig, type Config } from '@ws-shared/workspace/config';
import { CONFIG_FILE, isWithin, SUBMODULE_PATH } from '@ws-shared/layout';
import { Refusal, UserError } from '@ws-shared/problems';
import { askRemote, declaredUrl, sharedCheckout } from '@ws-shared/submodule';
import { git } from '@ws-shared/system/git';
import { affectedBy, changesSince, openRepository, type Repository } from '@ws-shared/workspace';
import { checkoutWarnings } from './checkout.js';
import { exportCommit } from './export.js';
import type { Side, Sides } from './side.js';

/** A shallow submodule, as CI checks out, lacks the base's version. It is fetched beside it. */
async function fetchOldVersion(
  root: string,
  commit: string,
  { target, scratch, offline }: { target: string; scratch: string; offline?: boolean },
): Promise<void> {
  const url = await declaredUrl(root);
  const clone = mkdtempSync(join(scratch, 'shared-'));
  await git(clone, ['init', '--quiet', '--template=']);
  const fetch = ['fetch', '--quiet', '--depth=1', '--no-tags', '--'];
  const failure =
    offline || url === undefined
      ? 'it was not fetched'
      : await askRemote(root, url, (at) => [...fetch, at, commit], { dir: clone });
  if (failure === undefined) return void (await exportCommit(clone, commit, target, scratch));
  throw new Refusal({
    message: `the base pins ${SUBMODULE_PATH} to ${commit.slice(0, 12)}, which this clone lacks: ${failure}`,
    fix: `Fetch it with \`git -C ${SUBMODULE_PATH} fetch origin ${commit}\`.`,
  });
}

/** git cannot tell what ignored or outside inputs were, so they count as unchanged. */
function lendUntrackedInputs(repo: Repository, ignored: readonly string[], copy: string): void {
  const inputs = new Set(
    repo.overlays.flatMap((overlay) => {
      const { files, folders } = repo.graph.inputsOf(overlay);
      return [...files, ...folders].map(({ path }) => path);
    }),
  );
  for (const input of inputs) {
    const isUntracked = !isWithin(input, '.') || ignored.some((path) => isWithin(input, path));
    for (const path of isUntracked ? [input] : ignored.filter((one) => isWithin(one, input))) {
      const [source, target] = [join(repo.root, path), join(copy, path)];
      if (existsSync(source) && !existsSync(target)) {
        cpSync(source, target, { recursive: true, dereference: true });
      }
    }
  }
}

/** The base's own environments, but today's way to build: both sides get the same flags. */
function configAt(copy: string, current: Config, warnings: string[]): Config {
  try {
    return { ...loadConfig(copy), validate: current.validate };
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    warnings.push(`the base's ${CONFIG_FILE} is not valid, so the current one stands in for it`);
    return current;
  }
}

/** The merge base, written out below `scratch`, against the working tree. */
export async function sidesOfBranch(
  repo: Repository,
  base: string,
  scratch: string,
  offline?: boolean,
): Promise<Sides> {
  const { root } = repo;
  const { mergeBase, paths, ignored } = await changesSince(root, base);
  const warnings = await checkoutWarnings(repo);
  const before: Side = { label: `${base} (${mergeBase.slice(0, 7)})`, repo, overlays: [] };
  const after: Side = { label: 'the working tree', repo, overlays: [] };
  const sides = { before, after, workingTree: repo, warnings };
  if (paths.length === 0) return sides;

  // The whole path is kept, so that inputs outside the root have a place too.
  const copy = join(scratch, 'files', root.slice(parse(root).root.length));
  for (const { path, commit } of await exportCommit(root, mergeBase, copy, scratch)) {
    if (path === SUBMODULE_PATH && sharedCheckout(root)) {
      await fetchOldVersion(root, commit, { target: join(copy, path), scratch, offline });
    }
  }
  lendUntrackedInputs(repo, ignored, copy);
  before.repo = openRepository(copy, configAt(copy, repo.config, warnings));

  const affected = new Set(
    [before, after].flatMap((side) => affectedBy(side.repo, paths).map(({ path }) => path)),
  );
  const choose = (side: Side, other: Side): string[] => {
    const onOtherSide = new Set(other.repo.overlays);
    return side.repo.overlays.filter((path) => affected.has(path) || !onOtherSide.has(path));
  };
  [before.overlays, after.overlays] = [choose(before, after), choose(after, before)];
  return sides;
}

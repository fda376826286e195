// The other side of a comparison, where that is a commit or another shared version.
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { CONFIG_FILE, isWithin, SUBMODULE_PATH } from '@ws-shared/layout';
import { Refusal, UserError } from '@ws-shared/problems';
import { tempFolder } from '@ws-shared/system';
import { git, tryGit } from '@ws-shared/system/git';
import {
  differencesFrom,
  differencesIn,
  readSettings,
  type Differences,
  type Edits,
  type Workspace,
} from '@ws-shared/workspace';
import type { Base } from '@ws-shared/workspace/commit';
import type { Config } from '@ws-shared/workspace/config';
import { compare, type Change } from './change.js';

export interface ChangeSinceBase extends Change {
  mergeBase: string;
  /** Whether the shared submodule's pin or address may differ from the base's. */
  touchesPin: boolean;
  /** The base's own settings. `before` is checked with today's, so that the sides compare. */
  settings: Config;
  warnings: string[];
  /** Why the base lacks its shared version. It then tells what is affected, but not what was there. */
  refusal?: Refusal;
}

/** git lists only the ignored files that are on disk. An input that is absent may be one too. */
async function absentAndIgnored(workspace: Workspace): Promise<string[]> {
  const inputs = new Set(
    workspace.units.flatMap((unit) => workspace.inputs(unit).files.map(({ path }) => path)),
  );
  const absent = [...inputs].filter(
    (path) =>
      isWithin(path, '.') &&
      !isWithin(path, SUBMODULE_PATH) &&
      workspace.graph.disk.at(path).type === 'missing',
  );
  if (absent.length === 0) return [];
  const input = absent.map((path) => `${path}\0`).join('');
  const args = ['check-ignore', '--no-index', '-z', '--stdin'];
  return (await tryGit(workspace.root, args, { input })).stdout.split('\0').filter(Boolean);
}

/** How a clone of the shared repository differs from one of its commits, by the consumer's paths. */
export async function sharedDifferences(clone: string, commit: string): Promise<Differences> {
  return differencesIn(SUBMODULE_PATH, await differencesFrom(clone, commit));
}

/** A shallow submodule, as CI checks out, lacks the base's version. It is fetched beside it. */
async function fetchPin(
  { root, repo }: Workspace,
  mergeBase: string,
  commit: string,
): Promise<Edits | Refusal> {
  const { askRemote, declaredUrl } = await import('@ws-shared/submodule');
  // The change may move the submodule to an address that never had the base's version.
  const url = (await declaredUrl(root, mergeBase)) ?? (await declaredUrl(root));
  const clone = tempFolder('shared');
  try {
    await git(clone, ['init', '--quiet', '--template=']);
    const fetch = ['fetch', '--quiet', '--depth=1', '--no-tags', '--'];
    const failure =
      repo.options.offline || url === undefined
        ? 'it was not fetched'
        : await askRemote(root, url, (at) => [...fetch, at, commit], { dir: clone });
    if (failure === undefined) return (await sharedDifferences(clone, commit)).edits;
    return new Refusal({
      message: `the base pins ${SUBMODULE_PATH} to ${commit.slice(0, 12)}, which this clone lacks: ${failure}`,
      fix: `Fetch it with \`git -C ${SUBMODULE_PATH} fetch origin ${commit}\`.`,
    });
  } finally {
    rmSync(clone, { recursive: true, force: true, maxRetries: 3 });
  }
}

/** The change from the base, with its own pin and environments, to the files on disk. */
export async function changeSince(after: Workspace, base: Base): Promise<ChangeSinceBase> {
  const differences = { ...base, ignored: [...base.ignored, ...(await absentAndIgnored(after))] };
  const touchesPin = base.movedPins.includes(SUBMODULE_PATH) || base.paths.includes('.gitmodules');
  const origin = { mergeBase: base.mergeBase, touchesPin, settings: after.config };
  if (base.paths.length === 0)
    return { ...compare(after, after, differences), ...origin, warnings: [] };
  const pin = base.lackingPins.find(({ path }) => path === SUBMODULE_PATH);
  const fetched = pin ? await fetchPin(after, base.mergeBase, pin.commit) : [];
  const refusal = fetched instanceof Refusal ? fetched : undefined;
  const edits = new Map([...base.edits, ...(fetched instanceof Refusal ? [] : fetched)]);

  const warnings: string[] = [];
  let { config } = after;
  try {
    // Today's way to build and check holds on both sides, so that they compare.
    const settings = await readSettings(after.repo.engine.withEdits(edits));
    origin.settings = settings;
    config = { ...settings, validate: config.validate };
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    origin.settings = (await import('@ws-shared/workspace/config')).emptyConfig();
    warnings.push(`the base's ${CONFIG_FILE} is not valid, so the current one stands in for it`);
  }
  try {
    return {
      ...compare(await after.edited(edits, { config }), after, differences),
      ...origin,
      warnings,
      refusal,
    };
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    return { ...compare(after, after, differences), ...origin, warnings, refusal: error };
  }
}

/** The change from the files on disk to another shared version, which the submodule must have. */
export async function changeToPin(before: Workspace, commit: string): Promise<Change> {
  const { edits, paths } = await sharedDifferences(join(before.root, SUBMODULE_PATH), commit);
  return compare(before, paths.length > 0 ? await before.edited(edits) : before, { paths });
}

import { cpSync, existsSync, lstatSync, mkdirSync, mkdtempSync, rmSync } from 'node:fs';
import { basename, join, parse } from 'node:path';
import { CONFIG_FILE, isWithin, SUBMODULE_PATH } from '@ws-shared/layout';
import { Refusal, UserError } from '@ws-shared/problems';
import { askRemote, declaredUrl, sharedCheckout } from '@ws-shared/submodule';
import { tempFolder } from '@ws-shared/system';
import { git } from '@ws-shared/system/git';
import {
  openWorkspace,
  type Changes,
  type Workspace,
  type WorkspaceOptions,
} from '@ws-shared/workspace';
import { loadConfig, type Config } from '@ws-shared/workspace/config';
import { exportCommit } from './export.js';

/** The repository as it was at a base commit, or as it would be with another pin. */
export interface Revision {
  /** It lies in a temporary folder, and shares the working tree's cache. */
  workspace: Workspace;
  warnings: string[];
}

/** Makes revisions of a working tree. */
export class Revisions {
  private scratch: string | undefined;

  constructor(
    private readonly current: Workspace,
    private readonly options: WorkspaceOptions,
  ) {}

  /** The merge base, with its own pin. */
  async atBase({ mergeBase, ignored }: Changes): Promise<Revision> {
    const { root } = this.current;
    const { target, scratch } = this.newCopy();
    // What a sparse checkout lacks is left out here too, so that it does not look removed.
    const leftOut = new Set(await this.current.filesNotCheckedOut());
    const missing = await exportCommit(root, mergeBase, { target, scratch, leftOut });
    const pin = missing.find(({ path }) => path === SUBMODULE_PATH);
    if (pin && sharedCheckout(root)) await this.fetchPin(pin.commit, target, scratch);
    this.copyUntrackedInputs(ignored, target);

    const warnings: string[] = [];
    return { workspace: await this.open(target, this.configAt(target, warnings)), warnings };
  }

  /** The working tree with another shared version, which the submodule must have already. */
  withPin(commit: string): Promise<Revision> {
    return this.edited(async (copy, scratch) => {
      const target = join(copy, SUBMODULE_PATH);
      rmSync(target, { recursive: true, force: true });
      await exportCommit(join(this.current.root, SUBMODULE_PATH), commit, { target, scratch });
    });
  }

  /** A copy of the working tree, as `edit` leaves it. */
  async edited(edit: (copy: string, scratch: string) => Promise<void>): Promise<Revision> {
    const { config } = this.current;
    const { target, scratch } = this.newCopy();
    mkdirSync(target, { recursive: true });
    const own = this.current.repo.files;
    this.copy([...own, `${SUBMODULE_PATH}/helm`], target, { verbatimSymlinks: true });
    this.copy(this.inputs(), target, { dereference: true });
    await edit(target, scratch);
    return { workspace: await this.open(target, config), warnings: [] };
  }

  remove(): void {
    if (this.scratch) rmSync(this.scratch, { recursive: true, force: true, maxRetries: 3 });
  }

  /** The copy repeats the root's whole path, so that inputs outside the root have a place too. */
  private newCopy(): { target: string; scratch: string } {
    const { root } = this.current;
    const scratch = (this.scratch ??= tempFolder('revision'));
    const folder = mkdtempSync(join(scratch, 'files-'));
    return { target: join(folder, root.slice(parse(root).root.length)), scratch };
  }

  private open(root: string, config: Config): Promise<Workspace> {
    return openWorkspace(root, {
      ...this.options,
      config,
      memory: undefined,
      fetcher: this.current.repo.fetcher,
      origin: this.current.root,
    });
  }

  private inputs(): string[] {
    const paths = this.current.units.flatMap((unit) => {
      const { files, folders } = this.current.inputs(unit);
      return [...files, ...folders].map(({ path }) => path);
    });
    return [...new Set(paths)];
  }

  /** Copies the paths that the target lacks. */
  private copy(
    paths: readonly string[],
    target: string,
    links: { dereference: true } | { verbatimSymlinks: true },
  ): void {
    const filter = (path: string): boolean => !['.git', 'node_modules'].includes(basename(path));
    for (const path of paths) {
      const [from, to] = [join(this.current.root, path), join(target, path)];
      if (!existsSync(from) || lstatSync(to, { throwIfNoEntry: false })) continue;
      cpSync(from, to, { recursive: true, filter, ...links });
    }
  }

  /** git cannot tell what ignored or outside inputs were, so they count as unchanged. */
  private copyUntrackedInputs(ignored: readonly string[], target: string): void {
    const untracked = this.inputs().flatMap((input) =>
      !isWithin(input, '.') || ignored.some((path) => isWithin(input, path))
        ? [input]
        : ignored.filter((path) => isWithin(path, input)),
    );
    this.copy(untracked, target, { dereference: true });
  }

  /** A shallow submodule, as CI checks out, lacks the base's version. It is fetched beside it. */
  private async fetchPin(commit: string, target: string, scratch: string): Promise<void> {
    const { root } = this.current;
    const url = await declaredUrl(root);
    const clone = mkdtempSync(join(scratch, 'shared-'));
    await git(clone, ['init', '--quiet', '--template=']);
    const fetch = ['fetch', '--quiet', '--depth=1', '--no-tags', '--'];
    const failure =
      this.options.offline || url === undefined
        ? 'it was not fetched'
        : await askRemote(root, url, (at) => [...fetch, at, commit], { dir: clone });
    if (failure !== undefined) {
      throw new Refusal({
        message: `the base pins ${SUBMODULE_PATH} to ${commit.slice(0, 12)}, which this clone lacks: ${failure}`,
        fix: `Fetch it with \`git -C ${SUBMODULE_PATH} fetch origin ${commit}\`.`,
      });
    }
    await exportCommit(clone, commit, { target: join(target, SUBMODULE_PATH), scratch });
  }

  /** The base's own environments, but today's way to build and check, so that both sides compare. */
  private configAt(root: string, warnings: string[]): Config {
    const { config } = this.current;
    try {
      return { ...loadConfig(root), validate: config.validate };
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      warnings.push(`the base's ${CONFIG_FILE} is not valid, so the current one stands in for it`);
      return config;
    }
  }
}

/** The revisions that `task` makes can be read until it ends. */
export async function withRevisions<Result>(
  current: Workspace,
  options: WorkspaceOptions,
  task: (revisions: Revisions) => Promise<Result>,
): Promise<Result> {
  const revisions = new Revisions(current, options);
  try {
    return await task(revisions);
  } finally {
    revisions.remove();
  }
}

import { posix } from 'node:path';
import { isResource, parseYaml, type Resource } from '@ws-shared/manifests';
import { Refusal } from '@ws-shared/problems';
import { compare } from '@ws-shared/validate/change';
import { allSettled, editsOf, foldersAbove, type Workspace } from '@ws-shared/workspace';
import type { FileChange } from '../../files/index.js';
import type { Reason } from '../model.js';
import { buildDifference } from './compare.js';

const BY_HAND = 'Migrate it by hand, and check the result with "ws-shared diff".';

type Output = Resource[] | { failure: string; fix?: string };

/** Holds changes to the rule that every overlay builds to what it built to before. */
export class Verifier {
  /** The Secret values that any build has repeated. */
  readonly secrets: string[] = [];
  private readonly originals = new Map<string, Output>();
  /** Each overlay is judged once for each digest of its inputs. */
  private readonly verdicts = new Map<string, Reason | undefined>();

  constructor(
    private readonly before: Workspace,
    private readonly overlays: readonly string[],
  ) {}

  /** The repository as the changes would leave it. Nothing is written. */
  async withChanges(changes: readonly FileChange[]): Promise<Workspace> {
    const { before } = this;
    const behindLink = changes.find(({ path }) =>
      foldersAbove(posix.normalize(path)).some((folder) => before.graph.disk.at(folder).link),
    );
    if (behindLink) {
      const fix = 'Replace the link with the folder itself, or leave that overlay out.';
      throw new Refusal({ file: behindLink.path, message: 'lies behind a symbolic link', fix });
    }
    return changes.length > 0 ? before.edited(editsOf(changes)) : before;
  }

  /** A build that lacks a part of the overlay counts as failed, since it would prove too little. */
  async output(workspace: Workspace, folder: string): Promise<Output> {
    const unit = workspace.overlay(folder);
    const build = (await workspace.fullOutput([unit])).get(unit.id);
    const { plugins, remotes } = workspace.inputs(unit);
    const mayLackParts = plugins.length + remotes.length > 0;
    if (mayLackParts) await workspace.load([unit]);
    // A build that was ended says nothing about the edit.
    workspace.repo.options.signal?.throwIfAborted();
    const gap =
      mayLackParts && workspace.output(unit).unseen.find(({ cause }) => cause !== 'build-failed');
    if (gap) return { failure: gap.reason };
    if (build?.status === 'skipped') return { failure: build.reason };
    if (build?.status !== 'built') {
      const [{ file, message, fix } = { message: 'no reason given' }] = build?.problems ?? [];
      return { failure: [file, message].filter(Boolean).join(': '), fix };
    }
    this.secrets.push(...build.secrets);
    return parseYaml(build.text, folder).filter(isResource);
  }

  async buildOriginals(overlays: readonly string[]): Promise<void> {
    const missing = overlays.filter((folder) => !this.originals.has(folder));
    await allSettled(
      missing.map(async (it) => this.originals.set(it, await this.output(this.before, it))),
    );
  }

  original(folder: string): Resource[] {
    const original = this.originals.get(folder);
    return Array.isArray(original) ? original : [];
  }

  /** Why nothing can be proved of these overlays, if one of them does not build as it is. */
  whyUnverifiable(overlays: readonly string[]): Reason | undefined {
    for (const overlay of overlays) {
      const original = this.originals.get(overlay) ?? [];
      if (Array.isArray(original)) continue;
      return {
        message: `${overlay} does not build as it is: ${original.failure}`,
        fix: `Mend that first; "ws-shared validate ${overlay}" says where.`,
      };
    }
    return undefined;
  }

  /** The overlays whose inputs the changes edit, and the repository with those changes. */
  async reachedBy(changes: readonly FileChange[]): Promise<[string[], Workspace]> {
    const after = await this.withChanges(changes);
    const change = compare(this.before, after, { paths: changes.map(({ path }) => path) });
    return [this.overlays.filter((it) => change.reasons(after.overlay(it))?.edits.length), after];
  }

  /** Why the changes may not be made, if any overlay would notice them. */
  async objectionTo(changes: readonly FileChange[]): Promise<Reason | undefined> {
    const [reached, after] = await this.reachedBy(changes);
    await this.buildOriginals(reached);
    const verdicts = reached.map(async (overlay) => {
      const key = overlay + after.graph.disk.digest(after.inputs(after.overlay(overlay)));
      if (!this.verdicts.has(key))
        this.verdicts.set(
          key,
          this.whyUnverifiable([overlay]) ?? (await this.judge(after, overlay)),
        );
      return this.verdicts.get(key);
    });
    return (await allSettled(verdicts)).find(Boolean);
  }

  private async judge(after: Workspace, overlay: string): Promise<Reason | undefined> {
    const output = await this.output(after, overlay);
    if (!Array.isArray(output))
      return {
        message: `${overlay} would not build: ${output.failure}`,
        fix: output.fix ?? BY_HAND,
      };
    const difference = buildDifference(this.original(overlay), output);
    return difference === undefined
      ? undefined
      : { message: `in ${overlay}, ${difference}`, fix: BY_HAND };
  }
}

// Nx keeps its --base to itself, so the plugin works it out again and hands it to the targets.
import { parseArgs } from 'node:util';
import type { NxJsonConfiguration } from '@nx/devkit';
import { askGit } from '@ws-shared/system/git';

/** Holds the commit that the targets of this run compare with. It is one of their cache inputs. */
export const BASE_VARIABLE = 'WS_SHARED_NX_BASE';

/** The base of `nx affected` without `--base`. */
export function defaultBase({ defaultBase, affected }: NxJsonConfiguration): string {
  const older = (affected as { defaultBase?: string } | undefined)?.defaultBase;
  return process.env.NX_BASE || (defaultBase ?? older ?? 'main');
}

/** The ref that a command line of Nx compares with. An older Nx does not show its command line. */
export function baseOf(
  argv: string[] | undefined,
  nxJson: NxJsonConfiguration,
): string | undefined {
  if (argv === undefined) return process.env.NX_BASE || undefined;
  const { values, positionals } = parseArgs({
    args: argv.slice(2),
    options: { base: { type: 'string' } },
    strict: false,
  });
  if (typeof values.base === 'string' && values.base !== '') return values.base;
  // With --files the user names what to check, whether or not git sees a change in it.
  if (positionals[0] !== 'affected' || values.files) return undefined;
  return values.uncommitted || values.untracked ? 'HEAD' : defaultBase(nxJson);
}

/** A branch moves while its name stays, so only the commit can key a cached result. */
export function mergeBase(root: string, ref: string): Promise<string | undefined> {
  return askGit(root, 'merge-base', '--end-of-options', ref, 'HEAD');
}

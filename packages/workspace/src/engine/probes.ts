// What a run asks of git and of the machine. Each can be asked again by its name and one argument.
// An argument is stored, so it holds no password, and no path that would differ in another clone.
import { join } from 'node:path';
import { filesNotCheckedOut, listGit } from '@ws-shared/system/git';
import { chartFolder, storedChart } from '../fetch/chart-store.js';
import type { FileSource } from '../files/source.js';
import type { Store } from './store.js';
import { findProgram, toolVersion, type Tool } from './versions.js';

export interface ProbeContext {
  source: FileSource;
  store: Store;
}

/** A job's token is often part of its remote's address, and differs from one job to the next. */
async function remoteUrls({ source }: ProbeContext): Promise<string[]> {
  const args = ['config', '--local', '--null', '--get-regexp', '^remote\\..*\\.url$'];
  return (await listGit(source.root, args)).map((entry) =>
    entry.slice(entry.indexOf('\n') + 1).replace(/(?<=:\/\/)[^/@]*@/, ''),
  );
}

/** `clone` is a path from the root. */
async function refNames({ source }: ProbeContext, clone: string): Promise<string[]> {
  const args = ['for-each-ref', '--format=%(refname)%00'];
  return (await listGit(join(source.root, clone), args)).map((name) => name.trim()).filter(Boolean);
}

/** Every file and folder of a revision. The argument is `[clone, revision]` in JSON. */
function pathsAt({ source }: ProbeContext, argument: string): Promise<string[]> {
  const [clone, revision] = JSON.parse(argument) as [string, string];
  const args = ['ls-tree', '-r', '-t', '-z', '--name-only', '--end-of-options', revision];
  // A partial clone would otherwise go to the network for the trees that it lacks.
  return listGit(join(source.root, clone), args, { env: { GIT_NO_LAZY_FETCH: '1' } });
}

async function differsFromPin({ source: { root } }: ProbeContext): Promise<boolean> {
  const submodule = await import('@ws-shared/submodule');
  return submodule.sharedCheckout(root) !== undefined && submodule.differsFromPin(root);
}

export const PROBES = {
  chart: ({ store }: ProbeContext, record: string) =>
    storedChart(join(chartFolder(store.folder), record)),
  differsFromPin,
  files: ({ source }: ProbeContext) => source.cloned(),
  filesNotCheckedOut: ({ source }: ProbeContext) => filesNotCheckedOut(source.root),
  isInstalled: (_: ProbeContext, tool: string) => findProgram(tool) !== undefined,
  pathsAt,
  refNames,
  remoteUrls,
  root: ({ source }: ProbeContext) => source.root,
  version: ({ store }: ProbeContext, tool: string) => toolVersion(tool as Tool, store),
};

export type Probe = keyof typeof PROBES;
export type ProbeResult<Name extends Probe> = Awaited<ReturnType<(typeof PROBES)[Name]>>;

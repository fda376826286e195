// What a run asks of git and of the machine. Each can be asked again by its name and one argument.
import { filesNotCheckedOut, listGit } from '@ws-shared/system/git';
import { findProgram } from '../builds/programs.js';
import { storedChart } from '../fetch/chart-store.js';
import { listFiles } from '../graph/discover.js';
import type { Store } from './store.js';
import { toolVersion, type Tool } from './versions.js';

export async function remoteUrls(clone: string): Promise<string[]> {
  const args = ['config', '--local', '--null', '--get-regexp', '^remote\\..*\\.url$'];
  return (await listGit(clone, args)).map((entry) => entry.slice(entry.indexOf('\n') + 1));
}

async function refNames(clone: string): Promise<string[]> {
  const names = await listGit(clone, ['for-each-ref', '--format=%(refname)%00']);
  return names.map((name) => name.trim()).filter(Boolean);
}

/** Every file and folder of a revision. The argument is `[clone, revision]` in JSON. */
function pathsAt(argument: string): Promise<string[]> {
  const [clone, revision] = JSON.parse(argument) as [string, string];
  const args = ['ls-tree', '-r', '-t', '-z', '--name-only', '--end-of-options', revision];
  // A partial clone would otherwise go to the network for the trees that it lacks.
  return listGit(clone, args, { env: { GIT_NO_LAZY_FETCH: '1' } });
}

async function differsFromPin(root: string): Promise<boolean> {
  const submodule = await import('@ws-shared/submodule');
  return submodule.sharedCheckout(root) !== undefined && submodule.differsFromPin(root);
}

export const PROBES = {
  chart: storedChart,
  differsFromPin,
  files: listFiles,
  filesNotCheckedOut,
  pathsAt,
  refNames,
  remoteUrls,
  program: findProgram,
  version: (tool: string, store?: Store) => toolVersion(tool as Tool, store),
};

export type Probe = keyof typeof PROBES;
export type ProbeResult<Name extends Probe> = Awaited<ReturnType<(typeof PROBES)[Name]>>;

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

async function differsFromPin(root: string): Promise<boolean> {
  const submodule = await import('@ws-shared/submodule');
  return submodule.sharedCheckout(root) !== undefined && submodule.differsFromPin(root);
}

export const PROBES = {
  chart: storedChart,
  differsFromPin,
  files: listFiles,
  filesNotCheckedOut,
  remoteUrls,
  program: findProgram,
  version: (tool: string, store?: Store) => toolVersion(tool as Tool, store),
};

export type Probe = keyof typeof PROBES;
export type ProbeResult<Name extends Probe> = Awaited<ReturnType<(typeof PROBES)[Name]>>;

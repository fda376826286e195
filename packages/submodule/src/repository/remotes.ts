import { join } from 'node:path';
import { askGit, lines, tryGit } from '@ws-shared/system/git';
import { sharedCheckout, type Checkout } from './checkout.js';
import { configEntries } from './gitlink.js';

export interface Remote {
  name: string;
  url: string;
}

/** `origin`, or else the first remote. */
export async function findRemote({ dir }: Pick<Checkout, 'dir'>): Promise<Remote | undefined> {
  const { stdout } = await tryGit(dir, ['config', '--get-regexp', String.raw`^remote\..*\.url$`]);
  const remotes = lines(stdout).map((line) => {
    const [, name = '', url = ''] = /^remote\.(\S+)\.url (.*)$/.exec(line) ?? [];
    return { name, url };
  });
  return remotes.find(({ name }) => name === 'origin') ?? remotes[0];
}

/** A path or a file: URL. As for git, a colon before the first slash means a host. */
export function isLocalUrl(url: string): boolean {
  return /^(file:\/\/|[A-Za-z]:[\\/])/.test(url) || !/^[^/]*:/.test(url);
}

/** Whether two URLs name one repository, whatever the protocol and the user. */
export function sameRepository(first: string, second: string): boolean {
  const essence = (url: string): string =>
    url
      .replace(/^[\w+]+:\/\//, '')
      .replace(/^[^/]*@/, '')
      .replace(/^([^/:]+):(\d+\/|\/)?/, '$1/')
      .replace(/(\/?\.git)?\/*$/, '');
  return essence(first) === essence(second);
}

/** Since 2.38.1 git clones a submodule from a local path only when told that it may. */
export const ALLOW_LOCAL = { 'protocol.file.allow': 'always' };

/** As git does, a relative URL is taken from the consumer's own remote, or else its folder. */
export async function absoluteUrl(root: string, url: string): Promise<string> {
  if (!/^\.\.?\//.test(url)) return url;
  const branch = await askGit(root, 'branch', '--show-current');
  const remote = (branch && (await askGit(root, 'config', `branch.${branch}.remote`))) || 'origin';
  let base = ((await askGit(root, 'config', `remote.${remote}.url`)) ?? root).replace(/\/+$/, '');
  const steps = url.split('/').filter((step) => step !== '.');
  if (base.startsWith('.')) base = join(root, base);
  for (; steps[0] === '..'; steps.shift()) base = base.replace(/\/[^/:]*$|(?<=:)[^/:]*$/, '');
  return `${base}${base.endsWith(':') ? '' : '/'}${steps.join('/')}`;
}

/** CI checkouts keep their token in the repository's own settings, which a fetch elsewhere lacks. */
async function accessSettings(root: string): Promise<[string, string][]> {
  const keys = String.raw`^((http|url|credential)\.|core\.sshcommand$)`;
  const query = ['config', '--local', '--includes', '--null', '--get-regexp', keys];
  return configEntries(await askGit(sharedCheckout(root) ?? root, ...query));
}

/**
 * Runs a git command that fetches from the submodule's remote, in `dir`, with the submodule's
 * access. Returns why it failed, if it did.
 */
export async function askRemote(
  root: string,
  url: string,
  argsFor: (absoluteUrl: string) => string[],
  { dir = root, timeoutMs = 30_000 }: { dir?: string; timeoutMs?: number } = {},
): Promise<string | undefined> {
  const { ok, stderr, timedOut } = await tryGit(dir, argsFor(await absoluteUrl(root, url)), {
    timeoutMs,
    settings: await accessSettings(root),
    env: { GIT_TERMINAL_PROMPT: '0' },
  });
  if (timedOut) return `the remote did not answer within ${timeoutMs / 1000} s`;
  if (ok) return undefined;
  const reason = /^(?:fatal|error): (.*)/m.exec(stderr)?.[1] ?? 'git failed';
  return reason.replace(/\/\/[^/\s]*@/g, '//');
}

import { join } from 'node:path';
import { ask, configEntries, gitIn } from './commands.js';
import { sharedCheckout } from './submodule.js';

const DEFAULT_TIMEOUT_MS = 30_000;

/** As git does, a relative URL is taken from the consumer's own remote, or else its folder. */
async function absoluteUrl(root: string, url: string): Promise<string> {
  if (!/^\.\.?\//.test(url)) return url;
  const branch = await ask(root, 'branch', '--show-current');
  const remote = (branch && (await ask(root, 'config', `branch.${branch}.remote`))) || 'origin';
  let base = ((await ask(root, 'config', `remote.${remote}.url`)) ?? root).replace(/\/+$/, '');
  const steps = url.split('/').filter((step) => step !== '.');
  if (base.startsWith('.')) base = join(root, base);
  for (; steps[0] === '..'; steps.shift()) base = base.replace(/\/[^/:]*$|(?<=:)[^/:]*$/, '');
  return `${base}${base.endsWith(':') ? '' : '/'}${steps.join('/')}`;
}

/** CI checkouts keep their token in the repository's own settings, which a fetch elsewhere lacks. */
async function accessSettings(root: string): Promise<NodeJS.ProcessEnv> {
  const keys = String.raw`^((http|url|credential)\.|core\.sshcommand$)`;
  const query = ['config', '--local', '--includes', '--null', '--get-regexp', keys];
  const { stdout } = await gitIn(sharedCheckout(root) ?? root, query);
  const env: NodeJS.ProcessEnv = { GIT_TERMINAL_PROMPT: '0' };
  let count = Number(process.env.GIT_CONFIG_COUNT ?? 0);
  for (const [key, value] of configEntries(stdout)) {
    env[`GIT_CONFIG_KEY_${count}`] = key;
    env[`GIT_CONFIG_VALUE_${count++}`] = value;
  }
  return { ...env, GIT_CONFIG_COUNT: `${count}` };
}

/** Runs a git command that fetches from the submodule's remote. Returns why it failed, if it did. */
export async function askRemote(
  root: string,
  url: string,
  argsFor: (absoluteUrl: string) => string[],
  timeoutMs = DEFAULT_TIMEOUT_MS,
): Promise<string | undefined> {
  const env = await accessSettings(root);
  const args = argsFor(await absoluteUrl(root, url));
  const { exitCode, stderr, timedOut } = await gitIn(root, args, { timeoutMs, env });
  if (timedOut) return `the remote did not answer within ${timeoutMs / 1000} s`;
  if (exitCode === 0) return undefined;
  const reason = /^(?:fatal|error): (.*)/m.exec(stderr)?.[1] ?? 'git failed';
  return reason.replace(/\/\/[^/\s]*@/g, '//');
}

// kustomize fetches remote bases and files itself. This file tells what their tags stand for now,
// and which of them a failed build could not reach.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { printable, type RunResult } from '@ws-shared/system';
import { digest } from '../files/content.js';
import type { Remote } from '../graph/model.js';
import { inScratch } from '../sources/programs.js';
import type { Network } from './network.js';

/** What git and Go say when a server is away, busy or closed to us. A missing ref is not among it. */
const UNREACHED = [
  /unable to access '[^']*': [^\n]*/,
  /could not read (?:Username|Password)[^\n]*|Authentication failed[^\n]*/,
  /repository '[^']*' not found|'[^']*' does not appear to be a git repository/,
  /ssh: [^\n]*|Permission denied \([^\n]*|Host key verification failed/,
  /Could not read from remote repository|RPC failed[^\n]*|early EOF|hit \S+ timeout/,
];
const NOT_DOWNLOADED = /status code \d{3} \([^)]*\)|Get "[^"]*": [^'\n]*/;

/** The repository and the ref in one of kustomize's git addresses. */
export function gitSource(url: string): { repository: string; ref: string | null } | undefined {
  const [address = '', query] = url.replace(/^git::/i, '').split('?');
  const [, host, path = ''] =
    /^((?:https?|ssh):\/\/[^/]+\/|file:\/\/|\w[\w.-]*@[\w.-]+[:/]|github\.com[:/])(.+)/i.exec(
      address,
    ) ?? [];
  if (host === undefined) return undefined;
  const marked = [/^.*?_git\/[^/]+/, /^.+?(?=\/\/)/, /^.*?\.git(?=\/|$)/];
  const unmarked = /^file:/i.test(host) ? /.+/ : /^[^/]+(?:\/[^/]+)?/;
  const name = [...marked, unmarked].map((pattern) => pattern.exec(path)?.[0]).find(Boolean);
  const parameters = new URLSearchParams(query);
  return {
    repository: `${host.replace(/^github\.com./i, 'https://github.com/')}${name}`,
    ref: parameters.get('ref') ?? parameters.get('version'),
  };
}

/** A digest of the objects that a ref names. Undefined if the server does not say. */
export function resolveRef(
  network: Network,
  repository: string,
  ref: string,
): Promise<string | undefined> {
  return inScratch(async (cwd) => {
    const args = ['ls-remote', '--exit-code', '--', repository, ref];
    const { exitCode, stdout } = await network.ask(repository, 'git', args, { cwd });
    return exitCode === 0 ? digest(stdout) : undefined;
  });
}

/** A digest of a file as kustomize gets it. Undefined if it gets none. */
export function digestDownload(network: Network, url: string): Promise<string | undefined> {
  return inScratch(async (cwd) => {
    const configMapGenerator = [{ name: 'download', files: [`file=${url}`] }];
    writeFileSync(join(cwd, 'kustomization.yaml'), JSON.stringify({ configMapGenerator }));
    const { exitCode, stdout } = await network.ask(url, 'kustomize', ['build', cwd], { cwd });
    return exitCode === 0 ? digest(stdout) : undefined;
  });
}

/** The remote that a failed build could not reach, or whose own remote input it could not. */
export function unreachedRemote(
  remotes: readonly Remote[],
  result: RunResult,
): { remote: Remote; reason: string } | undefined {
  const stderr = result.stderr.replace(/\\+n/g, '\n').replace(/\\+"/g, '"');
  // kustomize tries a base as a download first, and reports that failure beside git's.
  const ranGit =
    /\bgit (?:fetch|submodule|checkout)|recursed accumulation of path '[^']*\/kustomize-\d/;
  const isFile = (url: string): boolean => /^https?:[^?]*\.(?:ya?ml|json)(?:\?|$)/i.test(url);
  const names = ({ url }: Remote): boolean => stderr.includes(url);
  const namesRepository = ({ url }: Remote): boolean => {
    const { repository, ref } = gitSource(url) ?? {};
    return stderr.includes(` ${repository} ${ref ?? 'HEAD'}'`);
  };
  const remote =
    remotes.filter(names).sort((a, b) => b.url.length - a.url.length)[0] ??
    remotes.find(namesRepository);
  if (remote === undefined) return undefined;
  const isBase =
    ['resource', 'component', 'plugin'].includes(remote.role) &&
    !isFile(remote.url) &&
    (ranGit.test(stderr) || remote.url.includes('ref='));
  const patterns = isBase ? UNREACHED : [NOT_DOWNLOADED, ...UNREACHED];
  const said = patterns.map((pattern) => pattern.exec(stderr)?.[0]).find(Boolean);
  return said ? { remote, reason: printable(said) } : undefined;
}

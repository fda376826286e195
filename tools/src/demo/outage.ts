import { join } from 'node:path';
import { readText } from '@ws-shared/system';
import { exampleRepo, git, writeFiles, wsShared } from '@ws-shared/testkit';

/** Breaks a route by editing only an Application. Throws unless `validate` fails on it. */
export async function showOutage(print: (text: string) => void): Promise<void> {
  const repo = exampleRepo('shop');
  git(repo, 'remote', 'add', 'origin', 'https://git.example.com/gitops.git');
  const file = 'argocd/login.yaml';
  const moved = readText(join(repo, file)).replace('namespace: auth', 'namespace: sso');
  writeFiles(repo, { [file]: moved });
  print(`\nIn a copy of examples/shop, ${file} moves from the namespace auth to sso.`);
  print('\n$ ws-shared validate --base main');
  const { exitCode, stdout, stderr } = await wsShared(repo, ['validate', '--base', 'main']);
  print((stderr + stdout).trimEnd());
  if (exitCode !== 1) throw new Error('ws-shared validate did not catch the outage');
}

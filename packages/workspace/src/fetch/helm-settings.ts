// The repositories that the user has given to `helm repo add`.
import { readFileSync } from 'node:fs';
import { listAt, parseYaml, textAt } from '@ws-shared/manifests';
import { orNothing } from '../files/on-disk.js';
import { runProgram, type ProgramSettings } from '../sources/programs.js';

/** An entry of Helm's `repositories.yaml`. Its login and TLS settings are passed on unread. */
export interface HelmRepository {
  name?: string;
  url: string;
  insecure_skip_tls_verify?: boolean;
}

export async function addedRepositories(settings: ProgramSettings): Promise<HelmRepository[]> {
  const args = ['env', 'HELM_REPOSITORY_CONFIG'];
  const file = (await runProgram(settings, 'helm', args, { cwd: process.cwd() })).stdout.trim();
  const content = orNothing(() => parseYaml(readFileSync(file, 'utf8'), file)[0]);
  return listAt(content, 'repositories').filter((one) => textAt(one, 'url')) as HelmRepository[];
}

/** The name in `@name` or `alias:name`. */
export function aliasIn(repository: string): string | undefined {
  return /^(?:@|alias:)(.*)/.exec(repository)?.[1];
}

/** An entry with a login is the likeliest to work, if several have one address. */
export function repositoryAt(url: string, added: readonly HelmRepository[]): HelmRepository {
  const bare = (address: string): string => address.replace(/\/+$/, '');
  const same = added.filter((one) => bare(one.url) === bare(url));
  return same.find((one) => textAt(one, 'username')) ?? same[0] ?? { url };
}

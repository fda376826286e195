import type { Problem } from '@ws-shared/problems';
import { MAX_NAME_LENGTH } from '../../values/names.js';
import { pathsOn } from '../resolve/paths.js';
import type { ResolvedEntry } from '../resolve/entry.js';

function* suffixProblems({
  at,
  isPublic,
  settings: { domains },
}: ResolvedEntry): Iterable<Problem> {
  if (!domains.localDomainSuffix) {
    yield {
      path: ['domains', 'localDomainSuffix'],
      message: 'is required once there is an ingress',
      fix: 'Set it to the suffix of internal hosts, such as lab.local.example.com.',
    };
  }
  if (isPublic && !domains.publicDomainSuffix) {
    yield {
      path: [...at, 'ingress', 'accessPattern'],
      message: 'is public, but domains.publicDomainSuffix is not set',
      fix: 'Set domains.publicDomainSuffix, or make the entry internal.',
    };
  }
}

function hostFault(host: string): string | undefined {
  if (host.length > MAX_NAME_LENGTH) return `has more than ${MAX_NAME_LENGTH} characters`;
  if (host.includes('.*')) return 'has a "*" that is not its first label';
  return /^\d+(\.\d+){3}$/.test(host) ? 'is an IP address' : undefined;
}

export function* hostProblems(entry: ResolvedEntry): Iterable<Problem> {
  const { domains } = entry.settings;
  const path = [...entry.at, 'domains'];
  if (!domains.hosts) yield* suffixProblems(entry);
  else if (domains.name || domains.subdomain) {
    yield {
      path: [...path, 'hosts'],
      message: 'cannot be combined with domains.name or domains.subdomain',
      fix: 'Keep either the full hosts or the parts.',
    };
  }
  for (const { name } of entry.hosts) {
    const fault = hostFault(name);
    if (fault) yield { path, message: `the host ${name} ${fault}`, fix: 'Choose another name.' };
    if (entry.paths.length > 0 && pathsOn(entry.paths, name).length === 0) {
      yield { path, message: `the host ${name} has no path`, fix: 'Give it one, or remove it.' };
    }
  }
}

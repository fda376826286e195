import type { Problem } from '@ws-shared/problems';
import { foreignNamespace } from '../resolve/paths.js';
import { allBackends, type ResolvedEntry } from '../resolve/entry.js';

const REJECTED_BY_KUBERNETES = /\/\/|\/\.\.?(\/|$)|%2[fF]/;

export function* pathProblems(entry: ResolvedEntry): Iterable<Problem> {
  for (const { at, path, pathType, host } of entry.paths) {
    if (pathType !== 'ImplementationSpecific' && REJECTED_BY_KUBERNETES.test(path)) {
      yield {
        path: [...at, 'path'],
        message: `${path} has "//", "%2F" or a "." or ".." segment, which Kubernetes rejects`,
        fix: 'Write the path in its plain form.',
      };
    }
    if (path === '' && pathType !== 'ImplementationSpecific') {
      yield {
        path: [...at, 'path'],
        message: 'is empty, which only the pathType ImplementationSpecific allows',
        fix: 'Write "/".',
      };
    }
    if (host && !entry.settings.domains.hosts?.includes(host)) {
      yield {
        path: [...at, 'host'],
        message: `${host} is not one of domains.hosts`,
        fix: 'Add it there.',
      };
    }
  }
  for (const backend of allBackends(entry)) {
    if (backend.given.service && backend.given.resource) {
      yield {
        path: [...backend.at, 'resource'],
        message: 'cannot be combined with service',
        fix: 'Keep one of the two.',
      };
    }
    if (!entry.settings.gateway.enabled && foreignNamespace(backend, entry.namespace)) {
      yield {
        path: [...backend.at, 'service', 'namespace'],
        message: "differs from the entry's, but an Ingress reaches only its own namespace",
        fix: 'Give that Service an entry of its own, or set gateway.enabled.',
      };
    }
  }
}

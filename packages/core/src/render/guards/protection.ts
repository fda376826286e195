import type { Problem } from '@ws-shared/problems';
import { ANNOTATIONS } from '../../naming.js';
import { MAX_NAME_LENGTH } from '../../values/names.js';
import type { HostGroup } from '../resolve/host-groups.js';
import type { ResolvedEntry } from '../resolve/entry.js';

export const TLS_MODES = ['issuer', 'namespacedIssuer', 'existingSecret', 'selfSigned'] as const;

/** cert-manager issues nothing for an Ingress that names one Secret in two TLS entries. */
function* repeatedSecrets({ at, tls, annotations, settings }: ResolvedEntry): Iterable<Problem> {
  const asksCertManager =
    (tls !== undefined && tls.annotations.size > 0) ||
    annotations.has(ANNOTATIONS.clusterIssuer) ||
    annotations.has(ANNOTATIONS.issuer) ||
    annotations.get('kubernetes.io/tls-acme')?.value === 'true';
  if (!asksCertManager || settings.gateway.enabled) return;
  const names = tls?.certificates?.map(({ secretName }) => secretName) ?? [];
  for (const [index, name] of names.entries()) {
    if (!name || names.indexOf(name) === index) continue;
    yield {
      path: [...at, 'tls', 'certificates', index, 'secretName'],
      message: `${name} is the Secret of an earlier certificate too, so cert-manager would issue neither`,
      fix: 'Give each a Secret of its own, or list all the hosts in one.',
    };
  }
}

export function* tlsProblems(entry: ResolvedEntry): Iterable<Problem> {
  const { at, tls, settings } = entry;
  yield* repeatedSecrets(entry);
  const modes = TLS_MODES.filter((mode) => settings.tls[mode]);
  if (modes.length > 1) {
    yield {
      path: [...at, 'tls'],
      message: `${modes.join(' and ')} exclude each other`,
      fix: 'Keep one. An entry switches an inherited one off with "" (selfSigned: false).',
    };
  }
  const { existingSecret, secretName, hosts, certificates } = settings.tls;
  if (certificates && (hosts || secretName)) {
    yield {
      path: [...at, 'tls', 'certificates'],
      message: 'cannot be combined with tls.hosts or tls.secretName',
      fix: 'Give each certificate its own hosts and secretName.',
    };
  }
  const path = [...at, 'tls', 'secretName'];
  if (existingSecret && secretName && existingSecret !== secretName) {
    yield { path, message: 'differs from existingSecret', fix: 'Keep one of the two.' };
  }
  if (tls && tls.secretName.length > MAX_NAME_LENGTH) {
    yield {
      path,
      message: `the derived name has more than ${MAX_NAME_LENGTH} characters`,
      fix: 'Set a shorter one.',
    };
  }
}

export function* middlewareProblems(
  entry: ResolvedEntry,
  groups: readonly HostGroup[],
): Iterable<Problem> {
  const { sso, gateway } = entry.settings;
  if (sso.enabled && !sso.address) {
    yield {
      path: [...entry.at, 'sso', 'enabled'],
      message: 'is true, but sso.address is not set',
      fix: 'Set sso.address to the forward-auth address.',
    };
  }
  const local = groups.some((group) => group.middlewares.some(({ value }) => !value.includes('@')));
  if (local && !entry.namespace && !gateway.enabled) {
    yield {
      path: [...entry.at, 'service', 'namespace'],
      message: "is empty, but a Middleware's reference includes its namespace",
      fix: 'Name the namespace.',
    };
  }
}

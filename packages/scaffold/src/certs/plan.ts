import {
  covers,
  createAuthority,
  isSignedBy,
  issueServingCertificate,
  lastsUntil,
  matchesKey,
  type KeyPair,
} from '@ws-shared/certificates';
import type { TlsSecret } from '@ws-shared/routing';
import { parseYaml, textAt, toYamlStream, type Resource } from '@ws-shared/manifests';
import { Refusal } from '@ws-shared/problems';
import { IGNORE_EVERYTHING, type CertFiles } from './folder.js';

const AUTHORITY_DAYS = 3650;
/** Browsers refuse a serving certificate that lasts more than 398 days. */
const SERVING_DAYS = 397;
const RENEWAL_MS = 30 * 24 * 3_600_000;

type Named = Pick<TlsSecret, 'name' | 'namespace' | 'hosts'>;

export interface CertPlan {
  files: CertFiles;
  isAuthorityNew: boolean;
  secrets: (Named & { status: 'made' | 'kept' })[];
}

export interface CertRequest {
  environment: string;
  secrets: readonly Named[];
  existing: Partial<CertFiles>;
  /** The folder, as errors show it. */
  shown: string;
  now: Date;
}

function isFresh(cert: string, now: Date): boolean {
  return lastsUntil(cert, now.getTime() + RENEWAL_MS);
}

/** People have told their browsers to trust the CA, so it is never replaced unasked. */
function existingAuthority({ existing, shown, now }: CertRequest): KeyPair | undefined {
  const { 'ca.crt': cert, 'ca.key': key } = existing;
  if (cert === undefined && key === undefined) return undefined;
  const authority = { cert: cert ?? '', key: key ?? '' };
  if (matchesKey(authority) && isFresh(authority.cert, now)) return authority;
  throw new Refusal({
    file: shown,
    message: matchesKey(authority)
      ? 'its CA expires within 30 days'
      : 'its ca.crt and ca.key are not a certificate and its key',
    fix: 'Restore them, or delete both to get a new CA, which you must then trust again.',
  });
}

function existingPairs({ existing, shown }: CertRequest): Map<string, KeyPair> {
  const documents = parseYaml(existing['secrets.yaml'] ?? '', `${shown}/secrets.yaml`);
  return new Map(
    documents.map((secret) => {
      const decoded = (key: string): string =>
        Buffer.from(textAt(secret, 'data', key) ?? '', 'base64').toString();
      const id = `${textAt(secret, 'metadata', 'namespace')}/${textAt(secret, 'metadata', 'name')}`;
      return [id, { cert: decoded('tls.crt'), key: decoded('tls.key') }];
    }),
  );
}

function secretOf({ name, namespace }: Named, { cert, key }: KeyPair): Resource {
  const encoded = (text: string): string => Buffer.from(text).toString('base64');
  return {
    apiVersion: 'v1',
    kind: 'Secret',
    metadata: { name, namespace },
    type: 'kubernetes.io/tls',
    data: { 'tls.crt': encoded(cert), 'tls.key': encoded(key) },
  };
}

/** Keeps the CA and each certificate that still serves, so that a second run changes nothing. */
export async function planCerts(request: CertRequest): Promise<CertPlan> {
  const { environment, now } = request;
  const known = existingAuthority(request);
  const authority =
    known ?? (await createAuthority(`ws-shared ${environment} CA`, { days: AUTHORITY_DAYS, now }));
  const pairs = existingPairs(request);

  const planned = await Promise.all(
    request.secrets.map(async (secret) => {
      const { name, namespace, hosts } = secret;
      const old = pairs.get(`${namespace}/${name}`);
      const isKept =
        old !== undefined &&
        matchesKey(old) &&
        isSignedBy(old.cert, authority.cert) &&
        isFresh(old.cert, now) &&
        hosts.every((host) => covers(old.cert, host.replace('*', 'any-label')));
      const pair = isKept
        ? old
        : await issueServingCertificate(authority, hosts, { days: SERVING_DAYS, now });
      const status = isKept ? ('kept' as const) : ('made' as const);
      return { resource: secretOf(secret, pair), summary: { name, namespace, hosts, status } };
    }),
  );
  return {
    files: {
      '.gitignore': IGNORE_EVERYTHING,
      'ca.key': authority.key,
      'ca.crt': authority.cert,
      'secrets.yaml': toYamlStream(planned.map(({ resource }) => resource)),
    },
    isAuthorityNew: known === undefined,
    secrets: planned.map(({ summary }) => summary),
  };
}

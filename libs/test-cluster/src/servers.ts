import { generateKeyPairSync, randomBytes } from 'node:crypto';
import { join } from 'node:path';
import { createAuthority, issueServingCertificate } from '@ws-shared/certificates';
import { tempDir } from '@ws-shared/testkit';
import { startDaemon, type Daemon } from './daemon.js';

export interface Credentials {
  /** Holds the API server's keys and its token file. */
  folder: string;
  ca: string;
  adminToken: string;
}

// Trades memory for start-up time: the API server spends much of it collecting garbage.
const GO_SETTINGS = { GOGC: '400' };

export async function createCredentials(): Promise<Credentials> {
  const authority = await createAuthority('test cluster', { days: 2 });
  const serving = await issueServingCertificate(authority, ['127.0.0.1'], { days: 2 });
  const { privateKey } = generateKeyPairSync('ec', { namedCurve: 'P-256' });
  const adminToken = randomBytes(16).toString('hex');
  const folder = tempDir({
    'api.crt': serving.cert,
    'api.key': serving.key,
    'accounts.key': privateKey.export({ type: 'sec1', format: 'pem' }),
    'tokens.csv': `${adminToken},admin,admin,system:masters\n`,
  });
  return { folder, ca: authority.cert, adminToken };
}

export function startEtcd(clientUrl: string, peerUrl: string): Daemon {
  return startDaemon('etcd', [
    `--data-dir=${tempDir()}`,
    `--listen-client-urls=${clientUrl}`,
    `--advertise-client-urls=${clientUrl}`,
    `--listen-peer-urls=${peerUrl}`,
    `--initial-advertise-peer-urls=${peerUrl}`,
    `--initial-cluster=default=${peerUrl}`,
    '--unsafe-no-fsync',
  ]);
}

export function startApiServer(port: number, etcdUrl: string, { folder }: Credentials): Daemon {
  const args = [
    `--etcd-servers=${etcdUrl}`,
    '--bind-address=127.0.0.1',
    '--advertise-address=127.0.0.1',
    `--secure-port=${port}`,
    // Endpoints may not hold a loopback address.
    '--endpoint-reconciler-type=none',
    `--tls-cert-file=${join(folder, 'api.crt')}`,
    `--tls-private-key-file=${join(folder, 'api.key')}`,
    `--token-auth-file=${join(folder, 'tokens.csv')}`,
    '--authorization-mode=RBAC',
    `--service-account-issuer=https://127.0.0.1:${port}`,
    `--service-account-key-file=${join(folder, 'accounts.key')}`,
    `--service-account-signing-key-file=${join(folder, 'accounts.key')}`,
    '--service-cluster-ip-range=127.1.0.0/16',
    '--enable-priority-and-fairness=false',
    '--profiling=false',
    // Real clusters allow this, and many charts need it.
    '--allow-privileged=true',
  ];
  return startDaemon('kube-apiserver', args, { env: GO_SETTINGS });
}

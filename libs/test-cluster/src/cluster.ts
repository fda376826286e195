import { join } from 'node:path';
import { tempDir } from '@ws-shared/testkit';
import { apiClient, bodyOf, type ApiClient } from './api.js';
import type { Daemon } from './daemon.js';
import { objectClient, type ObjectClient } from './objects.js';
import { freePort, withFreePorts } from './ports.js';
import { createCredentials, startApiServer, startEtcd } from './servers.js';

/** A control plane alone: there are no nodes and no controllers, so no pod ever runs. */
export interface Cluster extends ObjectClient, Pick<ApiClient, 'request'> {
  /** The API server's, on 127.0.0.1. */
  port: number;
  /** The path of the administrator's kubeconfig. */
  kubeconfig: string;
  /** The path of a kubeconfig that acts as an existing ServiceAccount. */
  kubeconfigFor: (namespace: string, serviceAccount: string) => Promise<string>;
  /** Kills the API server and starts it again on the same port, with the same data. */
  restart: (whileDown?: () => Promise<unknown>) => Promise<void>;
  stop: () => Promise<void>;
}

function writeKubeconfig(server: string, ca: string, token: string): string {
  const cluster = { server, 'certificate-authority-data': Buffer.from(ca).toString('base64') };
  const kubeconfig = JSON.stringify({
    apiVersion: 'v1',
    kind: 'Config',
    clusters: [{ name: 'test', cluster }],
    users: [{ name: 'test', user: { token } }],
    contexts: [{ name: 'test', context: { cluster: 'test', user: 'test' } }],
    'current-context': 'test',
  });
  return join(tempDir({ kubeconfig }), 'kubeconfig');
}

async function isReady({ request }: ApiClient): Promise<boolean> {
  for (const path of ['/readyz', '/api/v1/namespaces/default']) {
    const answer = await request('GET', path).catch(() => undefined);
    if (answer?.status !== 200) return false;
  }
  return true;
}

async function tryToStart(): Promise<Cluster> {
  const credentials = await createCredentials();
  const port = await freePort();
  const url = `https://127.0.0.1:${port}`;
  const etcdUrl = `http://127.0.0.1:${await freePort()}`;
  const api = apiClient(url, credentials.ca, credentials.adminToken);
  const etcd = startEtcd(etcdUrl, `http://127.0.0.1:${await freePort()}`);
  let apiServer: Daemon | undefined;

  async function serve(): Promise<void> {
    const server = (apiServer = startApiServer(port, etcdUrl, credentials));
    await server.until('it listens', () => server.log().includes('Serving securely on'));
    await server.until('it is ready', () => isReady(api));
  }

  async function stopServing(): Promise<void> {
    api.disconnect();
    await apiServer?.stop();
  }

  async function stop(): Promise<void> {
    await Promise.all([stopServing(), etcd.stop()]);
  }

  try {
    // Its own log, not an answer on the port, shows that the port is this etcd's.
    await etcd.until('it is ready', () => etcd.log().includes('ready to serve client requests'));
    await serve();
  } catch (error) {
    await stop();
    throw error;
  }

  return {
    ...objectClient(api),
    request: api.request,
    port,
    kubeconfig: writeKubeconfig(url, credentials.ca, credentials.adminToken),
    async kubeconfigFor(namespace, serviceAccount) {
      const path = `/api/v1/namespaces/${namespace}/serviceaccounts/${serviceAccount}/token`;
      const answer = await api.request<{ status: { token: string } }>('POST', path, { spec: {} });
      return writeKubeconfig(url, credentials.ca, bodyOf(answer).status.token);
    },
    async restart(whileDown) {
      await stopServing();
      try {
        await whileDown?.();
      } finally {
        await serve();
      }
    },
    stop,
  };
}

/** Starts etcd and kube-apiserver, with RBAC, on 127.0.0.1. They end with this process at latest. */
export function startCluster(): Promise<Cluster> {
  return withFreePorts(tryToStart);
}

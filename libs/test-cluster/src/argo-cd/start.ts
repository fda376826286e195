import { randomBytes } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Resource } from '@ws-shared/manifests';
import { tempDir } from '@ws-shared/testkit';
import type { Cluster } from '../cluster.js';
import { startDaemon, type Daemon } from '../daemon.js';
import { crdsOf } from '../crds.js';
import { freePort } from '../ports.js';
import { startInOwnNetwork } from './own-network.js';

export interface ArgoCdOptions {
  /** `kustomize.buildOptions` of `argocd-cm`. */
  buildOptions?: string;
}

export interface ArgoCd {
  /** Like `waitFor`, but fails at once, with the log, if the application controller ends. */
  until: Daemon['until'];
  stop: () => Promise<void>;
}

const NAMESPACE = 'argocd';

function settings(buildOptions: string): Resource[] {
  const metadata = (name: string): Resource['metadata'] => ({
    name,
    namespace: NAMESPACE,
    labels: { 'app.kubernetes.io/part-of': 'argocd' },
  });
  return [
    { apiVersion: 'v1', kind: 'Namespace', metadata: { name: NAMESPACE } },
    {
      apiVersion: 'v1',
      kind: 'ConfigMap',
      metadata: metadata('argocd-cm'),
      data: { 'kustomize.buildOptions': buildOptions },
    },
    {
      apiVersion: 'v1',
      kind: 'Secret',
      metadata: metadata('argocd-secret'),
      stringData: { 'server.secretkey': randomBytes(16).toString('hex') },
    },
    {
      apiVersion: 'argoproj.io/v1alpha1',
      kind: 'AppProject',
      metadata: metadata('default'),
      spec: {
        sourceRepos: ['*'],
        destinations: [{ server: '*', namespace: '*' }],
        clusterResourceWhitelist: [{ group: '*', kind: '*' }],
      },
    },
  ];
}

/** One binary is every part of Argo CD; `part` chooses. */
function environment(cluster: Cluster, part: string): NodeJS.ProcessEnv {
  const kubeconfig = JSON.parse(readFileSync(cluster.kubeconfig, 'utf8')) as {
    contexts: { context: { namespace?: string } }[];
  };
  for (const { context } of kubeconfig.contexts) context.namespace = NAMESPACE;
  return {
    ARGOCD_BINARY_NAME: part,
    // The controllers then read KUBECONFIG in place of a pod's service account.
    ARGOCD_FAKE_IN_CLUSTER: 'true',
    KUBECONFIG: join(tempDir({ config: JSON.stringify(kubeconfig) }), 'config'),
    TMPDIR: tempDir(),
    ARGOCD_GPG_ENABLED: 'false',
    ARGOCD_SSH_DATA_PATH: tempDir(),
    ARGOCD_TLS_DATA_PATH: tempDir(),
    ARGOCD_GPG_DATA_PATH: tempDir(),
    ARGOCD_PLUGINSOCKFILEPATH: tempDir(),
    // Repositories and their submodules are local, and nothing else may be fetched.
    GIT_ALLOW_PROTOCOL: 'file',
    GOGC: '400',
  };
}

/**
 * Starts Argo CD's repository server, both controllers and Redis, in the namespace `argocd` with
 * the project `default`. Give Applications a `file://` repository and the destination
 * `https://kubernetes.default.svc`, which is this cluster.
 */
export async function startArgoCd(
  cluster: Cluster,
  { buildOptions = '--enable-helm' }: ArgoCdOptions = {},
): Promise<ArgoCd> {
  await cluster.installCrds(crdsOf('argo-cd'));
  await cluster.apply(...settings(buildOptions));
  const [redisPort, repoPort] = [await freePort(), await freePort()];
  const redisFlag = `--redis=127.0.0.1:${redisPort}`;
  const daemons: Daemon[] = [];
  const stop = async (): Promise<void> =>
    void (await Promise.all(daemons.map((one) => one.stop())));
  const ready = async (daemon: Daemon, sign: string): Promise<Daemon> => {
    daemons.push(daemon);
    await daemon.until('it is ready', () => daemon.log().includes(sign));
    return daemon;
  };
  const part = (name: string, args: string[]): Daemon =>
    startDaemon('argocd', args, { env: environment(cluster, name) });

  try {
    const redisArgs = ['--bind', '127.0.0.1', '--port', `${redisPort}`, '--save', ''];
    await ready(startDaemon('redis-server', redisArgs, { cwd: tempDir() }), 'Ready to accept');
    await ready(
      part('argocd-repo-server', [
        '--address=127.0.0.1',
        `--port=${repoPort}`,
        '--metrics-address=127.0.0.1',
        `--metrics-port=${await freePort()}`,
        redisFlag,
      ]),
      'is listening on',
    );
    await ready(
      part('argocd-applicationset-controller', [
        `--argocd-repo-server=127.0.0.1:${repoPort}`,
        `--metrics-addr=127.0.0.1:${await freePort()}`,
        `--probe-addr=127.0.0.1:${await freePort()}`,
        `--webhook-addr=127.0.0.1:${await freePort()}`,
      ]),
      'Starting workers',
    );
    // It has no flag for the address of its metrics.
    const controller = await startInOwnNetwork(
      'argocd',
      [
        `--repo-server=127.0.0.1:${repoPort}`,
        `--metrics-port=${await freePort()}`,
        `--commit-server=127.0.0.1:${await freePort()}`,
        redisFlag,
      ],
      {
        ports: [cluster.port, redisPort, repoPort],
        env: environment(cluster, 'argocd-application-controller'),
      },
    );
    await ready(controller, 'Configmap/secret informer synced');
    return { until: controller.until, stop };
  } catch (error) {
    await stop();
    throw error;
  }
}

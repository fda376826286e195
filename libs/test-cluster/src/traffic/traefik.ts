import { execFileSync } from 'node:child_process';
import type { Cluster } from '../cluster.js';
import { startDaemon } from '../daemon.js';
import { freePort } from '../ports.js';
import { markersFor } from './markers.js';
import { send, type Reply, type SendOptions } from './send.js';

export interface TraefikOptions {
  /** Ports from `freePort`, by name. `websecure` terminates TLS, as in Traefik's Helm chart. */
  entrypoints: Record<string, number>;
  /** Serve Middlewares and Gateway API too. The cluster must have their CRDs. */
  withCrds: boolean;
  strictPrefixMatching?: boolean;
  /** `traefik36` or `traefik2` for an older one. Traefik 2 gets no Gateway API, having only an alpha. */
  program?: string;
  args?: readonly string[];
}

export interface Traefik {
  version: string;
  args: string[];
  send: (entrypoint: string, url: string, options?: SendOptions) => Promise<Reply>;
  stop: () => Promise<void>;
}

function argumentsFor(options: TraefikOptions, adminPort: number, isOld: boolean): string[] {
  const entrypoints = Object.entries({ ...options.entrypoints, traefik: adminPort });
  return [
    '--global.checkNewVersion=false',
    '--global.sendAnonymousUsage=false',
    ...(isOld ? [] : ['--log.noColor']),
    '--api.insecure',
    '--api.dashboard=false',
    ...entrypoints.map(([name, port]) => `--entrypoints.${name}.address=127.0.0.1:${port}`),
    ...('websecure' in options.entrypoints ? ['--entrypoints.websecure.http.tls'] : []),
    '--providers.providersThrottleDuration=50ms',
    ...(options.strictPrefixMatching ? ['--providers.kubernetesIngress.strictPrefixMatching'] : []),
    // The marker's Service has no pods.
    '--providers.kubernetesIngress.allowEmptyServices',
    ...(options.withCrds ? ['--providers.kubernetesCRD'] : []),
    ...(options.withCrds && !isOld ? ['--providers.kubernetesGateway'] : []),
    ...(options.args ?? []),
  ];
}

/** Starts Traefik on 127.0.0.1, and resolves once it serves all that the cluster holds now. */
export async function startTraefik(cluster: Cluster, options: TraefikOptions): Promise<Traefik> {
  const adminPort = await freePort();
  const { program = 'traefik' } = options;
  const [version = ''] =
    /\d+\.\d+\.\d+/.exec(execFileSync(program, ['version'], { encoding: 'utf8' })) ?? [];
  const isOld = version.startsWith('2.');
  const args = argumentsFor(options, adminPort, isOld);
  const [markers, signs] = markersFor(adminPort, options.withCrds, !isOld);
  await cluster.apply(...markers);

  const daemon = startDaemon(program, args, {
    env: { KUBECONFIG: cluster.kubeconfig },
  });
  const stop = async (): Promise<void> => void (await daemon.stop());
  try {
    await daemon.until('it has loaded every provider', async () => {
      const reply = await send(adminPort, 'http://127.0.0.1/api/rawdata').catch(() => undefined);
      return signs.every((sign) => sign.test(reply?.body ?? ''));
    });
  } catch (error) {
    await stop();
    throw error;
  }
  return {
    version,
    args,
    send(entrypoint, url, sendOptions) {
      const port = options.entrypoints[entrypoint];
      if (port === undefined) throw new Error(`Traefik has no entrypoint ${entrypoint}.`);
      return send(port, url, sendOptions);
    },
    stop,
  };
}

import { existsSync } from 'node:fs';
import { delimiter, dirname, resolve } from 'node:path';
import {
  ApiException,
  createConfiguration,
  KubeConfig,
  ServerConfiguration,
  type Configuration,
} from '@kubernetes/client-node';
import { isRecord, parseYamlValue } from '@ws-shared/manifests';
import { UsageError } from '@ws-shared/problems';
import { readText } from '@ws-shared/system';
import { messageOf } from '../log.js';

const REQUEST_TIMEOUT_MS = 60_000;

function fromFile(file: string): KubeConfig {
  const content = parseYamlValue(readText(file), file);
  const config = new KubeConfig();
  const fix = 'Check it with `kubectl config view --minify`.';
  try {
    config.loadFromString(JSON.stringify(content ?? {}));
    config.makePathsAbsolute(dirname(resolve(file)));
  } catch (error) {
    throw new UsageError({ file, message: `is not a kubeconfig: ${messageOf(error)}`, fix });
  }
  if (config.getCurrentCluster()) return config;
  throw new UsageError({ file, message: 'has no current context that names a cluster', fix });
}

/**
 * The cluster of `file`, of KUBECONFIG, or that this pod runs in. The client's own default is not
 * used: it goes on to guess at the home folder's kubeconfig and then at localhost:8080.
 */
export function loadKubeConfig(file: string | undefined): KubeConfig {
  const { KUBECONFIG, KUBERNETES_SERVICE_HOST, KUBERNETES_SERVICE_PORT } = process.env;
  if (file !== undefined) return fromFile(file);
  if (KUBECONFIG?.includes(delimiter)) {
    const fix = 'Choose one with --kubeconfig.';
    throw new UsageError({ message: 'KUBECONFIG lists several files', fix });
  }
  if (KUBECONFIG) return fromFile(KUBECONFIG);
  if (KUBERNETES_SERVICE_HOST && KUBERNETES_SERVICE_PORT) {
    const config = new KubeConfig();
    config.loadFromCluster();
    if (existsSync(config.getCurrentCluster()?.caFile ?? '')) return config;
  }
  throw new UsageError({
    message: 'there is no cluster to connect to',
    fix: 'Pass --kubeconfig, set KUBECONFIG, or run in a pod with its service account mounted.',
  });
}

/** Settings for a typed API client whose requests cannot hang for ever. */
export function clientSettings(config: KubeConfig): Configuration {
  return createConfiguration({
    baseServer: new ServerConfiguration(config.getCurrentCluster()?.server ?? '', {}),
    authMethods: { default: config },
    promiseMiddleware: [
      {
        pre: async (request) => {
          request.setSignal(AbortSignal.timeout(REQUEST_TIMEOUT_MS));
          return request;
        },
        post: async (response) => response,
      },
    ],
  });
}

/** The API server's own words for a failure, without the client's dump of headers. */
export function describeFailure(error: unknown): string {
  if (!(error instanceof ApiException)) return messageOf(error);
  try {
    const status: unknown = JSON.parse(String(error.body));
    if (isRecord(status) && typeof status.message === 'string') return status.message;
  } catch {
    // A proxy on the way may answer with anything.
  }
  return `the API server answered with status ${error.code}`;
}

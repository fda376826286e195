import { once } from 'node:events';
import { createServer, type IncomingHttpHeaders, type RequestListener } from 'node:http';
import type { AddressInfo } from 'node:net';
import type { Resource } from '@ws-shared/manifests';

export interface LocalServer {
  port: number;
  stop: () => void;
}

/** What an echo backend answers with. */
export interface Echo {
  service: string;
  namespace: string;
  /** The Service's port that was used. */
  port: { name?: string; port: number };
  url: string;
  headers: IncomingHttpHeaders;
}

export async function startServer(
  listener: RequestListener,
  port = 0,
  address = '127.0.0.1',
): Promise<LocalServer> {
  const server = createServer(listener).listen(port, address);
  await once(server, 'listening');
  return {
    port: (server.address() as AddressInfo).port,
    stop: () => server.close().closeAllConnections(),
  };
}

/**
 * Stands in for the pods of Services, which stay as they are: one server for each port, and the
 * EndpointSlices that lead to them. With `onOwnAddresses` each listens on its Service's port and
 * cluster IP, which is a loopback address too.
 */
export async function startEchoBackends(
  services: readonly Resource[],
  { onOwnAddresses = false } = {},
): Promise<{ slices: Resource[]; stop: () => void }> {
  const servers: LocalServer[] = [];
  const slices: Resource[] = [];
  for (const { metadata, spec } of services) {
    const { name: service = '', namespace = 'default' } = metadata ?? {};
    const address = (onOwnAddresses && (spec as { clusterIP?: string }).clusterIP) || '127.0.0.1';
    const ports = [];
    for (const port of (spec as { ports?: Echo['port'][] }).ports ?? []) {
      const server = await startServer(
        ({ url = '', headers }, response) => {
          const echo: Echo = { service, namespace, port, url, headers };
          response.setHeader('content-type', 'application/json').end(JSON.stringify(echo));
        },
        onOwnAddresses ? port.port : 0,
        address,
      );
      servers.push(server);
      ports.push({ name: port.name ?? '', port: server.port });
    }
    slices.push({
      apiVersion: 'discovery.k8s.io/v1',
      kind: 'EndpointSlice',
      metadata: { name: service, namespace, labels: { 'kubernetes.io/service-name': service } },
      // An IPv4 slice is for pod addresses, which loopback is not.
      addressType: 'FQDN',
      endpoints: [{ addresses: [address], conditions: { ready: true, serving: true } }],
      ports,
    });
  }
  return { slices, stop: () => servers.forEach((server) => server.stop()) };
}

import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type IncomingMessage } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';

interface Manifest {
  version: string;
  [field: string]: unknown;
}

interface Upload {
  'dist-tags': Record<string, string>;
  versions: Record<string, Manifest>;
  _attachments: Record<string, { data: string }>;
}

export interface Registry {
  /** With a closing slash. */
  url: string;
  versions: Record<string, Manifest>;
  channels: Record<string, string>;
  /** The token of each publication. */
  publishers: string[];
  /** Serves a tarball as this version, and at `releases/v<version>/ws-shared-<version>.tgz`. */
  add: (version: string, tarball: Buffer) => void;
  close: () => void;
}

/**
 * An npm registry for the one package `ws-shared`, on loopback. It takes the token "stored", and
 * "exchanged", which it gives for the identity that it hands out at `id-token` as GitHub would.
 */
export async function startRegistry(): Promise<Registry> {
  const tarballs = new Map<string, Buffer>();

  async function answer(request: IncomingMessage): Promise<[status: number, body?: unknown]> {
    const path = request.url?.replace(/\?.*/, '') ?? '';
    const token = request.headers.authorization?.replace('Bearer ', '') ?? '';
    const { versions, channels, publishers } = registry;
    if (path === '/id-token') return [200, { value: 'identity' }];
    if (path === '/-/npm/v1/oidc/token/exchange/package/ws-shared') {
      return token === 'identity' ? [200, { token: 'exchanged' }] : [401];
    }
    const tarball = tarballs.get(/ws-shared-(\d[^/]*)\.tgz$/.exec(path)?.[1] ?? '');
    if (tarball) return [200, tarball];
    if (path !== '/ws-shared') return [404];
    if (request.method === 'GET') {
      if (tarballs.size === 0) return [404];
      const time = Object.fromEntries(Object.keys(versions).map((one) => [one, new Date(0)]));
      return [200, { name: 'ws-shared', 'dist-tags': channels, versions, time }];
    }
    const upload = (await json(request)) as Upload;
    const [manifest] = Object.values(upload.versions);
    if (!['stored', 'exchanged'].includes(token)) return [401];
    if (manifest === undefined || manifest.version in versions) return [403];
    const data = Object.values(upload._attachments)[0]?.data ?? '';
    tarballs.set(manifest.version, Buffer.from(data, 'base64'));
    versions[manifest.version] = manifest;
    Object.assign(channels, upload['dist-tags']);
    publishers.push(token);
    return [200];
  }

  const server = createServer((request, response) => {
    void answer(request).then(([status, body = {}]) => {
      if (Buffer.isBuffer(body)) return void response.end(body);
      response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(body));
    });
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const registry: Registry = {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/`,
    versions: {},
    channels: {},
    publishers: [],
    add: (version, tarball) => {
      const dist = {
        tarball: `${registry.url}ws-shared/-/ws-shared-${version}.tgz`,
        integrity: `sha512-${createHash('sha512').update(tarball).digest('base64')}`,
        shasum: createHash('sha1').update(tarball).digest('hex'),
      };
      tarballs.set(version, tarball);
      registry.versions[version] = { name: 'ws-shared', version, dist };
      registry.channels.latest = version;
    },
    close: () => server.close().closeAllConnections(),
  };
  return registry;
}

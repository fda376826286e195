import { mkdirSync, renameSync, symlinkSync } from 'node:fs';
import { request } from 'node:https';
import { basename, join } from 'node:path';
import { text } from 'node:stream/consumers';
import { run } from '@ws-shared/system';
import { startDaemon } from '@ws-shared/test-cluster';
import { projectRoot, tempDir, writeFiles } from '@ws-shared/testkit';

const BUNDLE = join(projectRoot, 'dist/webhook.mjs');
export const ON_LOOPBACK = ['--address=127.0.0.1', '--port=0', '--status-port=0'];

export function runWebhook(args, env) {
  return run(process.execPath, [BUNDLE, ...args], { env });
}

/** Lays the files out as the kubelet does: behind a link that an update swaps. */
export function mountSecret(pair) {
  const folder = tempDir();
  let versions = 0;
  const update = ({ cert, key }) => {
    const version = join(folder, `..${++versions}`);
    mkdirSync(version);
    writeFiles(version, { 'tls.crt': cert, 'tls.key': key });
    symlinkSync(basename(version), join(folder, '..next'));
    renameSync(join(folder, '..next'), join(folder, '..data'));
  };
  update(pair);
  for (const file of ['tls.crt', 'tls.key']) symlinkSync(`..data/${file}`, join(folder, file));
  return { folder, update };
}

/** Waits until the started server listens, which is before it is ready. */
export async function attach(daemon) {
  const listening = () => /^.*"message":"listening".*\n/m.exec(daemon.log())?.[0];
  await daemon.until('it listens', listening);
  const { port, statusPort } = JSON.parse(listening());
  const get = async (path) => {
    // A kept connection is closed after five idle seconds, which a blocked test does not notice.
    const headers = { connection: 'close' };
    const response = await fetch(`http://127.0.0.1:${statusPort}${path}`, { headers });
    return { status: response.status, text: await response.text() };
  };
  return {
    ...daemon,
    port,
    get,
    ready: () => daemon.until('it is ready', async () => (await get('/readyz')).status === 200),
    async metric(name) {
      const lines = (await get('/metrics')).text.split('\n');
      const line = lines.find((candidate) => candidate.startsWith(`ingress_guard_${name} `));
      return line && Number(line.split(' ').at(-1));
    },
  };
}

/** Later flags win, so `flags` may name a port. */
export function startServer(args, kubeconfig, certDir, ...flags) {
  const all = [...args, ...ON_LOOPBACK, `--kubeconfig=${kubeconfig}`, `--cert-dir=${certDir}`];
  return attach(startDaemon(process.execPath, [BUNDLE, ...all, ...flags]));
}

/** A request to /validate on a connection of its own, with its body still to be sent. */
export function openRequest(port, options) {
  const headers = {
    'content-type': 'application/json',
    connection: 'keep-alive',
    ...options.headers,
  };
  const target = { host: '127.0.0.1', port, path: '/validate', method: 'POST', agent: false };
  const outgoing = request({ ...target, ...options, headers });
  const answer = new Promise((resolve, reject) => {
    outgoing.on('error', reject).on('response', (response) => {
      const { statusCode: status, headers } = response;
      const certificate = response.socket.getPeerX509Certificate()?.toString();
      text(response).then((body) => resolve({ status, headers, body, certificate }), reject);
    });
  });
  return { outgoing, answer };
}

export function post(port, body, options) {
  const { outgoing, answer } = openRequest(port, options);
  outgoing.end(typeof body === 'string' ? body : JSON.stringify(body));
  return answer;
}

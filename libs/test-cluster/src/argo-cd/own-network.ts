import { spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { connect, createServer } from 'node:net';
import { join } from 'node:path';
import { pipeline } from 'node:stream';
import { fileURLToPath } from 'node:url';
import { tempDir } from '@ws-shared/testkit';
import { startDaemon, type Daemon } from '../daemon.js';

const NEW_NAMESPACES = ['--map-root-user', '--net', '--pid', '--fork', '--kill-child'];
const RELAY = fileURLToPath(new URL('relay.js', import.meta.url));

/**
 * Starts a program that insists on listening on every interface in a network namespace that has
 * only loopback. Of this machine it reaches nothing but `ports` on 127.0.0.1.
 */
export async function startInOwnNetwork(
  program: string,
  args: readonly string[],
  { ports, env }: { ports: readonly number[]; env: NodeJS.ProcessEnv },
): Promise<Daemon> {
  // Some systems keep `ip` off an ordinary user's PATH.
  const withIp = { ...env, PATH: `${process.env.PATH}:/usr/sbin:/sbin` };
  const trial = spawnSync('unshare', [...NEW_NAMESPACES, 'ip', 'link', 'set', 'lo', 'up'], {
    env: withIp,
  });
  if (trial.status !== 0) {
    console.warn(`No network namespace is to be had, so ${program} listens on every interface.`);
    return startDaemon(program, args, { env });
  }

  const folder = tempDir();
  const relays = ports.map((port) =>
    createServer((client) =>
      pipeline(client, connect({ port, host: '127.0.0.1', noDelay: true }), client, () => null),
    ).listen(join(folder, String(port))),
  );
  await Promise.all(relays.map((relay) => once(relay, 'listening')));
  const command = [process.execPath, RELAY, folder, ports.join(','), program, ...args];
  const daemon = startDaemon('unshare', [...NEW_NAMESPACES, ...command], { env: withIp });
  void daemon.ended.then(() => relays.forEach((relay) => relay.close()));
  return daemon;
}

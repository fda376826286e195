// Runs inside a new network namespace: relay.js <socket folder> <ports> <program> [arguments].
// Each port on its 127.0.0.1 leads to the Unix socket of that name, which the tests serve.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { connect, createServer } from 'node:net';
import { join } from 'node:path';
import { pipeline } from 'node:stream';

const [folder, ports, program, ...args] = process.argv.slice(2);

execFileSync('ip', ['link', 'set', 'lo', 'up']);
for (const port of ports.split(',')) {
  const server = createServer({ noDelay: true }, (client) =>
    pipeline(client, connect(join(folder, port)), client, () => undefined),
  );
  await once(server.listen(Number(port), '127.0.0.1'), 'listening');
}
spawn(program, args, { stdio: 'inherit' }).on('exit', (code) => process.exit(code ?? 1));

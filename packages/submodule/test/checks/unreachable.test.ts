import { once } from 'node:events';
import { readdirSync } from 'node:fs';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { SUBMODULE_PATH } from '@ws-shared/layout';
import { commitAll, createRepo, git, readFiles } from '@ws-shared/testkit';
import { describe, expect, it, onTestFinished } from 'vitest';
import { pinnedConsumer } from './consumer.js';

function setUrl(root, url) {
  git(root, 'config', '--file', '.gitmodules', `submodule.${SUBMODULE_PATH}.url`, url);
}

async function serve(handler) {
  const server = createServer(handler).listen(0, '127.0.0.1');
  onTestFinished(() => void server.close().closeAllConnections());
  await once(server, 'listening');
  return `http://127.0.0.1:${server.address().port}/`;
}

describe('pin-unreachable', () => {
  it('reports a commit until it is pushed, and writes nothing', async () => {
    const { root, shared, submodule, pin, rules } = pinnedConsumer();
    git(shared, 'config', 'uploadpack.allowFilter', 'true');
    pin(commitAll(submodule, 'Not pushed'));
    const before = readFiles(join(root, '.git'));
    expect(await rules()).toEqual(['pin-unreachable']);
    expect(readFiles(join(root, '.git'))).toEqual(before);
    expect(readdirSync(tmpdir()).filter((name) => name.startsWith('ws-shared'))).toEqual([]);

    git(submodule, 'push', '--quiet', 'origin', 'HEAD:refs/heads/work');
    expect(await rules()).toEqual([]);
  });

  it('reports a commit whose branch was deleted, unless a tag keeps it', async () => {
    const { shared, submodule, pin, rules } = pinnedConsumer();
    const commit = commitAll(submodule, 'Squashed later');
    pin(commit);
    git(submodule, 'push', '--quiet', 'origin', 'HEAD:refs/heads/work');
    git(shared, 'branch', '--quiet', '-D', 'work');
    expect(await rules()).toEqual(['pin-unreachable']);
    git(shared, 'tag', '--annotate', '--message', 'Keep', 'v9.0.0', commit);
    expect(await rules()).toEqual([]);
  });

  it('checks an unmoved pin against a new URL, which may be relative', async () => {
    const { root, shared, check, rules } = pinnedConsumer();
    setUrl(root, `../${basename(shared)}`);
    expect(await check()).toEqual({ findings: [], notChecked: {}, notices: [] });
    setUrl(root, `../${basename(createRepo())}`);
    expect(await rules()).toEqual(['pin-unreachable']);
  });

  it('gives up on a silent remote and counts the check as not made', async () => {
    const { root, check } = pinnedConsumer();
    setUrl(root, await serve(() => undefined));
    expect(await check({ timeoutMs: 300 })).toEqual({
      findings: [],
      notChecked: { 'pin-unreachable': 1 },
      notices: ['pin-unreachable was not checked: the remote did not answer within 0.3 s'],
    });
  });

  it("sends the checkout's credentials, and nothing at all when offline", async () => {
    const { root, submodule, check } = pinnedConsumer();
    const seen = [];
    const url = await serve((request, response) => {
      seen.push(request.headers.authorization);
      response.writeHead(404).end();
    });
    setUrl(root, url);
    git(submodule, 'config', `http.${url}.extraheader`, 'Authorization: Bearer example');
    await check({ offline: true });
    expect(seen).toEqual([]);
    expect((await check()).notices).toEqual([expect.stringContaining('not found')]);
    expect(seen).toEqual(['Bearer example']);
  });
});

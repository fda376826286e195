import { rmSync } from 'node:fs';
import { SUBMODULE_PATH } from '@ws-shared/layout';
import { commitAll, createRepo, git, tempDir } from '@ws-shared/testkit';
import { describe, expect, it } from 'vitest';
import { checkPin } from '../../src/checks/index.js';
import { pinnedConsumer } from './consumer.js';

const CLEAN = { findings: [], notChecked: {}, notices: [] };

describe('pin-regression', () => {
  it('reports a stale submodule that was committed, and accepts the fix that it offers', async () => {
    const { root, move, v1, v3, check } = pinnedConsumer();
    move(v1);
    const { findings } = await check();
    expect(findings).toMatchObject([{ rule: 'pin-regression', file: '.gitmodules', line: 2 }]);
    expect(findings[0].message).toContain(`back by 2 commits, from ${v3.slice(0, 12)}`);

    commitAll(root, `Go back\n\n${/message with "(.*)"/.exec(findings[0].fix)[1]}`);
    expect(await check()).toEqual(CLEAN);
  });

  it('accepts a move forwards or to a side branch', async () => {
    const { shared, submodule, move, v1, v4, check } = pinnedConsumer();
    move(v4);
    expect(await check()).toEqual(CLEAN);
    git(shared, 'switch', '--quiet', '--create', 'maintenance', v1);
    const side = commitAll(shared, 'Backport');
    git(submodule, 'fetch', '--quiet');
    move(side);
    expect(await check()).toEqual(CLEAN);
  });

  it('accepts a rollback by pin, also when squashed, but not a later slip', async () => {
    const { root, move, pin, v1, v2, rules } = pinnedConsumer();
    pin(v2);
    commitAll(root, 'More work', { notes: '' });
    expect(await rules()).toEqual([]);

    git(root, 'switch', '--quiet', '--create', 'squashed', 'main');
    git(root, 'merge', '--quiet', '--squash', 'topic');
    git(root, 'commit', '--quiet', '--no-edit');
    expect(await rules()).toEqual([]);

    move(v1);
    expect(await rules()).toEqual(['pin-regression']);
    move(v2);
    expect(await rules()).toEqual(['pin-regression']);
  });

  it("reports a merge that drops the base's newer pin, but not a branch that is merely behind", async () => {
    const { root, pin, v2, v4, rules } = pinnedConsumer();
    git(root, 'branch', 'idle');
    pin(v2);
    git(root, 'switch', '--quiet', 'main');
    pin(v4);
    git(root, 'switch', '--quiet', 'idle');
    expect(await rules()).toEqual([]);
    git(root, 'switch', '--quiet', 'topic');
    git(root, 'merge', '--quiet', '--strategy', 'ours', '--no-edit', 'main');
    expect(await rules()).toEqual(['pin-regression']);
  });

  it('ignores a stale checkout and only warns once it is staged', async () => {
    const { root, submodule, v1, check } = pinnedConsumer();
    git(submodule, 'checkout', '--quiet', v1);
    expect(await check()).toEqual(CLEAN);
    git(root, 'add', SUBMODULE_PATH);
    expect((await check()).findings).toMatchObject([{ isUnproven: true }]);
  });

  it('works offline from the submodule', async () => {
    const { shared, move, v1, check } = pinnedConsumer();
    move(v1);
    rmSync(shared, { recursive: true });
    expect(await check({ offline: true })).toMatchObject({
      findings: [{ rule: 'pin-regression' }],
      notices: ['pin-unreachable was not checked: --offline was given'],
    });
  });

  it('asks the remote when the submodule is not checked out, and admits it when it cannot', async () => {
    const { root, move, v1 } = pinnedConsumer();
    move(v1);
    const clone = tempDir();
    git(clone, 'clone', '--quiet', root, '.');
    const online = await checkPin(clone, { base: 'origin/main' });
    expect(online.findings).toMatchObject([{ rule: 'pin-regression' }]);
    expect(await checkPin(clone, { base: 'origin/main', offline: true })).toMatchObject({
      findings: [],
      notChecked: { 'pin-regression': 1, 'pin-unreachable': 1 },
    });
  });

  it('has nothing to say about a repository without the submodule', async () => {
    expect(await checkPin(createRepo(), { base: 'main' })).toEqual(CLEAN);
  });
});

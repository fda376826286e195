import { appendFileSync, cpSync } from 'node:fs';
import { join } from 'node:path';
import { commitAll, git, pinnedCommit, projectRoot, wsShared } from '@ws-shared/testkit';
import { expect, test } from 'vitest';
import { json, realWorld } from '../versions/consumers.js';

test(
  "a week of a platform engineer's work takes one command for each job",
  { timeout: 600_000 },
  async () => {
    const { root, shared } = realWorld();
    cpSync(join(projectRoot, 'examples/k8s-lab'), root, { recursive: true });
    commitAll(root, 'Add the example');

    /** Runs a command, after which the repository must pass. Returns what the command printed. */
    async function job(command) {
      const result = await json(root, ...command.split(' '));
      if (git(root, 'status', '--porcelain', '--ignore-submodules')) commitAll(root, command);
      const { exitCode, stdout } = await wsShared(root, ['validate', '--offline']);
      expect(exitCode, `${command}\n${stdout}`).toBe(0);
      return result;
    }
    const served = async (environment) =>
      (await wsShared(root, ['routes', '--env', environment])).stdout;

    await job('add environment lab --sso http://auth.sso.svc/verify');
    await job('share apps/kargo');
    await job(
      'add ingress kargo-api --overlay apps/kargo --env lab --name portal-ingress --host-name portal --access public --sso --path / --path /hooks=kargo-external-webhooks-server',
    );
    expect(await served('lab')).toContain('https://portal.lab.ctoaas.co/hooks');

    const { notes } = await job('add environment edge --from lab --domain edge.local.ctoaas.co');
    expect(notes.join()).toContain('left to do');
    const urls = (text) => text.match(/https:\S+/g).sort();
    expect(urls(await served('edge'))).toEqual(
      urls((await served('lab')).replaceAll('.lab.', '.edge.')),
    );

    const renamed = await job('rename ingress portal console');
    expect(renamed.urls).toContainEqual({
      overlay: 'apps/kargo/overlays/edge',
      from: 'https://portal.edge.ctoaas.co/',
      to: 'https://console.edge.ctoaas.co/',
    });
    await job('remove ingress console --env lab');
    await job('add environment edge --update --domain far.local.ctoaas.co');
    const edge = await served('edge');
    expect(edge).toContain('https://console.far.local.ctoaas.co/');
    expect(edge).not.toContain('edge.local');
    expect(await served('lab')).not.toContain('console');

    const before = pinnedCommit(root);
    appendFileSync(join(shared, 'helm/traefik-ingress/values.yaml'), '# A change to share\n');
    await job('release minor -m Explain');
    await job('pin v1.3.0');
    expect(pinnedCommit(root)).not.toBe(before);
    await job('pin v1.2.0');
    expect(pinnedCommit(root)).toBe(before);
    expect((await json(root, 'generate', '--check')).changes).toEqual([]);
  },
);

import { copyFileSync, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { startDaemon } from '@ws-shared/test-cluster';
import { projectRoot, readFiles, tempDir } from '@ws-shared/testkit';
import { describe, expect, test } from 'vitest';
import { ofKind, render } from './support/chart.js';
import { authority, newPair, startFakeApi } from './support/fake-api.js';
import { admissionReview, ingress, MISSPELT } from './support/ingresses.js';
import { attach, mountSecret, ON_LOOPBACK, post, runWebhook } from './support/program.js';

const api = await startFakeApi();
const { folder } = mountSecret(await newPair());
const read = (file) => readFileSync(join(projectRoot, file), 'utf8');

describe('the Dockerfile', () => {
  const lines = read('Dockerfile')
    .split('\n')
    .filter((line) => /^[A-Z]/.test(line));
  const instruction = (name) =>
    lines.find((line) => line.startsWith(`${name} `)).slice(name.length + 1);
  const files = instruction('COPY').split(' ').slice(0, -1);

  test('has only the steps that this test follows, and agrees with the chart', async () => {
    const steps = lines.map((line) => line.split(' ')[0]);
    expect(steps).toEqual(['FROM', 'WORKDIR', 'COPY', 'USER', 'EXPOSE', 'ENTRYPOINT', 'CMD']);
    expect(read('.dockerignore').trim().split('\n')).toEqual([
      '*',
      ...files.map((file) => `!${file}`),
    ]);
    const { securityContext, containers } = ofKind(await render({}), 'Deployment')[0].spec.template
      .spec;
    expect(instruction('USER')).toBe(`${securityContext.runAsUser}:${securityContext.runAsGroup}`);
    expect(instruction('EXPOSE')).toBe(
      containers[0].ports.map((port) => port.containerPort).join(' '),
    );
  });

  test('its files alone run its command, which writes none and drains', async (context) => {
    const cwd = tempDir();
    for (const file of files) copyFileSync(join(projectRoot, file), join(cwd, basename(file)));
    const [program, ...args] = ['ENTRYPOINT', 'CMD'].flatMap((name) =>
      JSON.parse(instruction(name)),
    );
    const flags = [...ON_LOOPBACK, `--cert-dir=${folder}`, '--warn-only', '--drain-seconds=600'];
    const env = { KUBECONFIG: api.kubeconfig, NODE_PATH: '' };
    const daemon = startDaemon(program, [...args, ...flags], { cwd, env });
    context.onTestFinished(() => daemon.stop());
    const server = await attach(daemon);
    await server.ready();

    void server.stop('SIGTERM');
    await server.until('it drains', () => server.log().includes('draining'));
    const review = admissionReview(ingress('typo', { annotations: MISSPELT }));
    const { body } = await post(server.port, review, { ca: authority.cert });
    expect(JSON.parse(body).response).toMatchObject({
      allowed: true,
      warnings: [expect.any(String)],
    });
    expect(Object.keys(readFiles(cwd)).sort()).toEqual(files.map((file) => basename(file)).sort());
  });
});

test("the CLI's bundle holds nothing of the webhook", () => {
  const { 'webhook.mjs': webhook, ...others } = readFiles(join(projectRoot, 'dist'));
  for (const marker of ['AdmissionReview', 'loadFromDefault']) {
    expect(webhook.includes(marker)).toBe(true);
    expect(Object.keys(others).filter((file) => others[file].includes(marker))).toEqual([]);
  }
});

const serve = ['serve', ...ON_LOOPBACK];
const bootstrap = ['bootstrap', '--namespace=a', '--secret=b', '--webhook=c', '--host=c.a.svc'];
const kubeconfig = (text) => `--kubeconfig=${join(tempDir({ config: text }), 'config')}`;
test.each([
  ['there is no cluster to connect to', [...serve, `--cert-dir=${folder}`]],
  ['there is no cluster to connect to', bootstrap],
  ['has no current context', [...bootstrap, kubeconfig('')]],
  ['is not a kubeconfig', [...bootstrap, kubeconfig('clusters: [{}]')]],
  [
    'tls.crt: does not exist',
    [...serve, `--kubeconfig=${api.kubeconfig}`, `--cert-dir=${tempDir()}`],
  ],
  ['Did you mean "duplicate-route"?', [...serve, '--rule=duplicate-routes=off']],
  ['whole number from 0 to 65535', [...serve, '--port=https']],
  ['would renew on every run', [...bootstrap, '--validity-days=30']],
  ['lower-case letters', [...bootstrap, '--secret=My_Secret']],
])('refuses with exit 2: %s', async (message, args) => {
  const { exitCode, stdout, stderr } = await runWebhook(args, { KUBECONFIG: '', HOME: tempDir() });
  expect({ exitCode, stdout }).toEqual({ exitCode: 2, stdout: '' });
  expect(stderr).toContain(message);
  expect(stderr).not.toContain('    at ');
});

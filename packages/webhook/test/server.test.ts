import { once } from 'node:events';
import { afterAll, expect, test } from 'vitest';
import { authority, newPair, startFakeApi } from './support/fake-api.js';
import { admissionReview, ingress, MISSPELT } from './support/ingresses.js';
import { mountSecret, openRequest, post, startServer } from './support/program.js';

// These tests follow one server through its life, in order.
const api = await startFakeApi([ingress('a'), ingress('b'), ingress('c')]);
api.failing = true;
const first = await newPair();
const mount = mountSecret(first);
const server = await startServer(['serve', '--drain-seconds=0'], api.kubeconfig, mount.folder);
afterAll(() => server.stop());

const ca = authority.cert;
const send = (body, options) => post(server.port, body, { ca, ...options });
const good = admissionReview(ingress('good'));
const verdict = async (object) => JSON.parse((await send(admissionReview(object))).body).response;
const logged = (text) => server.until(`it logs ${text}`, () => server.log().includes(text));

test('is alive, but neither ready nor reviewing, until it has listed every page', async () => {
  await logged('not today');
  expect((await server.get('/healthz')).status).toBe(200);
  expect((await server.get('/readyz')).status).toBe(503);
  expect((await send(good)).status).toBe(503);
  api.failing = false;
  await server.ready();
  expect(await server.metric('known_ingresses')).toBe(3);
});

test('answers in AdmissionReview v1, and counts what it decides', async () => {
  expect(JSON.parse((await send(good)).body)).toEqual({
    apiVersion: 'admission.k8s.io/v1',
    kind: 'AdmissionReview',
    response: { uid: 'request-1', allowed: true },
  });
  expect((await verdict(ingress('bad', { annotations: MISSPELT }))).allowed).toBe(false);
  expect((await verdict(ingress('copy', { host: 'c.example.com' }))).allowed).toBe(false);
  expect(await server.metric('reviews_total{result="allowed"}')).toBe(1);
  expect(await server.metric('reviews_total{result="denied"}')).toBe(2);
  expect(await server.metric('findings_total{rule="duplicate-route",severity="error"}')).toBe(1);
  expect(await server.metric('review_duration_seconds_count')).toBe(3);
});

const huge = ' '.repeat(7 * 1024 * 1024 + 1);
const nested = '['.repeat(50_000) + ']'.repeat(50_000);
const changed = (fields) => ({ ...good, request: { ...good.request, ...fields } });
test.each([
  [400, 'not JSON', ''],
  [400, 'not JSON', '{"kind":'],
  [400, 'not an AdmissionReview', 'null'],
  [400, 'not an AdmissionReview', { ...good, apiVersion: 'admission.k8s.io/v1beta1' }],
  [400, 'request is missing', { ...good, request: [] }],
  [400, 'request.uid', changed({ uid: 1 })],
  [400, 'request.operation', changed({ operation: 'create' })],
  [400, 'request.object', changed({ object: null })],
  [400, 'request.oldObject', changed({ operation: 'UPDATE' })],
  [400, 'levels deep', JSON.stringify(good).replace('"spec":{', `$&"a":${nested},`)],
  [413, 'larger than 7 MiB', huge],
  [413, 'larger than 7 MiB', huge, { headers: { 'transfer-encoding': 'chunked' } }],
  [415, 'application/json', good, { headers: { 'content-type': 'text/plain' } }],
  [405, 'use POST', good, { method: 'PUT' }],
  [404, '/validate', good, { path: '/' }],
])('answers %i: %s', async (status, text, body, options?) => {
  expect(await send(body, options)).toMatchObject({ status, body: expect.stringContaining(text) });
});

test('resumes an ended watch where it was, and lists again when that is too old', async () => {
  const watch = async (index) => {
    await server.until('it watches', () => api.watches[index]);
    return api.watches[index];
  };
  (await watch(0)).send('BOOKMARK', { metadata: { resourceVersion: '7' } });
  (await watch(0)).end();
  expect((await watch(1)).since).toBe('7');
  expect(await server.metric('known_ingresses')).toBe(3);

  api.items = [ingress('a')];
  (await watch(1)).send('ERROR', { code: 410, message: 'too old resource version' });
  expect((await watch(2)).since).toBe('1');
  expect((await verdict(ingress('copy', { host: 'c.example.com' }))).allowed).toBe(true);
});

test('keeps its certificate while the files are broken, and rotates under load', async () => {
  const second = await newPair();
  const answers = [];
  const load = [1, 2].map(async () => {
    while (answers.at(-1)?.certificate !== second.cert) answers.push(await send(good));
  });
  mount.update({ cert: second.cert, key: first.key });
  await logged('keeping the current certificate');
  mount.update(second);
  await Promise.all(load);
  expect(new Set(answers.map(({ status }) => status))).toEqual(new Set([200]));
  expect(new Set(answers.map(({ certificate }) => certificate))).toEqual(
    new Set([first.cert, second.cert]),
  );
});

test('on SIGTERM, turns unready, finishes the request in hand and exits with 0', async () => {
  const { outgoing, answer } = openRequest(server.port, {
    ca,
    headers: { expect: '100-continue' },
  });
  await once(outgoing, 'continue');
  const exitCode = server.stop('SIGTERM');
  await logged('draining');
  expect((await server.get('/readyz')).status).toBe(503);
  outgoing.end(JSON.stringify(good));
  expect(await answer).toMatchObject({ status: 200, headers: { connection: 'close' } });
  expect(await exitCode).toBe(0);
});

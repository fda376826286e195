import { tempDir } from '@ws-shared/testkit';
import { expect, test } from 'vitest';
import { render, transform, validate } from '../src/index.js';

const domains = { localDomainSuffix: 'lab.example.com' };
const managed = (host) => ({
  apiVersion: 'networking.k8s.io/v1',
  kind: 'Ingress',
  metadata: { name: 'wiki', labels: { 'ingress.ctoaas.co/managed': 'true' } },
  spec: { rules: [{ host }] },
});
const refusal = (problem) =>
  expect.objectContaining({ problems: [expect.objectContaining(problem)] });

test('render refuses a misspelt key and a bad namespace', () => {
  expect(() => render({ domians: {} })).toThrow(
    refusal({ fix: expect.stringContaining('domains') }),
  );
  expect(() => render({}, { namespace: 'A b' })).toThrow(/not a namespace's name/);
});

test('transform leaves its input alone, and names the resource that it refuses', () => {
  const input = [{ apiVersion: 'v1', kind: 'Service' }, managed('wiki')];
  const before = structuredClone(input);
  expect(transform(input, { domains })[0]).toBe(input[0]);
  expect(input).toEqual(before);
  expect(() => transform([...input, managed('a.example.org')], { domains })).toThrow(
    refusal({ path: [2, 'spec', 'rules', 0, 'host'] }),
  );
  expect(() => transform(input, {})).toThrow(refusal({ path: ['domains', 'localDomainSuffix'] }));
});

test('validate rejects bad arguments', async () => {
  await expect(validate('no/such/folder')).rejects.toEqual(refusal({ file: 'no/such/folder' }));
  await expect(validate(tempDir(), { affected: true })).rejects.toThrow('affected needs base');
});

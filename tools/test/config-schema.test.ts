import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseConfig } from '@ws-shared/workspace/config';
import { projectRoot } from '@ws-shared/testkit';
import { Ajv } from 'ajv';
import { expect, it } from 'vitest';

const schema = JSON.parse(readFileSync(join(projectRoot, 'schemas/ws-shared.schema.json'), 'utf8'));
const editorAccepts = new Ajv({ allowUnionTypes: true, formats: { date: true } }).compile(schema);
const lab = (settings) => ({ version: 1, environments: { lab: settings } });
const shop = (settings) => lab({ namespaces: { shop: settings } });

it.each([
  {},
  lab(null),
  lab({ values: { domains: { localDomainSuffix: 'example.com' } }, kubeVersion: '1.34' }),
  shop({ labels: { a: 'b' }, packages: { app: null, db: { values: { any: [1] } } } }),
])('the published schema and the tool both accept %j', (config) => {
  expect(editorAccepts(config)).toBe(true);
  expect(() => parseConfig(JSON.stringify(config))).not.toThrow();
});

it.each([
  [{ version: 2, future: true }, '2: version: is 2, but this ws-shared reads only version 1'],
  [lab({ value: {} }), '5: environments.lab.value: is not a known key'],
  [lab({ kubeVersion: 1.3 }), '5: environments.lab.kubeVersion: must be text'],
  [lab({ namespaces: { '../a': null } }), '6: environments.lab.namespaces["../a"]: this key must'],
  [shop({ labels: { a: true } }), '8: environments.lab.namespaces.shop.labels.a: must be text'],
  [shop({ packages: { ['a'.repeat(54)]: null } }), 'at most 53 characters'],
  [shop({ packages: { app: { chart: '../app' } } }), "must be the name of a chart's folder"],
])('both refuse %j', (config, message) => {
  expect(editorAccepts(config)).toBe(false);
  expect(() => parseConfig(JSON.stringify(config, null, 2))).toThrow(message);
});

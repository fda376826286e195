import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { kustomizeBuild, projectRoot } from '@ws-shared/testkit';
import { beforeAll, describe, expect, test } from 'vitest';
import { buildAll, Product } from '../src/compatibility/observe.js';

const RELEASES = join(import.meta.dirname, 'releases');
const product = new Product(projectRoot);

/** Wrong results of a release that were corrected since. Each has a test of its own below. */
const CORRECTED = { '0.1.0.json': ['generate --check: exit=0'] };

const readRecord = (file) => JSON.parse(readFileSync(join(RELEASES, file), 'utf8'));

/** A later release may add names, but not take one away. */
function lost(promised, present) {
  return Object.entries(promised).flatMap(([group, names]) =>
    names.filter((name) => !present[group]?.includes(name)).map((name) => `${group}: ${name}`),
  );
}

describe.each(readdirSync(RELEASES))('a consumer made by release %s', (file) => {
  const record = readRecord(file);
  let world;
  beforeAll(() => {
    world = product.consumer(record.files);
  });

  test('builds to the same resources with these charts and components', () => {
    expect(buildAll(world.root)).toEqual(record.built);
  });

  test('keeps every flag, rule id, Nx target, task, path and key', async () => {
    expect(lost(record.names, await product.names(world.root))).toEqual([]);
  });

  // Last, because these commands change the consumer.
  test('gets the same exit codes and JSON fields', async () => {
    const steps = Object.keys(record.json).filter((step) => step !== 'setup' && step !== 'tag');
    expect(lost(record.json, await product.json(world, steps))).toEqual(CORRECTED[file] ?? []);
  });
});

test('generate confines the managed Ingress that 0.1.0 left outside its allow-list', async () => {
  const { root } = product.consumer(readRecord('0.1.0.json').files);
  const overlay = 'apps/wiki/overlays/lab';
  const build = () => kustomizeBuild(join(root, overlay));
  expect(build()).not.toContain('allow-list@kubernetescrd');

  const { changes } = JSON.parse((await product.run(root, 'generate --json')).stdout);

  expect(changes).toEqual([
    { path: `${overlay}/ingress-environment-config.yaml`, action: 'update' },
  ]);
  expect(build()).toMatch(/router\.middlewares: \S+allow-list@kubernetescrd/);
  expect(build()).not.toContain('forwardAuth');
  expect((await product.run(root, 'generate --check')).exitCode).toBe(0);
});

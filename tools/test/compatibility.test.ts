import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { projectRoot } from '@ws-shared/testkit';
import { beforeAll, describe, expect, test } from 'vitest';
import { buildAll, Product } from '../src/compatibility/observe.js';

const RELEASES = join(import.meta.dirname, 'releases');
const product = new Product(projectRoot);

/** A later release may add names, but not take one away. */
function lost(promised, present) {
  return Object.entries(promised).flatMap(([group, names]) =>
    names.filter((name) => !present[group]?.includes(name)).map((name) => `${group}: ${name}`),
  );
}

describe.each(readdirSync(RELEASES))('a consumer made by release %s', (file) => {
  const record = JSON.parse(readFileSync(join(RELEASES, file), 'utf8'));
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
    expect(lost(record.json, await product.json(world, steps))).toEqual([]);
  });
});

import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseYaml, toYamlStream } from '@ws-shared/manifests';
import { startCluster } from '@ws-shared/test-cluster';
import { tempDir, testData } from '@ws-shared/testkit';
import fc from 'fast-check';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { bundledKind } from '../../src/schema/bundled/kinds.js';
import { checkCustomResource } from '../../src/schema/check.js';
import { mutated, SAMPLES } from './mutations.js';

function upstreamCrds() {
  const folder = join(testData, 'crds');
  const texts = readdirSync(folder, { recursive: true })
    .filter((file) => /\.ya?ml$/.test(file))
    .map((file) => readFileSync(join(folder, file), 'utf8'));
  const flux = execFileSync('flux', ['install', '--export'], { encoding: 'utf8' });
  return new Map(
    [...texts, flux]
      .flatMap((text) => parseYaml(text, 'crds'))
      .filter((crd) => crd?.kind === 'CustomResourceDefinition')
      .map((crd) => [crd.spec.names.kind, crd]),
  );
}

describe.skipIf(!testData)('against the real API server (needs WS_SHARED_TEST_DATA)', () => {
  let cluster;
  let crds;
  let cases;
  beforeAll(async () => {
    crds = upstreamCrds();
    const used = [...new Set(SAMPLES.map(({ kind }) => crds.get(kind)))];
    cluster = await startCluster();
    await cluster.installCrds(tempDir({ 'crds.yaml': toYamlStream(used) }));
    const unchanged = SAMPLES.map((object) => ({ object, change: `${object.kind}: unchanged` }));
    cases = await Promise.all(
      [...unchanged, ...fc.sample(mutated, 1000)].map(async ({ object, change }) => {
        const path = await cluster.pathOf({ ...object, metadata: {} });
        const query = '?dryRun=All&fieldValidation=Strict';
        const { status, body } = await cluster.request('POST', path + query, object);
        expect([201, 400, 422], body.message).toContain(status);
        return { object, change, server: status === 201 ? undefined : body.message };
      }),
    );
  });
  afterAll(() => cluster?.stop());

  async function disagreements(crdFor) {
    const found = [];
    for (const { object, change, server } of cases) {
      const faults = await checkCustomResource(object, crdFor(object));
      if (faults.length > 0 === (server !== undefined)) continue;
      found.push(`${change}: ${server?.slice(0, 260) ?? `accepted, but ${faults[0].message}`}`);
    }
    return found;
  }

  test('the samples are valid, and the mutations go both ways', () => {
    expect(cases.slice(0, SAMPLES.length).filter(({ server }) => server)).toEqual([]);
    const refusals = cases.flatMap(({ server }) => server ?? []);
    expect(refusals.length).toBeGreaterThan(300);
    expect(cases.length - refusals.length).toBeGreaterThan(300);
    for (const sign of [
      'unknown field',
      'Required value',
      'Unsupported value',
      'Duplicate value',
      'must be of type',
      'filter.type',
    ]) {
      expect(
        refusals.some((refusal) => refusal.includes(sign)),
        sign,
      ).toBe(true);
    }
  });

  test('the bundled schemas know every field of the current CRDs', async () => {
    const filled = (schema) => {
      if (schema.type === 'array') return [filled(schema.items)];
      const fields = Object.entries(schema.properties ?? {});
      return Object.fromEntries(fields.map(([key, inner]) => [key, filled(inner)]));
    };
    const bundled = [...crds.values()].flatMap(({ spec: { group, names, versions } }) => {
      const [name] = bundledKind({ apiVersion: `${group}/`, kind: names.kind })?.versions ?? [];
      const schema = versions.find((version) => version.name === name)?.schema.openAPIV3Schema;
      if (!schema) return [];
      return { apiVersion: `${group}/${name}`, kind: names.kind, spec: filled(schema).spec };
    });
    expect(bundled).toHaveLength(26);
    for (const object of bundled) {
      const faults = await checkCustomResource(object);
      expect(faults.filter(({ effect }) => effect === 'dropped')).toEqual([]);
    }
  });

  test('with the CRD, each object gets the verdict of a strict dry run', async () => {
    expect(await disagreements(({ kind }) => crds.get(kind))).toEqual([]);
  });

  test('with the bundled schemas, each object gets the verdict of a strict dry run', async () => {
    expect(await disagreements(() => undefined)).toEqual([]);
  });
});

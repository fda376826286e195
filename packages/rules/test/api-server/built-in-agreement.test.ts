// Holds the checks of built-in kinds to kube-apiserver. For a larger run, WS_SHARED_TEST_CASES sets the
// number of mutations, and WS_SHARED_TEST_OBJECTS names a file from `ws-shared build --json` to mutate.
import { execFile } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseYaml } from '@ws-shared/manifests';
import { startCluster } from '@ws-shared/test-cluster';
import { tempDir } from '@ws-shared/testkit';
import fc from 'fast-check';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { checkBuiltIn } from '../../src/api-server/check.js';
import { fieldsOf } from '../../src/api-server/types.js';
import { checkUpdate } from '../../src/api-server/updates.js';
import { CHECKS } from '../../src/api-server/validation.js';
import { REMOVALS } from '../../src/removed-versions.js';
import { checker } from '../objects.js';
import { mutationsOf } from '../schema/mutations.js';
import { hasEdits, variantsOf } from './update-edits.js';

const { WS_SHARED_TEST_CASES: cases, WS_SHARED_TEST_OBJECTS: objectsFile } = process.env;
const [MUTATIONS, UPDATES] = cases ? [Number(cases), 300] : [500, 120];
const file = objectsFile ?? new URL('built-in.yaml', import.meta.url);
const GIVEN = parseYaml(readFileSync(file, 'utf8'), 'samples').flat();
for (const { metadata } of GIVEN) delete metadata.namespace;

const invalidWorkload = checker('invalid-workload');
let cluster, samples;

/** The server's reason for refusing a new object, if it does. */
async function refusalOf(object, way) {
  const { apiVersion, kind, metadata } = object;
  const collection = await cluster.pathOf({ apiVersion, kind });
  const query = '?dryRun=All&fieldValidation=Strict&fieldManager=tests';
  const name = encodeURIComponent(metadata?.name || 'nameless');
  const { status, body } = await (way === 'server-side'
    ? cluster.request('PATCH', `${collection}/${name}${query}`, object, {
        contentType: 'application/apply-patch+yaml',
      })
    : cluster.request('POST', collection + query, object));
  return status < 300 ? undefined : body.message;
}

function faultsIn(object, way) {
  const own = checkBuiltIn(object).filter((one) => !one.onlyServerSide || way === 'server-side');
  return [...own, ...invalidWorkload([object]).findings];
}

beforeAll(async () => {
  cluster = await startCluster();
  // A real object may need what this cluster lacks, such as its ServiceAccount or an address range.
  const refusals = await Promise.all(GIVEN.map((object) => refusalOf(object, 'client-side')));
  if (!objectsFile) expect(refusals.filter(Boolean)).toEqual([]);
  samples = GIVEN.filter((_, index) => refusals[index] === undefined);
});
afterAll(() => cluster?.stop());

/** Each outcome has the server's refusal and our faults. A warning is no refusal of ours. */
function expectAgreement(title, outcomes) {
  const isError = ({ faults }) => faults.some(({ isUnproven }) => !isUnproven);
  const refused = outcomes.filter(({ server }) => server);
  const missed = refused.filter((one) => !isError(one));
  const wrong = outcomes.filter((one) => !one.server && isError(one));
  const warned = missed.filter(({ faults }) => faults.length > 0);
  const shown = ({ change, server, faults }) =>
    `${change} | ${server?.slice(0, 300)} | ${faults[0]?.message}`;
  const report = [
    `${title}: the server refuses ${refused.length} of ${outcomes.length}. We refuse ${refused.length - missed.length} of those, warn of ${warned.length}, and refuse ${wrong.length} others.`,
    ...missed.map(shown),
  ].join('\n');
  if (cases) console.log(report);
  expect.soft(wrong.map(shown)).toEqual([]);
  expect.soft(missed.length / refused.length, report).toBeLessThanOrEqual(0.05);
  expect(Math.min(refused.length, outcomes.length - refused.length)).toBeGreaterThan(
    outcomes.length / 10,
  );
}

test('each check names a struct or a field that the schemas have', () => {
  const isKnown = (name) => {
    const [, struct, key] = /^(.*)\.(\w+)$/.exec(name) ?? [];
    return fieldsOf(name).size > 0 || (struct && fieldsOf(struct).has(key));
  };
  expect(Object.keys(CHECKS).filter((name) => !isKnown(name))).toEqual([]);
});

test('the server serves no removed version, and serves each successor', async () => {
  for (const [key, { successor }] of REMOVALS) {
    const [apiVersion, kind] = key.split(' ');
    await expect(cluster.pathOf({ apiVersion, kind })).rejects.toThrow('does not serve');
    if (successor) await cluster.pathOf({ apiVersion: successor, kind });
  }
});

test.each(['client-side', 'server-side'])(
  'mutated objects get the verdict of a %s apply',
  async (way) => {
    const isOpen = ([first]) => first !== 'apiVersion' && first !== 'kind';
    const mutations = fc.sample(mutationsOf(samples, isOpen), MUTATIONS);
    const outcomes = mutations.map(async ({ object, change }) => ({
      change,
      server: await refusalOf(object, way),
      faults: faultsIn(object, way),
    }));
    expectAgreement(`${way} mutations`, await Promise.all(outcomes));
  },
);

/** Applies the objects with kubectl, and gives the names of those that went through. */
function apply(items, way) {
  const list = join(
    tempDir({ 'all.json': JSON.stringify({ apiVersion: 'v1', kind: 'List', items }) }),
    'all.json',
  );
  const flags =
    way === 'server-side' ? ['--server-side', '--force-conflicts'] : ['--openapi-patch=false'];
  const own = [`--kubeconfig=${cluster.kubeconfig}`, `--cache-dir=${tempDir()}`];
  const args = ['apply', '-f', list, '-o', 'name', '--validate=false', ...own, ...flags];
  return new Promise((resolve) =>
    execFile('kubectl', args, { maxBuffer: 2 ** 28 }, (_, stdout) =>
      resolve(new Set(stdout.match(/(?<=\/).*/g))),
    ),
  );
}

/** Only a bound claim may change at all, and only one of a class that allows it may grow. */
async function bind(claim) {
  const { storageClassName: name, resources } = claim.spec;
  const expandable = { provisioner: 'example.com/disk', allowVolumeExpansion: true };
  if (name)
    await cluster.apply({
      apiVersion: 'storage.k8s.io/v1',
      kind: 'StorageClass',
      metadata: { name },
      ...expandable,
    });
  const status = { phase: 'Bound', capacity: resources.requests };
  await cluster.request('PATCH', `${await cluster.pathOf(claim)}/status`, { status });
}

test.each(['client-side', 'server-side'])('updates get the verdict of a %s apply', async (way) => {
  const isValid = (object) => faultsIn(object, 'server-side').length === 0;
  const kinds = [...new Set(samples.filter(hasEdits).map(({ kind }) => kind))];
  const pairs = fc
    .constantFrom(...kinds, 'Deployment', 'StatefulSet', 'StatefulSet')
    .chain((kind) => fc.constantFrom(...samples.filter((one) => one.kind === kind)))
    .chain((sample) => {
      const variants = variantsOf(sample).filter(isValid);
      return fc.shuffledSubarray(variants.length > 1 ? variants : [null, null], {
        minLength: 2,
        maxLength: 2,
      });
    })
    .filter(([before]) => before !== null);
  const updates = fc
    .sample(fc.noBias(pairs), UPDATES)
    .map((pair, index) =>
      pair.map((one) => ({ ...one, metadata: { ...one.metadata, name: `${way}-x${index}` } })),
    );
  const made = await apply(
    updates.map(([before]) => before),
    way,
  );
  const live = updates.filter(([{ metadata }]) => made.has(metadata.name));
  expect(live.length).toBeGreaterThan(0.95 * UPDATES);
  for (const [before] of live) if (before.kind === 'PersistentVolumeClaim') await bind(before);
  const taken = await apply(
    live.map(([, after]) => after),
    way,
  );
  const shown = (one, other) =>
    JSON.stringify(one)
      .split(/[{},]/)
      .filter((part) => !JSON.stringify(other).includes(part))
      .join();
  const outcomes = live.map(([before, after]) => ({
    change: `${after.kind}: ${shown(before, after)} to ${shown(after, before)}`,
    server: taken.has(after.metadata.name) ? undefined : 'refused',
    faults: checkUpdate({ resource: before }, { resource: after }, { tool: 'flux', way }),
  }));
  expectAgreement(`${way} updates`, outcomes);
});

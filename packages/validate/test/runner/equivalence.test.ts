import { commitAll, createRepo } from '@ws-shared/testkit';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import {
  anyEdit,
  anyIngress,
  anyMiddleware,
  configMap,
  overlay,
  pathsOf,
  replaceFiles,
  reportOf,
} from './fixtures.js';

const content = fc.oneof(
  { weight: 5, arbitrary: anyIngress },
  { weight: 3, arbitrary: anyMiddleware },
  { weight: 1, arbitrary: fc.constantFrom(configMap, () => 'kind: [') },
);
const usage = fc.record({ base: fc.boolean(), component: fc.boolean(), generator: fc.boolean() });
const OVERLAYS = ['a/overlays/lab', 'b/overlays/lab', 'c/overlays/prod'];

/** A repository, as one choice for each part. An edit makes one of the choices again. */
const CHOICES = {
  ...Object.fromEntries([...OVERLAYS, 'base', 'component'].map((folder) => [folder, content])),
  ...Object.fromEntries(OVERLAYS.map((folder) => [`use ${folder}`, fc.option(usage, { freq: 4 })])),
  baseFile: fc.constantFrom('x.yaml', 'x.yaml', 'renamed.yaml'),
  env: fc.constantFrom('A=1\n', 'A=2\n', 'A=3\n', undefined),
  config: fc.constantFrom(undefined, undefined, 'validate: {rules: {duplicate-route: warning}}'),
};

function filesOf(choices) {
  const overlays = OVERLAYS.filter((folder) => choices[`use ${folder}`]).map((folder) => {
    const { base, component, generator } = choices[`use ${folder}`];
    return overlay(
      folder,
      { 'x.yaml': choices[folder](folder[0]) },
      {
        resources: base ? ['../../../base'] : [],
        components: component ? ['../../../component'] : [],
        configMapGenerator: generator
          ? [{ name: 'settings', envs: ['../../../settings.env'] }]
          : [],
      },
    );
  });
  return Object.assign(
    {
      'base/kustomization.yaml': 'resources: [x.yaml]',
      [`base/${choices.baseFile}`]: choices.base('base'),
    },
    overlay('component', { 'x.yaml': choices.component('part') }, { kind: 'Component' }),
    choices.env && { 'settings.env': choices.env },
    choices.config && { 'ws-shared.yaml': choices.config },
    ...overlays,
  );
}

const texts = (findings) => findings.map((finding) => JSON.stringify(finding)).sort();
const verdicts = (overlays) => overlays.map(({ path, status }) => `${path} ${status}`).sort();
const identity = ({ rule, overlay, resource }) => `${rule} ${overlay} ${resource}`;

// **Feature: ingress-management, Property 35: Cached, sharded and affected runs report what a cold full run does**
it('reports the same however little it builds', async () => {
  // One repository and one cache for all cases, so that entries of earlier cases can be wrongly served.
  const root = createRepo();
  const seen = new Set();
  const edits = fc.array(anyEdit(CHOICES), { minLength: 1, maxLength: 2 });
  await fc.assert(
    fc.asyncProperty(
      fc.record(CHOICES),
      edits,
      fc.boolean(),
      async (choices, changes, isCommitted) => {
        replaceFiles(root, filesOf(choices));
        const base = commitAll(root, 'Before');
        const before = await reportOf(root);
        replaceFiles(root, filesOf(Object.assign({}, choices, ...changes)));
        if (isCommitted) commitAll(root, 'After');

        const cold = await reportOf(root, { cache: false });
        const cached = await reportOf(root);
        expect(texts(cached.findings)).toEqual(texts(cold.findings));
        expect(verdicts(cached.overlays)).toEqual(verdicts(cold.overlays));
        expect(cached.notChecked).toEqual(cold.notChecked);

        const shards = [];
        for (const index of [1, 2])
          shards.push(await reportOf(root, { shard: { index, count: 2 } }));
        expect(texts(shards.flatMap(({ findings }) => findings))).toEqual(texts(cold.findings));
        expect(verdicts(shards.flatMap(({ overlays }) => overlays))).toEqual(
          verdicts(cold.overlays),
        );

        const affected = await reportOf(root, { affected: true, base });
        const known = new Set(before.findings.map(identity));
        // A base adds evidence, so the full run to compare with has one too.
        const full = await reportOf(root, { base });
        const due = full.findings.filter(
          (finding) => pathsOf(affected).includes(finding.overlay) || !known.has(identity(finding)),
        );
        expect(texts(affected.findings)).toEqual(expect.arrayContaining(texts(due)));
        expect(texts(full.findings)).toEqual(expect.arrayContaining(texts(affected.findings)));

        for (const { rule } of cold.findings) seen.add(rule);
        if (cached.overlays.some((result) => result.cached)) seen.add('cache hit');
        if (affected.overlays.length < cold.overlays.length) seen.add('unaffected');
        if (due.some(({ overlay }) => !pathsOf(affected).includes(overlay))) seen.add('dependent');
      },
    ),
  );
  const cases = ['build-failed', 'invalid-ingress', 'duplicate-route', 'middleware-not-found'];
  expect([...seen]).toEqual(
    expect.arrayContaining([...cases, 'cache hit', 'unaffected', 'dependent']),
  );
});

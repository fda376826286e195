import { toYaml, toYamlStream } from '@ws-shared/manifests';
import { readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { commitAll, createRepo, git, writeFiles } from '@ws-shared/testkit';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import {
  anyEdit,
  anyHost,
  anyIngress,
  anyMiddleware,
  chart,
  configMap,
  ingress,
  overlay,
  queriesOf,
  replaceFiles,
  reportOf,
} from './fixtures.js';

const repoURL = 'https://git.example.com/gitops.git';
const content = fc.oneof(
  { weight: 5, arbitrary: anyIngress },
  { weight: 2, arbitrary: anyMiddleware },
  { weight: 1, arbitrary: fc.constantFrom(() => 'apiVersion: v1\nkind: [\nmetadata:', undefined) },
);
const withoutNamespace = (text) => text.replace('  namespace: web\n', '');

// Directories need no program, so most sources are those.
const source = fc.oneof(
  {
    weight: 8,
    arbitrary: fc.record({
      path: fc.constantFrom('one', 'two', 'nested', 'gone'),
      directory: fc.record({ recurse: fc.boolean() }),
    }),
  },
  {
    weight: 1,
    arbitrary: fc.record({
      path: fc.constant('base'),
      kustomize: fc.record({ namePrefix: fc.constantFrom('', 'x-') }),
    }),
  },
  {
    weight: 1,
    arbitrary: fc.record({
      path: fc.constant('chart'),
      helm: fc.constantFrom({}, { valueFiles: ['/values.yaml'] }),
    }),
  },
);
const spec = fc.option(
  fc.record({
    source: source.map((one) => ({ repoURL, ...one })),
    destination: fc.record({
      namespace: fc.constantFrom('web', 'web', 'other'),
      name: fc.constantFrom('in-cluster', 'in-cluster', 'in-cluster', 'edge'),
    }),
  }),
  { freq: 5 },
);
const object = (apiVersion, kind, name, fields) => ({
  apiVersion,
  kind,
  metadata: { name, namespace: 'argocd' },
  spec: fields,
});
const application = (name, fields) =>
  fields
    ? [object('argoproj.io/v1alpha1', 'Application', name, { project: 'default', ...fields })]
    : [];

const applicationSet = object('argoproj.io/v1alpha1', 'ApplicationSet', 'teams', {
  generators: [{ git: { repoURL, revision: 'main', directories: [{ path: 'teams/*' }] } }],
  template: {
    metadata: { name: '{{path.basename}}' },
    spec: {
      project: 'default',
      source: { repoURL, path: '{{path}}' },
      destination: { name: 'in-cluster', namespace: 'web' },
    },
  },
});
const setOfFiles = object('argoproj.io/v1alpha1', 'ApplicationSet', 'listed', {
  generators: [{ git: { repoURL, revision: 'main', files: [{ path: 'listed/*.json' }] } }],
  template: {
    metadata: { name: 'listed' },
    spec: { ...applicationSet.spec.template.spec, source: { repoURL, path: '{{folder}}' } },
  },
});
const fluxKustomization = object('kustomize.toolkit.fluxcd.io/v1', 'Kustomization', 'flux', {
  interval: '1h',
  prune: true,
  path: './flux',
  sourceRef: { kind: 'GitRepository', name: 'flux-system' },
  postBuild: { substituteFrom: [{ kind: 'ConfigMap', name: 'settings' }] },
});

const MANIFESTS = ['one/a', 'one/deep/b', 'two/c', 'teams/d/d', 'teams/e/e', 'base/f'];

/** A repository, as one choice for each part. An edit makes one of the choices again. */
const CHOICES = {
  ...Object.fromEntries(MANIFESTS.map((file) => [file, content])),
  first: spec,
  second: spec,
  inner: spec.filter((one) => one?.source.path !== 'nested'),
  hasSet: fc.boolean(),
  hasFlux: fc.constantFrom(false, false, true),
  hasMoreFlux: fc.boolean(),
  fluxFolder: fc.constantFrom('flux', 'flux', 'renamed'),
  generated: fc.constantFrom(
    '{"folder": "two"}',
    '{"folder": "one/deep"}',
    '{"folder": [',
    undefined,
  ),
  overrides: fc.constantFrom(undefined, 'directory: {recurse: true}', 'directory: ['),
  value: anyHost,
  variable: anyHost,
};

function filesOf(choices) {
  const manifests = MANIFESTS.filter((file) => choices[file]).map((file) => [
    `${file}.yaml`,
    withoutNamespace(choices[file](file.at(-1))),
  ]);
  const roots = [
    ...application('first', choices.first),
    ...application('second', choices.second),
    ...(choices.hasSet ? [applicationSet, setOfFiles] : []),
    ...(choices.hasFlux ? [fluxKustomization] : []),
  ];
  const settings = configMap('settings', choices.variable).replace(
    'name: settings',
    '$&\n  namespace: argocd',
  );
  return {
    'root.yaml': `${toYamlStream(roots)}---\n${settings}`,
    'nested/inner.yaml': toYamlStream(application('inner', choices.inner)),
    ...overlay('base', {}, { resources: ['f.yaml'] }),
    ...chart(
      'chart',
      ingress('chart', 'HOST').replace('HOST', '{{ .Values.host | default "c.example.com" }}'),
    ),
    'values.yaml': toYaml({ host: choices.value }),
    [`${choices.fluxFolder}/g.yaml`]: ingress('g', '${key}'),
    ...(choices.hasMoreFlux && { [`${choices.fluxFolder}/h.yaml`]: ingress('h', 'b.example.com') }),
    ...(choices.generated && { 'listed/a.json': choices.generated }),
    ...(choices.overrides && { 'one/.argocd-source.yaml': choices.overrides }),
    ...Object.fromEntries(manifests),
  };
}

const texts = (items) =>
  items
    .map((item) =>
      JSON.stringify({
        ...item,
        isNew: undefined,
        isChanged: undefined,
        cached: undefined,
        durationMs: undefined,
      }),
    )
    .sort();
const everything = ({ findings, overlays, unseen, unchecked }) =>
  [findings, overlays, unseen, unchecked].map(texts);
const identity = ({ rule, overlay, resource }) => `${rule} ${overlay} ${resource}`;

it('reports the same new findings with deployers, however little it builds', async () => {
  // One repository and one cache for all cases, so that entries of earlier cases can be wrongly served.
  const root = createRepo({ 'ws-shared.yaml': '' });
  git(root, 'remote', 'add', 'origin', repoURL);
  const options = { offline: true, keepsSeverities: true };
  const seen = new Set();
  await fc.assert(
    fc.asyncProperty(
      fc.record(CHOICES),
      fc.array(anyEdit(CHOICES), { minLength: 1, maxLength: 3 }),
      async (choices, changes) => {
        replaceFiles(root, filesOf(choices));
        const base = commitAll(root, 'Before');
        const before = await reportOf(root, options);
        replaceFiles(root, filesOf(Object.assign({}, choices, ...changes)));

        const cold = await reportOf(root, { ...options, cache: false });
        const cached = await reportOf(root, options);
        expect(everything(cached)).toEqual(everything(cold));

        const affected = await reportOf(root, { ...options, affected: true, base });
        const known = new Set(before.findings.map(identity));
        const due = cold.findings.filter((finding) => !known.has(identity(finding)));
        expect(affected.findings.map(identity)).toEqual(expect.arrayContaining(due.map(identity)));
        // A base adds evidence, so the full run to compare with has one too.
        const news = ({ findings }) => texts(findings.filter(({ isNew }) => isNew));
        const full = await reportOf(root, { ...options, base });
        expect(news(affected)).toEqual(news(full));
        expect(texts(full.findings)).toEqual(expect.arrayContaining(texts(affected.findings)));
        const shards = [];
        for (const index of [1, 2]) {
          const shard = { index, count: 2 };
          shards.push(await reportOf(root, { ...options, affected: true, base, shard }));
        }
        expect(shards.flatMap(news).sort()).toEqual(news(full));

        for (const { rule } of due) seen.add(rule);
        for (const { deployedBy } of cold.overlays) seen.add(deployedBy);
        if (cached.overlays.some((result) => result.cached)) seen.add('cache hit');
        if (affected.overlays.length < cold.overlays.length) seen.add('unaffected');
      },
    ),
  );
  const rules = [
    'build-failed',
    'invalid-ingress',
    'duplicate-route',
    'shared-object',
    'invalid-deployer',
  ];
  const deployers = [
    'Application/argocd/inner',
    'Application/argocd/d',
    'Kustomization/argocd/flux',
  ];
  expect([...seen]).toEqual(
    expect.arrayContaining([...rules, ...deployers, 'cache hit', 'unaffected']),
  );
});

const BRANCHES = ['main', 'other'];
const anyStep = fc.oneof(
  { weight: 4, arbitrary: anyEdit(CHOICES).map((edit) => ({ edit })) },
  { weight: 2, arbitrary: fc.constantFrom(...BRANCHES).map((branch) => ({ branch })) },
  {
    weight: 2,
    arbitrary: fc.record({
      damage: fc.constantFrom('cut', 'flip', 'swap', 'remove'),
      every: fc.integer({ min: 1, max: 5 }),
    }),
  },
);

function damage(folder, { damage: how, every }) {
  const paths = readdirSync(folder).map((name) => join(folder, name));
  for (const path of paths.filter((_, index) => index % every === 0)) {
    const bytes = readFileSync(how === 'swap' ? paths.at(-1) : path);
    if (how === 'flip' && bytes.length > 0) bytes[bytes.length >> 1] ^= 1;
    if (how === 'remove') rmSync(path);
    else writeFileSync(path, how === 'cut' ? bytes.subarray(0, bytes.length >> 1) : bytes);
  }
}

it('keeps only what a fresh run gives, after edits, branch switches and damaged entries', async () => {
  const root = createRepo({ 'ws-shared.yaml': '' });
  git(root, 'remote', 'add', 'origin', repoURL);
  const [first] = fc.sample(fc.record(CHOICES), 1);
  const choices = { main: first, other: first };
  replaceFiles(root, filesOf(first));
  commitAll(root, 'Start');
  git(root, 'branch', 'other');
  let branch = 'main';
  const options = { offline: true };
  await reportOf(root, options);
  // Each run goes on from the one before, so the steps add up to one long history.
  await fc.assert(
    fc.asyncProperty(fc.array(anyStep, { minLength: 1, maxLength: 3 }), async (steps) => {
      for (const step of steps) {
        if (step.edit)
          replaceFiles(root, filesOf((choices[branch] = { ...choices[branch], ...step.edit })));
        if (step.damage) damage(join(root, '.git/ws-shared/cache'), step);
        if (step.branch) {
          commitAll(root, 'Work');
          git(root, 'switch', '--quiet', (branch = step.branch));
        }
      }
      const kept = await reportOf(root, options);
      expect(everything(kept)).toEqual(
        everything(await reportOf(root, { ...options, cache: false })),
      );
    }),
    { endOnFailure: true },
  );
});

it('runs again only the queries that read what an edit changes', async () => {
  const names = ['a', 'b', 'c', 'd'];
  const deployed = (name, cluster) =>
    application(name, {
      source: { repoURL, path: name },
      destination: { name: cluster, namespace: 'web' },
    });
  const root = createRepo({
    'root.yaml': toYamlStream(
      names.flatMap((name, at) => deployed(name, at < 2 ? 'in-cluster' : 'edge')),
    ),
    ...Object.fromEntries(
      names.flatMap((name) => [
        [`${name}/route.yaml`, ingress(name, `${name}.example.com`)],
        [`${name}/map.yaml`, configMap(name)],
      ]),
    ),
    'notes/idea.yaml': configMap('idea'),
  });
  git(root, 'remote', 'add', 'origin', repoURL);
  const options = { listsUnchecked: false };
  await reportOf(root, options);
  // A build is four queries: its text, its failure, its objects and what its unit makes of those.
  const oneBuild = ['build', 'failure', 'objects', 'output'];
  const EDITS = {
    note: [(_, fresh) => ({ 'notes/idea.yaml': configMap('idea', fresh) }), []],
    value: [
      (name, fresh) => ({ [`${name}/map.yaml`]: configMap(name, fresh) }),
      [...oneBuild, 'validate'],
    ],
    host: [
      (name, fresh) => ({ [`${name}/route.yaml`]: ingress(name, `${fresh}.example.com`) }),
      [...oneBuild, 'rules', 'validate'],
    ],
  };
  let count = 0;
  await fc.assert(
    fc.asyncProperty(
      fc.constantFrom(...Object.keys(EDITS)),
      fc.constantFrom(...names),
      async (kind, name) => {
        const [edit, expected] = EDITS[kind];
        writeFiles(root, edit(name, `n${count++}`));
        expect((await queriesOf(root, options)).sort()).toEqual(expected);
      },
    ),
  );
});

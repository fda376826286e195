import { toYaml, toYamlStream } from '@ws-shared/manifests';
import { commitAll, createRepo, git } from '@ws-shared/testkit';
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
  hasFlux: fc.constantFrom(false, false, false, false, true),
  hasMoreFlux: fc.boolean(),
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
    ...(choices.hasSet ? [applicationSet] : []),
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
    'flux/g.yaml': ingress('g', '${key}'),
    ...(choices.hasMoreFlux && { 'flux/h.yaml': ingress('h', 'b.example.com') }),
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

it('reports the same with deployers, however little it builds', async () => {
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
        // With a base, what was only likely may be proven, and what was not checked may be found gone.
        const unexplained = affected.findings.filter(({ rule }) => !rule.endsWith('-not-found'));
        expect(texts(cold.findings)).toEqual(expect.arrayContaining(texts(unexplained)));

        for (const { rule } of due) seen.add(rule);
        for (const { deployedBy } of cold.overlays) seen.add(deployedBy);
        if (cached.overlays.some((result) => result.cached)) seen.add('cache hit');
        if (affected.overlays.length < cold.overlays.length) seen.add('unaffected');
      },
    ),
  );
  const rules = ['build-failed', 'invalid-ingress', 'duplicate-route', 'shared-object'];
  const deployers = [
    'Application/argocd/inner',
    'Application/argocd/d',
    'Kustomization/argocd/flux',
  ];
  expect([...seen]).toEqual(
    expect.arrayContaining([...rules, ...deployers, 'cache hit', 'unaffected']),
  );
});

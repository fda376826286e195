import { toYaml, toYamlStream } from '@ws-shared/manifests';
import { beforeAll, expect, test } from 'vitest';
import { build, buildAndCheck, componentPath, repoWith } from './overlays.js';

const LABEL = 'argocd-branch-targetrevision';
const BRANCH = 'feature/events';
const OWN = 'https://git.example.com/team/config.git';
const OTHER = 'https://git.example.org/vendor/addon';
const MULTI = { [`${LABEL}-strategy`]: 'multisource' };
const HELM = { 'source-type': 'helm' };

const git = (targetRevision, repoURL = OWN) => ({ repoURL, path: 'apps/web', targetRevision });
const chart = { repoURL: 'https://charts.example.org', chart: 'db', targetRevision: '1.2.3' };
const helm = (value) => ({
  helm: {
    parameters: [
      { name: 'feature_branch', value },
      { name: 'feature_branch_2', value: 'x' },
    ],
  },
});
const generators = (revision) => {
  const files = { git: { repoURL: OWN, revision } };
  const matrix = { matrix: { generators: [{ clusters: {} }, files] } };
  return [{ list: { elements: [] } }, files, matrix, { merge: { generators: [files, matrix] } }];
};

function application(name, spec, labels = {}) {
  return {
    apiVersion: 'argoproj.io/v1alpha1',
    kind: spec.template ? 'ApplicationSet' : 'Application',
    metadata: { name, labels: { [LABEL]: 'true', ...labels } },
    spec,
  };
}

/** Each as it is with a revision in the places that follow the branch. */
const FOLLOWING = {
  single: (at) => [{ source: git(at) }],
  unlabelled: () => [{ source: git('main') }, { [LABEL]: 'false' }],
  multi: (at) => [
    {
      sources: [
        chart,
        { repoURL: 'git@git.example.com:team/config', ref: 'values', targetRevision: at },
        git(at),
      ],
    },
    MULTI,
  ],
  parameter: (at) => [{ source: { ...git(at), ...helm(at) } }, HELM],
  'parameter-only': (at) => [{ source: { ...chart, ...helm(at) } }, HELM],
  'parameter-unasked': (at) => [{ source: { ...git(at), ...helm('main') } }],
  set: (at) => [{ generators: generators(at), template: { spec: { source: git(at) } } }],
  'set-multi': (at) => [
    {
      generators: [{ clusters: {} }],
      template: { spec: { sources: [{ ...chart, ...helm(at) }, git(at)] } },
    },
    { ...MULTI, ...HELM },
  ],
  'set-back': (at) => [{ sources: [git(at), git('stable', OTHER)] }, MULTI],
};

const STOPPED = {
  'third-party': [
    'branch-overwrite: .* two repositories',
    { sources: [git('main'), git('main', OTHER)] },
    MULTI,
  ],
  pinned: ['branch-overwrite: .* v1.4.0, the pinned', { source: git('v1.4.0', OTHER) }],
  oci: [
    'branch-overwrite: .* version of the package',
    { source: git('2.0.0', 'oci://registry.example.org/a') },
  ],
  'chart-with-path': [
    'branch-overwrite: .* the package from charts.example.org$',
    { source: { ...chart, repoURL: 'https://charts.example.org', path: '.' } },
  ],
  'foreign-template': [
    'branch-overwrite: .* two repositories',
    { generators: generators('main'), template: { spec: { source: git('HEAD', OTHER) } } },
  ],
  'no-path': [
    'branch-not-followed: .* does not follow',
    { source: { repoURL: OWN, targetRevision: 'main' } },
  ],
  'both-forms': [
    'branch-not-followed: .* does not follow',
    { source: git('main'), sources: [git('main')] },
  ],
  'label-value': ['component-label: .* "yes"', { source: git('main') }, { [LABEL]: 'yes' }],
  'strategy-value': [
    'component-label: .* "multi"',
    { source: git('main') },
    { [`${LABEL}-strategy`]: 'multi' },
  ],
  'type-value': ['component-label: .* "Helm"', { source: git('main') }, { 'source-type': 'Helm' }],
};

const DOUBTED = {
  'chart-only': ['branch-not-followed: no source can', { source: chart }],
  'no-parameter': ['branch-not-followed: .* feature_branch', { source: git('main') }, HELM],
};

function overlay(applications, extra = {}) {
  return repoWith({
    'app/kustomization.yaml': toYaml({
      resources: ['all.yaml'],
      components: [componentPath(LABEL)],
      configMapGenerator: [{ name: LABEL, literals: [`targetRevision=${BRANCH}`] }],
      ...extra,
    }),
    'app/all.yaml': toYamlStream(applications),
  });
}

let result;
beforeAll(async () => {
  const patch = toYaml([
    { op: 'replace', path: '/spec/sources/1/targetRevision', value: 'stable' },
  ]);
  const applications = [
    ...Object.entries(FOLLOWING).map(([name, at]) => application(name, ...at('main'))),
    ...Object.entries({ ...STOPPED, ...DOUBTED }).map(([name, [, ...rest]]) =>
      application(name, ...rest),
    ),
  ];
  result = await buildAndCheck(
    overlay(applications, { patches: [{ target: { name: 'set-back' }, patch }] }),
  );
});

test.each(Object.keys(FOLLOWING))(
  '%s follows the branch where it should and nowhere else',
  (name) => {
    expect(result.built[name]).toEqual(application(name, ...FOLLOWING[name](BRANCH)));
    expect(result.said(name)).toEqual([]);
  },
);

test.each(Object.keys(STOPPED))('%s is an error', (name) => {
  expect(result.said(name)).toEqual([expect.stringMatching(`^error ${STOPPED[name][0]}`)]);
});

test.each(Object.keys(DOUBTED))('%s is a warning', (name) => {
  expect(result.said(name)).toEqual([expect.stringMatching(`^warning ${DOUBTED[name][0]}`)]);
});

test('a source without a revision gets the branch', () => {
  const [, built] = build(overlay([application('web', { source: git(undefined) })]));
  expect(built.spec.source).toEqual(git(BRANCH));
});

test('nothing is reported where the component is not used', async () => {
  const [, spec, labels] = STOPPED['third-party'];
  const { said } = await buildAndCheck(
    overlay([application('web', spec, labels)], { components: undefined }),
  );
  expect(said('web')).toEqual([]);
});

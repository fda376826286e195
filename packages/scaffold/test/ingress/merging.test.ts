import { mergeValues, renderValues } from '@ws-shared/core';
import { expect, it } from 'vitest';
import { addIngress, build, consumer, ruleHosts } from '../consumer.js';

const OVERLAY = 'overlays/lab';
const web = { service: 'web', namespace: 'shop', overlays: [OVERLAY] };

function withReleases(releases, files = {}) {
  const helmGlobals = { chartHome: '../../libs/workspace-shared/helm' };
  const helmCharts = releases.map((fields) => ({
    name: 'traefik-ingress',
    releaseName: 'r',
    ...fields,
  }));
  const text = JSON.stringify({ helmGlobals, helmCharts });
  return consumer({ [`${OVERLAY}/kustomization.yaml`]: text, ...files });
}

it('kustomize merges inline values over the values file as core does', () => {
  const file = {
    domains: { localDomainSuffix: 'example.com' },
    tls: { enabled: true, issuer: 'ca' },
    annotations: { a: 'b', c: 'd' },
    defaultServicePort: { name: 'web' },
    confineInternal: { allowList: ['10.0.0.0/8'] },
  };
  const inlines = [
    { tls: { enabled: false }, confineInternal: { allowList: [] } },
    { tls: { issuer: '' }, defaultServicePort: { name: '', number: 80 } },
    { tls: { issuer: null }, annotations: { a: null }, confineInternal: null },
  ].map((values, index) => ({ ...values, ingresses: [{ service: { name: `app${index}` } }] }));
  const root = withReleases(
    inlines.map((valuesInline) => ({ valuesFile: 'values.yaml', valuesInline })),
    { [`${OVERLAY}/values.yaml`]: JSON.stringify(file) },
  );

  const expected = inlines.flatMap((inline) => renderValues(mergeValues(file, inline)).resources);
  expect(expected).toHaveLength(4);
  expect(new Set(build(root, OVERLAY))).toEqual(new Set(expected));
});

it('"valuesMerge: merge" without a values file keeps the inline entries', () => {
  const valuesInline = { domains: { localDomainSuffix: 'example.com' } };
  const root = withReleases([{ valuesMerge: 'merge', valuesInline }]);
  addIngress(root, web);
  const built = build(root, OVERLAY, '--load-restrictor=LoadRestrictionsNone');
  expect(ruleHosts(built)).toEqual(['web.example.com']);
});

it.each([undefined, {}])(
  'with "valuesMerge: replace" and inline values %j, no entry goes into a generated file',
  (valuesInline) => {
    const valuesFile = 'environment-values.yaml';
    const root = withReleases([{ valuesMerge: 'replace', valuesFile, valuesInline }]);
    expect(() => addIngress(root, web)).toThrow('Remove "valuesMerge".');
  },
);

it.each(['', 'namePrefix: lab-\n'])(
  'the name of a hand-written Ingress in the base is refused (%j)',
  (transform) => {
    const root = consumer({
      'base/kustomization.yaml': 'namespace: shop\nresources: [web.yaml]\n',
      'base/web.yaml':
        '{ apiVersion: networking.k8s.io/v1, kind: Ingress, metadata: { name: web-ingress } }',
      [`${OVERLAY}/kustomization.yaml`]: `${transform}resources: [../../base]\n`,
    });
    expect(() => addIngress(root, web)).toThrow(
      'base/web.yaml: already has Ingress/shop/web-ingress',
    );
    expect(addIngress(root, { ...web, namespace: 'other' }).routes).toHaveLength(1);
  },
);

it('a name that a release in the base makes is refused', () => {
  const valuesInline = {
    domains: { localDomainSuffix: 'example.com' },
    ingresses: [{ service: { name: 'web', namespace: 'shop' } }],
  };
  const root = consumer({
    'base/kustomization.yaml': JSON.stringify({
      helmCharts: [{ name: 'traefik-ingress', valuesInline }],
    }),
    [`${OVERLAY}/kustomization.yaml`]: 'resources: [../../base]\n',
  });
  expect(() => addIngress(root, web)).toThrow(
    'base/kustomization.yaml: already has Ingress/shop/web-ingress',
  );
  expect(addIngress(root, { ...web, name: 'second' }).routes).toHaveLength(1);
});

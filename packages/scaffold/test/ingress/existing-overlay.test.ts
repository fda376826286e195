import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { copyShared, hasRealConsumer, readFiles, tempDir, testData } from '@ws-shared/testkit';
import { describe, expect, it } from 'vitest';
import {
  addIngress,
  build,
  changedPaths,
  chart,
  configMap,
  consumer,
  generate,
  ruleHosts,
  LAB,
} from '../consumer.js';

const FILE = 'overlays/lab/kustomization.yaml';
const HOME = 'helmGlobals: { chartHome: ../../libs/workspace-shared/helm }\n';
const web = { service: 'web', namespace: 'shop', overlays: ['overlays/lab'] };
const release = (fields) =>
  `${HOME}helmCharts:\n- name: traefik-ingress\n  releaseName: r\n${fields}`;
const INLINE = release(`  valuesInline:
    domains: { localDomainSuffix: own.example.com }
    ingresses:
    # The old one.
    - service:
        name: 'old' # quoted
        port: { number: 80 }
`);

describe('an existing overlay', () => {
  it.each(['kustomization.yaml', 'kustomization.yml', 'Kustomization'])(
    'keeps every byte of a %s with a byte order mark and CRLF',
    (name) => {
      const windows = (text) => `\uFEFF${text.replaceAll('\n', '\r\n')}`;
      const root = tempDir({ [`overlays/lab/${name}`]: windows(`${INLINE}\n# The end.\n`) });
      addIngress(root, web);
      const entry = '    - service:\n        name: web\n        namespace: shop\n';
      expect(readFiles(root)).toEqual({
        [`overlays/lab/${name}`]: windows(`${INLINE}${entry}\n# The end.\n`),
      });
    },
  );

  it.each([
    ['in flow style', '{ resources: [], commonAnnotations: { a: b } } # c\n', []],
    ['that is empty', '', []],
    ['with a bare release', release(''), []],
    [
      'whose release merges in an anchor',
      release(`  valuesFile: environment-values.yaml
  valuesInline: &shared
    labels: { team: a }
    ingresses: [{ service: { name: old } }]
- { name: traefik-ingress, releaseName: s, valuesFile: environment-values.yaml, valuesInline: { <<: *shared, ingresses: [] } }
`),
      ['old.lab.local.example.com'],
    ],
  ])('%s builds afterwards', (_, text, others) => {
    const root = consumer({ [FILE]: text });
    addIngress(root, web);
    expect(ruleHosts(build(root, 'overlays/lab'))).toEqual([
      ...others,
      'web.lab.local.example.com',
    ]);
    expect(addIngress(root, web).changes).toEqual([]);
  });

  it('adds to the values file that holds the list, which an inline list would replace', () => {
    const root = consumer({
      [FILE]: release('  valuesFile: values.yaml\n'),
      'overlays/lab/values.yaml':
        'domains: { localDomainSuffix: example.com }\ningresses:\n- service: { name: old }\n',
    });
    expect(changedPaths(addIngress(root, web))).toEqual(['overlays/lab/values.yaml']);
    expect(ruleHosts(build(root, 'overlays/lab'))).toEqual(['old.example.com', 'web.example.com']);
  });

  it('leaves the chartHome of other charts alone', async () => {
    const own = Object.entries(chart('app', configMap('app', 'a'))).map(([path, text]) => [
      `overlays/lab/${path}`,
      text,
    ]);
    const root = consumer({
      [FILE]: 'helmCharts:\n- { name: app, releaseName: app }\n',
      ...Object.fromEntries(own),
      'overlays/lab/charts/app/values.yaml': '{}',
    });
    addIngress(root, web);

    const built = build(root, 'overlays/lab');
    expect(built.map(({ kind }) => kind)).toEqual(['ConfigMap', 'Ingress']);
    expect(ruleHosts(built)).toEqual(['web.lab.local.example.com']);
    expect(addIngress(root, web).changes).toEqual([]);
    expect((await generate(root)).changes).toEqual([]);
  });

  it.skipIf(!hasRealConsumer)(
    'of a real consumer gains one ingress (needs WS_SHARED_TEST_DATA)',
    () => {
      const root = tempDir();
      cpSync(join(testData, 'consumer/repo'), root, { recursive: true });
      copyShared(root);
      const overlay = 'platform/ingress/tests/example';
      const built = () => build(root, overlay, '--load-restrictor=LoadRestrictionsNone');
      const before = built();

      const [{ before: old, after }, ...others] = addIngress(root, {
        ...web,
        overlays: [overlay],
      }).changes;

      expect(others).toEqual([]);
      expect(`${after}`.startsWith(`${old}`)).toBe(true);
      expect(built().filter(({ metadata }) => metadata.name !== 'web-ingress')).toEqual(before);
    },
  );
});

describe('an entry of the same name', () => {
  const old = { service: 'old', overlays: ['overlays/lab'] };
  const rootWith = (text, more) => tempDir({ 'ws-shared.yaml': LAB, [FILE]: text, ...more });

  it('is left alone when it already does what is asked', () => {
    const request = { ...old, port: 80, access: 'internal', paths: ['/'], namespace: 'default' };
    expect(addIngress(rootWith(INLINE), request).changes).toEqual([]);
  });

  it('is changed only when asked, and then in that field alone', () => {
    const root = rootWith(INLINE);
    expect(() => addIngress(root, { ...old, port: 81 })).toThrow(`${FILE}:9: helmCharts[0]`);
    addIngress(root, { ...old, port: 'web', update: true });
    expect(readFiles(root)[FILE]).toBe(INLINE.replace('number: 80', 'name: web'));
  });

  it('can be moved to another namespace', () => {
    const { routes } = addIngress(rootWith(INLINE), { ...old, namespace: 'shop', update: true });
    expect(routes.map(({ backend }) => backend)).toEqual(['shop/old:80']);
  });

  it.each([
    ['a taken host and path', INLINE, { ...web, hostName: 'old' }, 'old.own.example.com'],
    ['a fault in the file, at its line', INLINE.replace('port:', 'prot:'), web, `${FILE}:11: `],
    ['an unknown release', INLINE, { ...web, release: 'rr' }, 'Did you mean "r"?'],
    [
      'a list that other overlays share',
      release('  valuesFile: ../shared.yaml\n'),
      web,
      'other overlays may',
    ],
    ['a missing values file', release('  valuesFile: gone.yaml\n'), web, 'gone.yaml is not a file'],
    ['a kustomization that is no map', '- a\n', web, 'must be a map'],
    [
      'a name that another release has',
      `${INLINE}- { name: traefik-ingress, releaseName: s, valuesFile: environment-values.yaml }\n`,
      { ...old, release: 's' },
      'the release "r" already makes Ingress/default/old-ingress',
    ],
  ])('refuses %s', (_, text, request, message) => {
    const root = rootWith(text, {
      'overlays/shared.yaml': 'domains: { localDomainSuffix: example.com }\ningresses: []\n',
    });
    expect(() => addIngress(root, request)).toThrow(message);
  });
});

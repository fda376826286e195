import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseYaml, toYaml, toYamlStream } from '@ws-shared/manifests';
import { copyShared, kustomizeBuild, tempDir, writeFiles } from '@ws-shared/testkit';
import fc from 'fast-check';
import { beforeAll, expect, test } from 'vitest';
import { ANNOTATIONS, SSO_ANNOTATION } from '../../src/naming.js';
import { settingsConfigMap, transformResource } from '../../src/transform/index.js';
import { transformStream } from '../../src/transform/stream.js';
import { LAB, managedIngress, ruleFor } from './ingresses.js';

const SUFFIX = LAB.localDomainSuffix;
let root;
beforeAll(() => {
  root = tempDir({
    'app/kustomization.yaml':
      'resources: [all.yaml]\ncomponents: [../shared/kustomize/components/ingress-management]\n',
  });
  copyShared(join(root, 'shared'));
});

function build(ingresses, settings = LAB) {
  writeFiles(root, { 'app/all.yaml': toYamlStream([...ingresses, settingsConfigMap(settings)]) });
  return parseYaml(kustomizeBuild(join(root, 'app')), 'app');
}

const withHosts = (...hosts) => managedIngress({ rules: hosts.map((host) => ruleFor(host)) });

const ACCESS = {
  entrypoints: 'web,websecure',
  allowListMiddleware: 'shop-lan@kubernetescrd',
  ssoMiddleware: 'shop-sso@kubernetescrd',
};

// **Feature: ingress-management, Property 5: Annotation management**
// **Feature: ingress-management, Property 9: Creation method independence**
test.each([ACCESS, { ...ACCESS, allowListMiddleware: '', internalEntrypoints: 'lan' }])(
  "the component and transform give the environment's access alike, with %j",
  (access) => {
    const settings = { ...LAB, ...access };
    const annotations = fc.record(
      {
        [ANNOTATIONS.entrypoints]: fc.constant('own'),
        [ANNOTATIONS.middlewares]: fc.constantFrom('a@file', 'a@file,b@file'),
        [SSO_ANNOTATION]: fc.constantFrom('true', 'false'),
        'example.com/note': fc.constant('kept'),
      },
      { requiredKeys: [], noNullPrototype: true },
    );
    const ingresses = fc
      .sample(annotations, 50)
      .map((own, index) =>
        managedIngress(
          { rules: [ruleFor('web')] },
          { name: `web-${100 + index}`, annotations: own },
        ),
      );
    const built = build(ingresses, settings);
    expect(built).toEqual(
      ingresses.map((ingress) => transformResource(ingress, settings).resource),
    );
    built.forEach((ingress, index) => {
      const [own, now] = [ingresses[index].metadata.annotations, ingress.metadata.annotations];
      const middlewares = [
        access.allowListMiddleware,
        own[SSO_ANNOTATION] === 'true' && access.ssoMiddleware,
        own[ANNOTATIONS.middlewares],
      ];
      expect(now[ANNOTATIONS.middlewares] ?? '').toBe(middlewares.filter(Boolean).join());
      expect(now[ANNOTATIONS.entrypoints]).toBe(
        access.internalEntrypoints ?? own[ANNOTATIONS.entrypoints] ?? access.entrypoints,
      );
      expect(now['example.com/note']).toBe(own['example.com/note']);
      expect(transformResource(ingress, settings).changes).toEqual([]);
    });
  },
);

test('hosts under the suffix build, however they are written', () => {
  const hosts = [
    'web',
    '*',
    '123',
    'a.b.placeholder.local',
    SUFFIX,
    `*.${SUFFIX}`,
    `a.b-c.${SUFFIX}`,
  ];
  expect(build([withHosts(...hosts)])[0].spec.rules).toHaveLength(hosts.length);
});

// **Feature: ingress-management, Property 7: Managed ingress domain restriction**
test('the pattern of the component tells any two suffixes apart', () => {
  const [{ replacements }] = parseYaml(
    readFileSync(
      join(root, 'shared/kustomize/components/ingress-management/host-checks.yaml'),
      'utf8',
    ),
    'checks',
  ).filter(({ metadata }) => metadata.name === 'mark-foreign-host');
  const differs = new RegExp(
    /host=(.*)\]\.host$/.exec(replacements[0].targets[0].fieldPaths[0])[1],
  );
  const name = fc.stringMatching(/^[a-z0-9]{1,6}(?:[-.][a-z0-9]{1,6}){0,4}$/);
  const character = fc.constantFrom(...'abcdefghijklmnopqrstuvwxyz0123456789.-', '');
  fc.assert(
    fc.property(name, fc.nat(), character, (suffix, place, other) => {
      const under = `web.${suffix}`;
      const at = place % under.length;
      for (const host of [under.slice(0, at) + other + under.slice(at + 1), under.slice(at)]) {
        expect(differs.test(`ConfigMap.${host}/.${suffix}/ConfigMap`), host).toBe(
          !`.${host}`.endsWith(`.${suffix}`),
        );
      }
    }),
    { numRuns: 1000 },
  );
});

test.each([
  ['web.lab.example.com', 'not under localDomainSuffix'],
  [`web.x${SUFFIX}`, 'not under localDomainSuffix'],
  ['example.com', 'not under localDomainSuffix'],
  ['Web', 'not a valid host name'],
  ['web-', 'not a valid host name'],
  ['a.*.placeholder.local', 'not a valid host name'],
  ['a'.repeat(64), 'not a valid host name'],
  [`${`${'a'.repeat(60)}.`.repeat(4)}placeholder.local`, 'not a valid host name'],
])('the host %s fails the build, as it does transform', (host, words) => {
  const ingress = withHosts('fine', host);
  expect(() => build([ingress])).toThrow(words);
  expect(transformResource(ingress, LAB).problems).toHaveLength(1);
});

test.each([
  [{ annotations: { [SSO_ANNOTATION]: 'true' } }, LAB, 'ssoMiddleware in'],
  [{ annotations: { [SSO_ANNOTATION]: 'yes' } }, { ...LAB, ...ACCESS }, 'must be true or false'],
  [
    { labels: { ...withHosts().metadata.labels, [SSO_ANNOTATION]: 'true' } },
    { ...LAB, ...ACCESS },
    'not a label',
  ],
])('%j fails both, where it would be served without signing on', (metadata, settings, words) => {
  const ingress = managedIngress({ rules: [ruleFor('web')] }, metadata);
  expect(() => build([ingress], settings)).toThrow(words);
  expect(transformResource(ingress, settings).problems).toHaveLength(1);
});

test('transform adds the Middlewares beside the Ingress or to its list, and only once', () => {
  const values = {
    confineInternal: { allowList: ['10.0.0.0/8'] },
    sso: { address: 'http://auth' },
  };
  const ingress = managedIngress(
    { rules: [ruleFor('web')] },
    { annotations: { [SSO_ANNOTATION]: 'true' } },
  );
  const run = (text) => transformStream(text, 'in', LAB, { values, namespace: 'shop' }).text;
  const expected = [
    {
      metadata: {
        annotations: {
          [ANNOTATIONS.middlewares]: 'shop-web-allow-list@kubernetescrd,shop-web-sso@kubernetescrd',
        },
      },
    },
    {
      metadata: { name: 'web-allow-list', namespace: 'shop' },
      spec: { ipAllowList: { sourceRange: ['10.0.0.0/8'] } },
    },
    {
      metadata: { name: 'web-sso', namespace: 'shop' },
      spec: { forwardAuth: { address: 'http://auth' } },
    },
  ];
  const [alone, listed] = [ingress, { apiVersion: 'v1', kind: 'List', items: [ingress] }].map(
    (input) => run(toYaml(input)),
  );
  expect(parseYaml(alone, 'out')).toMatchObject(expected);
  expect(parseYaml(listed, 'out')).toMatchObject([{ items: expected }]);
  expect([run(alone), run(listed)]).toEqual([alone, listed]);
});

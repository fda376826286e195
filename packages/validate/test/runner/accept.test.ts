import { toYaml } from '@ws-shared/manifests';
import { commitAll, createRepo, writeFiles } from '@ws-shared/testkit';
import { expect, test } from 'vitest';
import { validate } from '../../src/index.js';

/** Each has one `invalid-ingress`, since its path lacks the slash. */
const faulty = (name, annotations = {}) =>
  toYaml({
    apiVersion: 'networking.k8s.io/v1',
    kind: 'Ingress',
    metadata: { name, namespace: 'web', annotations },
    spec: {
      rules: [
        {
          host: `${name}.example.com`,
          http: {
            paths: [
              {
                path: 'api',
                pathType: 'Prefix',
                backend: { service: { name, port: { number: 80 } } },
              },
            ],
          },
        },
      ],
    },
  });

const FILES = {
  'web/kustomization.yaml': 'resources: [blog.yaml, shop/shop.yaml]\n',
  'web/blog.yaml': faulty('blog'),
  'web/shop/shop.yaml': faulty('shop'),
};
const rule = 'invalid-ingress';
const settings = (...accept) => ({
  'ws-shared.yaml': toYaml({ accept: accept.map((entry) => ({ rule, reason: 'why', ...entry })) }),
});
const names = (findings) => findings.map((one) => one.resource?.split('/')[2] ?? one.message);
const run = async (root, options = {}) =>
  (await validate(root, { offline: true, ...options })).report;

test('an entry accepts what it names, and is reported once it is of no use', async () => {
  const root = createRepo(FILES);
  const idle = (what) => `the entry that accepts ${what} matches no finding`;
  const cases = [
    [{}, ['blog', 'shop'], []],
    [{ resource: 'Ingress/web/sh*' }, ['shop'], ['blog']],
    [{ file: 'web/shop' }, ['shop'], ['blog']],
    [{ host: 'blog.example.com', until: '2999-01-01' }, ['blog'], ['shop']],
    [{ environment: 'prod' }, [], [idle(rule), 'blog', 'shop']],
    [{ host: 'example.com' }, [], [idle(`${rule} for example.com`), 'blog', 'shop']],
    [
      { until: '2020-02-29' },
      [],
      [`the entry that accepts ${rule} ended on 2020-02-29`, 'blog', 'shop'],
    ],
    [{ rule: 'public', host: '*.example.com' }, [], ['blog', 'shop']],
    [
      { rule: 'public', host: 'gone.example' },
      [],
      [idle('public for gone.example'), 'blog', 'shop'],
    ],
  ];
  for (const [entry, accepted, open] of cases) {
    writeFiles(root, settings(entry));
    const report = await run(root);
    expect([names(report.accepted), names(report.findings)], JSON.stringify(entry)).toEqual([
      accepted,
      open,
    ]);
    expect(report.verdict).toBe(open.length > 0 ? 'fail' : 'pass');
  }
  // A run of a part cannot know that an entry matches nothing.
  writeFiles(root, settings({ rule: 'duplicate-route' }));
  expect(names((await run(root, { checks: 'own' })).findings)).toEqual(['blog', 'shop']);
});

test('a wrong entry is refused at its line', async () => {
  const root = createRepo(FILES);
  for (const entry of [
    { rule: 'invalid-ingres' },
    { reason: ' ' },
    { until: '2027-02-30' },
    { resource: null },
  ]) {
    writeFiles(root, settings(entry));
    await expect(run(root)).rejects.toMatchObject({
      problems: [{ file: 'ws-shared.yaml', path: ['accept', 0, Object.keys(entry)[0]] }],
    });
  }
});

test('an annotation leaves a trace, and may give a reason', async () => {
  const reasons = {
    [rule]: 'no reason is given',
    [`${rule} # old, but needed`]: 'old, but needed',
    [`duplicate-route, ${rule}: a test`]: 'a test',
    [`${rule}, duplicate-route (for both)`]: 'for both',
  };
  const objects = Object.keys(reasons).map((text, index) =>
    faulty(`app${index}`, { 'ws-shared/ignore': text }),
  );
  const root = createRepo({
    'kustomization.yaml': 'resources: [all.yaml]',
    'all.yaml': objects.join('---\n'),
  });
  expect(await run(root)).toMatchObject({
    findings: [],
    accepted: Object.values(reasons).map((reason) => ({ rule, reason, acceptedBy: 'annotation' })),
  });
});

test('a change that accepts a finding or edits the checks says so, and mends nothing', async () => {
  const root = createRepo({
    ...FILES,
    'ws-shared.yaml': 'validate: { rules: { duplicate-route: warning } }',
  });
  const entry = { rule, reason: 'why', host: 'shop.example.com' };
  commitAll(root, 'Quieten it', {
    'web/blog.yaml': faulty('blog', { 'ws-shared/ignore': rule }),
    'ws-shared.yaml': toYaml({
      validate: { rules: { 'duplicate-route': 'off' } },
      accept: [entry],
    }),
  });
  expect(await run(root, { base: 'HEAD~' })).toMatchObject({
    verdict: 'pass',
    mended: 0,
    accepted: [{ isNew: true }, { isNew: true }],
    changedSettings: [
      { field: 'validate.rules.duplicate-route', before: 'warning', after: 'off' },
      { field: 'accept', after: entry },
    ],
  });
  writeFiles(root, { 'web/blog.yaml': faulty('blog') });
  const report = await run(root, { base: 'HEAD', newOnly: true });
  expect(report).toMatchObject({ verdict: 'fail', accepted: [{ isNew: false }] });
  expect(report.changedSettings).toBeUndefined();
});

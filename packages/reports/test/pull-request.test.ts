import { expect, it } from 'vitest';
import { formatReport } from '../src/formats/index.js';
import { context, finding, overlay, report } from './samples.js';

const deployed = (path, fields = {}) =>
  overlay(path, { deployedBy: `Application/${path}`, ...fields });
const chart = (name) => ({
  environment: 'lab',
  overlay: name,
  cause: 'chart' as const,
  reason: `the chart ${name} was not rendered`,
  file: `${name}.yaml`,
  line: 7,
  isChanged: name === 'b',
});
const CHARTS = ['a', 'b', 'c', 'd'];
const sample = report({
  overlays: [
    deployed('old', { status: 'failed' }),
    deployed('shop', { status: 'failed', unit: 'shop (blue)' }),
    ...CHARTS.map((name) => deployed(name, { status: 'skipped', built: false, reason: 'offline' })),
    overlay('sample', { environment: null, undeployed: true }),
  ],
  findings: [
    finding({ file: 'old.yaml', overlay: 'old', isNew: false }),
    finding({
      file: 'sample.yaml',
      overlay: 'sample',
      severity: 'warning',
      undeployed: true,
      isNew: false,
    }),
    finding({
      file: 'shop.yaml',
      overlay: 'shop',
      unit: 'shop (blue)',
      isNew: true,
      routes: ['http://a/'],
    }),
  ],
  notChecked: { 'backend-not-found': 1 },
  unchecked: [
    {
      rule: 'backend-not-found',
      file: 'x.yaml',
      line: 4,
      reason: 'a <chart> may',
      overlay: 'old',
      resource: null,
    },
  ],
  unseen: CHARTS.map(chart),
  mended: 2,
});
const format = (name, fields = {}) =>
  formatReport(name, sample, context({ newOnly: true, ...fields }));

it('shows what is new, and gives the rest a line each', async () => {
  expect((await format('terminal')).split('\n')).toEqual([
    'not checked in this change: b.yaml:7: the chart b was not rendered',
    'not checked: all or part of 3 units that the change does not reach: a, c, d (--verbose says why)',
    '',
    'shop.yaml:3: error duplicate-route (new)',
    '  shop.example.com/ is also routed by Ingress/shop/old',
    '  Ingress/shop/web in shop (blue)',
    '  takes down: http://a/',
    '  fix: Remove one of the two.',
    '',
    'there before: 1 error (--verbose shows them)',
    'not deployed: 1 warning in sample (--verbose shows them)',
    'Not checked (outside what was built, or out of reach): backend-not-found 1',
    'Environment lab: 6 units, of which 2 checked, 4 not checked',
    'Failed. 2 errors, 1 warning (1 new, 2 mended). 7 units: 2 checked, 4 not checked, 1 not deployed (1.5 s).',
    '',
  ]);
});

it('does not say that a route which nothing deploys is taken down', async () => {
  const findings = [finding({ routes: ['http://a/'], routesUndeployed: true, isNew: true })];
  for (const name of ['terminal', 'html', 'sarif']) {
    const text = await formatReport(name, { ...sample, findings }, context({}));
    expect(text).toMatch(/if deployed, would take down/i);
  }
});

it('lists what was not checked with --verbose and in HTML', async () => {
  const text = await format('terminal', { verbose: true });
  const html = (await format('html')).replaceAll('<wbr>', '');
  expect(text).toContain('x.yaml:4: not checked backend-not-found: a <chart> may\n');
  expect(text).toContain('not checked: d.yaml:7: the chart d was not rendered\n');
  expect(html).toMatch(
    />backend-not-found<\/td>\s*<th scope="row"><code>x\.yaml:4<\/code><\/th><td>a &lt;chart&gt; may/,
  );
  expect(html).toContain('<code>d.yaml:7</code>');
});

it('lets only what is new fail in the formats for tools', async () => {
  expect((await format('github')).match(/^::\w+ file=[^,]*/gm)).toEqual([
    '::error file=shop.yaml',
    '::notice file=old.yaml',
    '::notice file=sample.yaml',
  ]);
  expect((await format('junit')).match(/name="[^"]*" time="[^"]*"><failure/g)).toEqual([
    'name="shop (blue)" time="0.120"><failure',
  ]);
  const { results } = JSON.parse(await format('sarif')).runs[0];
  expect(results.map(({ baselineState }) => baselineState)).toEqual([
    'new',
    'unchanged',
    'unchanged',
  ]);
  expect(await format('prometheus')).toContain(
    'ws_shared_unseen{environment="lab",cause="chart"} 4\n',
  );
});
